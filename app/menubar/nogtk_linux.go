//go:build !production && !dev

package menubar

import "context"

// Show has nothing to do in a build without a window, such as the one that generates the bindings.
func Show(context.Context, []Menu, func(id string)) {}

// SetTheme has nothing to do either.
func SetTheme(context.Context, string) {}
