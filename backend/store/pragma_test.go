package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// SQLite ignores a pragma that is misspelt, or that comes too late.
func TestTheDatabaseHasTheSettingsThatItWasGiven(t *testing.T) {
	s := openWithANote(t)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "busy_timeout": "60000", "auto_vacuum": "2"} {
		var value string
		require.NoError(t, s.writer.Raw("PRAGMA "+pragma).Row().Scan(&value))
		assert.Equal(t, want, value, pragma)
	}
}
