package workflow

import "slices"

// IsKind reports whether there are nodes of that kind.
func IsKind(kind string) bool { return slices.Contains(kinds, kind) }
