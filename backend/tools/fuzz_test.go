package tools

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzCluesHideNoMatch(f *testing.F) {
	f.Add(`(?i)func (\w+)|TODO`, "a\nFUNC b\r\ntodo")
	f.Add(`(ab)+c?$`, "abab\n\xff")
	f.Add(`(?i)task`, "taſK")
	f.Fuzz(func(t *testing.T, source, text string) {
		pattern, err := compileLinePattern(source)
		if err != nil {
			return
		}
		want := 0
		for line := range bytes.Lines([]byte(text)) {
			if pattern.Match(bytes.TrimRight(line, "\r\n")) {
				want++
			}
		}
		require.Len(t, pattern.appendFromChunk(nil, "f", []byte(text), 1), min(want, maxHits+1))
	})
}

func FuzzAnEditChangesOnlyWhatItNames(f *testing.F) {
	f.Add("a\r\nb\r\nc", "a\nb", "x\ny")
	f.Add("a\nb\r\n", "\r\nb", "")
	f.Fuzz(func(t *testing.T, content, old, replacement string) {
		edited, err := replaceOnce(content, old, replacement)
		if err != nil {
			return
		}
		bare := func(text string) string { return strings.ReplaceAll(text, "\r", "") }
		require.Equal(t, bare(strings.Replace(withLF(content), withLF(old), replacement, 1)), bare(edited))
	})
}
