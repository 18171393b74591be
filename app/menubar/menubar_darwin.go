package menubar

import (
	"context"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// Initial is the bar until the interface fills it. Without the Edit role, copy and paste do not work in text.
func Initial() *menu.Menu {
	return menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
}

// Show keeps the system's App, Edit and Window menus in their usual places: around File, and before Help.
func Show(window context.Context, menus []Menu, choose func(id string)) {
	if len(menus) < 2 {
		return
	}
	help := len(menus) - 1
	bar := menu.NewMenuFromItems(menu.AppMenu())
	addTo(bar, menus[:1], choose, accelerate)
	bar.Append(menu.EditMenu())
	addTo(bar, menus[1:help], choose, accelerate)
	bar.Append(menu.WindowMenu())
	addTo(bar, menus[help:], choose, accelerate)
	runtime.MenuSetApplicationMenu(window, bar)
}

// accelerate is the only way to show a key here. The menu hears it only if the page has left it alone.
func accelerate(item Item, entry *menu.MenuItem) {
	modifiers := map[string]keys.Modifier{"Mod": keys.CmdOrCtrlKey, "Alt": keys.OptionOrAltKey, "Shift": keys.ShiftKey}
	if len(item.Keys) == 0 || item.Keys[0] != "Mod" {
		return
	}
	last := len(item.Keys) - 1
	entry.Accelerator = keys.Key(strings.TrimPrefix(item.Keys[last], "Arrow"))
	if item.Keys[last] == "Enter" {
		entry.Accelerator = keys.Key("return")
	}
	for _, name := range item.Keys[:last] {
		entry.Accelerator.Modifiers = append(entry.Accelerator.Modifiers, modifiers[name])
	}
}
