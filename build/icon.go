// Package build holds the window's icon, beside the one for Wails' packaging and the project's scripts.
package build

import _ "embed"

// Icon is a small copy of appicon.png, which is too large for GTK to hand to the taskbar.
//
//go:embed windowicon.png
var Icon []byte
