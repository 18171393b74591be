//go:build !linux

package menubar

import "github.com/wailsapp/wails/v2/pkg/menu"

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
