package menubar

import "github.com/wailsapp/wails/v2/pkg/menu"

// Initial has Wails make the bar, which keeps its room until the interface fills it.
func Initial() *menu.Menu { return menu.NewMenuFromItems(menu.SubMenu(" ", menu.NewMenu())) }
