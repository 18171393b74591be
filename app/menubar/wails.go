//go:build !linux

package menubar

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// SetTheme changes the window's frame on Windows. A Mac's menu bar is the system's own.
func SetTheme(ctx context.Context, theme string) {
	switch theme {
	case "dark":
		runtime.WindowSetDarkTheme(ctx)
	case "light":
		runtime.WindowSetLightTheme(ctx)
	default:
		runtime.WindowSetSystemDefaultTheme(ctx)
	}
}

// addTo adds the menus to one of Wails'. label may also give the item an accelerator.
func addTo(bar *menu.Menu, menus []Menu, choose func(id string), label func(Item, *menu.MenuItem)) {
	for _, each := range menus {
		list := bar.AddSubmenu(each.Label)
		for _, item := range each.Items {
			if item.StartsGroup {
				list.AddSeparator()
			}
			entry := list.AddText(item.Label, nil, func(*menu.CallbackData) { choose(item.ID) })
			entry.Disabled = item.Disabled
			if item.Checked != nil {
				entry.Type, entry.Checked = menu.CheckboxType, *item.Checked
			}
			label(item, entry)
		}
	}
}
