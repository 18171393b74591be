package workflow

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// CheckFileName accepts a name that means one file within its folder on every system.
func CheckFileName(name string) error {
	const forbidden = `/\:*?"<>|`
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	numbered := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && '1' <= stem[3] && stem[3] <= '9'
	switch {
	case strings.ContainsAny(name, forbidden) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("use a plain name such as report.md, with no folder and none of " + forbidden)
	case name == "" || strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return errors.New("use a plain name such as report.md, which does not end in a dot or a space")
	case len(name) > 255:
		return errors.New("use a name of at most 255 bytes")
	case numbered || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem):
		return errors.New("use another name; Windows keeps this one for a device")
	}
	return nil
}
