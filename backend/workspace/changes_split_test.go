package workspace

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var awkwardFiles = map[string]string{
	"a b.txt":       "diff --git a/x b/x\n+++ b\n@@\n",
	"\"q\\\t\n.txt": "no end",
	"潮 b.txt":       "\r\n\xff\n",
	"`a`.txt":       "Binary files a and b differ\n",
}

// patchOfNew is what git prints for a new text file, less the lines about its mode and hash.
func patchOfNew(name, content string) string {
	quoted := func(side string) string {
		var text strings.Builder
		for _, c := range []byte(name) {
			if at := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); at >= 0 {
				text.WriteString(`\` + `abtnvfr"\`[at:at+1])
			} else if c < ' ' || c > '~' {
				fmt.Fprintf(&text, `\%03o`, c)
			} else {
				text.WriteByte(c)
			}
		}
		if text.String() == name {
			return side + name
		}
		return `"` + side + text.String() + `"`
	}
	patch := "diff --git " + quoted("a/") + " " + quoted("b/") + "\n--- /dev/null\n+++ " + quoted("b/") + "\n@@ -0,0 +1 @@\n"
	for line := range strings.Lines(content) {
		patch += "+" + strings.TrimSuffix(line, "\n") + "\n"
	}
	return patch
}

func linesIn(content string) int { return strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1 }

func TestGitsDiffOfAwkwardFilesIsRead(t *testing.T) {
	w := newFixture(t)
	before := w.snapshot()
	for name, content := range awkwardFiles {
		w.write(name, content)
	}
	changes := w.changes(before, w.snapshot())
	require.Len(t, changes, len(awkwardFiles))
	for _, change := range changes {
		require.Equal(t, linesIn(awkwardFiles[change.Path]), change.Added, change.Path)
		require.NotEmpty(t, change.Patch)
	}
}

func FuzzANewFileIsReportedByItsNameWithItsLines(f *testing.F) {
	for name, content := range awkwardFiles {
		f.Add(name, content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		if name == "next" || content == "" {
			return
		}
		split := splitter{room: maxPatchesBytes}
		for line := range strings.Lines(patchOfNew(name, content) + patchOfNew("next", "a\nb\n")) {
			split.take([]byte(line), true)
		}
		split.endFile()
		for i := range split.files {
			split.files[i].Patch, split.files[i].Truncated = "", false
		}
		require.Equal(t, []Change{{Path: name, Added: linesIn(content)}, {Path: "next", Added: 2}}, split.files)
	})
}
