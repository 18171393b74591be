# Installs the folder PAYLOAD for one user, so it needs no administrator. build/package gives the names in capitals.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Troupe"

Name Troupe
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Troupe"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Troupe
VIAddVersionKey FileDescription "Troupe's installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!include MUI2.nsh
!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\troupe-desktop.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

# The background service keeps a program open, and Windows lets an open program be renamed but not replaced.
!macro SetAside program
  Delete "$INSTDIR\${program}.old"
  Rename "$INSTDIR\${program}" "$INSTDIR\${program}.old"
  Delete "$INSTDIR\${program}.old"
!macroend

Section
  !insertmacro SetAside troupe.exe
  !insertmacro SetAside troupe-desktop.exe
  SetOutPath $INSTDIR
  File /r "${PAYLOAD}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Troupe.lnk" "$INSTDIR\troupe-desktop.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName Troupe
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\troupe-desktop.exe"
  WriteRegStr HKCU "${ENTRY}" Publisher "The Troupe authors"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

# Only what was installed goes. The data folder is elsewhere, and stays.
Section Uninstall
  nsExec::Exec '"$INSTDIR\troupe.exe" service uninstall'
  Delete "$INSTDIR\troupe*.exe*"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$INSTDIR\manual"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Troupe.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
