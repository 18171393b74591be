package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/sandbox"
)

func FuzzANewFileIsReportedByItsNameWithItsLines(f *testing.F) {
	f.Add("a b/c", "diff --git a/x b/x\n+++ b\n@@\n")
	f.Add("\"q\\\t\n", "no end")
	f.Add("潮 b", "\r\n\xff\n")
	f.Add("`a`", "\x00")
	f.Fuzz(func(t *testing.T, name, content string) {
		w := newFixture(t)
		before := w.snapshot()
		name = strings.ReplaceAll(name, "/", "") + ".txt"
		if os.WriteFile(filepath.Join(w.folder, name), []byte(content), 0o600) != nil || sandbox.IsSecretFile(w.at(name)) {
			return
		}
		changes := w.changes(before, w.snapshot())
		require.Len(t, changes, 1)
		require.Equal(t, name, changes[0].Path)
		require.NotEmpty(t, changes[0].Patch)
		if !changes[0].Binary && content != "" {
			require.Equal(t, strings.Count(strings.TrimSuffix(content, "\n"), "\n")+1, changes[0].Added)
		}
	})
}
