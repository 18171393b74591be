// Package menubar shows the window's menus. The interface decides what is in them, and reads the keys itself.
package menubar

// Menu is one heading of the bar.
type Menu struct {
	Label string `json:"label"`
	Items []Item `json:"items"`
}

// Item is one action.
type Item struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Keys are its modifiers (Mod, Alt, Shift) and then its key, as the browser names it.
	Keys        []string `json:"keys,omitempty"`
	Disabled    bool     `json:"disabled,omitempty"`
	Checked     *bool    `json:"checked,omitempty"`
	StartsGroup bool     `json:"startsGroup,omitempty"`
}
