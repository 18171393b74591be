package app

import (
	"context"
	"os"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"troupe/app/menubar"
	"troupe/backend/service"
)

// Desktop is what only the window can do. A dialog that was cancelled gives an empty path.
type Desktop struct {
	window context.Context
	runs   *service.Runs
	told   atomic.Pointer[Words]
}

// SetMenus fills the menu bar. The event "menu" then brings the id of each item that is chosen.
// The interface waits for one call before it makes the next.
func (d *Desktop) SetMenus(menus []menubar.Menu) {
	menubar.Show(d.window, menus, func(id string) { runtime.EventsEmit(d.window, "menu", id) })
}

// SetTheme makes the menus and dialogs light or dark. With "system", they are as the system has them.
func (d *Desktop) SetTheme(theme string) { menubar.SetTheme(d.window, theme) }

// home is where dialogs start. GTK's own starts are Recent, which lets no folder be chosen, and Troupe's working folder.
func home() string {
	folder, _ := os.UserHomeDir() // Without one, the system chooses.
	return folder
}

// PickFolder asks for a folder.
func (d *Desktop) PickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(d.window, runtime.OpenDialogOptions{Title: title, DefaultDirectory: home(), CanCreateDirectories: true})
}

// PickFile asks for a workflow file.
func (d *Desktop) PickFile(title string) (string, error) {
	return runtime.OpenFileDialog(d.window, runtime.OpenDialogOptions{
		Title:   title,
		Filters: []runtime.FileFilter{{DisplayName: d.words().Workflows, Pattern: "*.yaml;*.yml;*.json"}},
	})
}

// PickAnyFile asks for a file of any type.
func (d *Desktop) PickAnyFile(title string) (string, error) {
	return runtime.OpenFileDialog(d.window, runtime.OpenDialogOptions{Title: title})
}

// SaveAs writes the file where the person chooses, and returns that path.
func (d *Desktop) SaveAs(file service.Exported) (string, error) {
	path, err := runtime.SaveFileDialog(d.window, runtime.SaveDialogOptions{
		Title: d.words().SaveAs, DefaultDirectory: home(), DefaultFilename: file.FileName, CanCreateDirectories: true,
	})
	if err != nil || path == "" {
		return "", err
	}
	return path, os.WriteFile(path, []byte(file.Text), 0o666)
}
