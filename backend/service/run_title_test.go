package service

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

func TestARunIsTitledByWhatItWasGiven(t *testing.T) {
	doc := &workflow.Document{Inputs: []workflow.Input{{Name: "count"}, {Name: "tone", Default: workflow.ValueOf("plain")}, {Name: "topic"}}}
	for inputs, title := range map[string]string{
		`{"count": 3, "tone": "plain", "topic": " Heat \t pumps\r\nand more"}`: "Heat pumps",
		`{"count": 3, "tone": "warm", "topic": "Tea"}`:                         "warm",
		`{"count": 3, "tone": "plain", "topic": " "}`:                          "",
	} {
		assert.Equal(t, title, runTitle(doc, workflow.Value(inputs)), inputs)
	}
}

func TestGitsOwnFolderIsNoWorkspace(t *testing.T) {
	d, folder := newDesk(t), filepath.Join(t.TempDir(), ".git")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "hooks"), 0o700))
	for _, chosen := range []string{folder, filepath.Join(folder, "hooks")} {
		require.ErrorContains(t, d.Branches.MakeRepository(chosen), "belongs to git")
		assert.NoDirExists(t, filepath.Join(chosen, ".git"))
	}
}
