package ignore_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/workspace/ignore"
)

var (
	namedSet = regexp.MustCompile(`\[:(alnum|alpha|digit|xdigit|lower|upper|blank|space|cntrl|punct|graph|print):\]`)
	// Git matches bytes, not characters, and has its own way with a set that holds a slash or an unknown name.
	// Its handling of a**/b is not what its manual says.
	unlikeGit = regexp.MustCompile(`[^\x01-\x7f]|\[:|\[.*(/.*|[ -.]-.+)\]|[^/*\n]\*\*+/`)
)

func FuzzTheSameFilesAreLeftOutAsByGit(f *testing.F) {
	for _, seed := range []string{
		"*.log\r\n!b/*.log\r\n", "/a\n!a/b", "a/*\n!a/b/", "**/b/", "a/**", "a/**/x", "a/**/", "a/**//", "**", "b/**/*.log", "a**", "a/***/x", "\ufeffx", "#c", `\#c`, `\!n`,
		"s  ", `s\ `, "{a,b}", `\{a,b\}`, "[0-9].log", "[[:digit:]].log", "[![:alpha:]]*", "[]x]", "[x-]", `\[x]`, "[x", `x\`, "a?b", "a[!x]b/x", "*\n!*/\n!x",
	} {
		f.Add(seed)
	}
	root := f.TempDir()
	for _, name := range []string{"x", "1.log", "#c", "!n", "s", "s ", "{a,b}", "[x]", "]", "-", "a/x", "a/b/x", "a/b/c/x.log", "b/x.log", "b/a", "ab/x"} {
		require.NoError(f, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(f, os.WriteFile(filepath.Join(root, name), nil, 0o600))
	}
	gitDir := f.TempDir()
	require.NoError(f, exec.Command("git", "init", "-q", "--bare", gitDir).Run())
	f.Fuzz(func(t *testing.T, text string) {
		if unlikeGit.MatchString(namedSet.ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "_")) {
			return
		}
		file := filepath.Join(gitDir, "rules")
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		listed, err := exec.Command("git", "-C", root, "--git-dir", gitDir, "--work-tree", ".", "-c", "core.ignoreCase=false", "ls-files", "-oz", "-X", file).Output()
		require.NoError(t, err)

		rules, kept := ignore.Rules{}.With(".", text), []string{}
		require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			ignored := name != "." && rules.Match(name, entry.IsDir())
			if ignored && entry.IsDir() {
				return fs.SkipDir
			} else if !ignored && !entry.IsDir() {
				kept = append(kept, name+"\x00")
			}
			return err
		}))
		slices.Sort(kept)
		require.Equal(t, string(listed), strings.Join(kept, ""), "%q", text)
	})
}
