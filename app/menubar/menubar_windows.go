package menubar

import (
	"context"
	"os"
	"strings"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/sys/windows"
)

var user32 = windows.NewLazySystemDLL("user32.dll")

// Initial keeps the bar's room until the interface fills it.
func Initial() *menu.Menu { return menu.NewMenuFromItems(menu.SubMenu(" ", menu.NewMenu())) }

// Show writes each key into its item's label: an accelerator would fire on top of the page's own listener.
func Show(window context.Context, menus []Menu, choose func(id string)) {
	bar := menu.NewMenu()
	addTo(bar, menus, choose, func(item Item, entry *menu.MenuItem) {
		if len(item.Keys) > 0 {
			entry.Label += "\t" + strings.NewReplacer("Mod", "Ctrl", "Arrow", "").Replace(strings.Join(item.Keys, "+"))
		}
	})
	// Wails never frees the bar that it replaces, and a process may hold only so many menus.
	replaced, _, _ := user32.NewProc("GetMenu").Call(ownWindow())
	runtime.MenuSetApplicationMenu(window, bar)
	_, _, _ = user32.NewProc("DestroyMenu").Call(replaced)
}

func ownWindow() (window uintptr) {
	class := windows.StringToUTF16Ptr("wailsWindow")
	for {
		window, _, _ = user32.NewProc("FindWindowExW").Call(0, window, uintptr(unsafe.Pointer(class)), 0)
		var process uint32
		if _, err := windows.GetWindowThreadProcessId(windows.HWND(window), &process); err != nil || int(process) == os.Getpid() {
			return window
		}
	}
}
