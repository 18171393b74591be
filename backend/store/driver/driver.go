// Package sqlite puts modernc.org/sqlite under GORM's glebarez/sqlite, in place of the fork of it that the
// dialect imports. The fork compiles a prepared statement anew each time, which was a fifth of an agent step.
// Both take the name "sqlite", so only a replacement in go.mod can choose.
package sqlite

import "modernc.org/sqlite"

// Error is all that the dialect names.
type Error = sqlite.Error
