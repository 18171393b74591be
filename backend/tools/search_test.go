package tools

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListingAndSearchRespectGitignore(t *testing.T) {
	f := newFixture(t, ".gitignore", "*.log\r\n/out/\n!keep.log\n", "src/.gitignore", "gen\n")
	for name := range strings.FieldsSeq("a.log keep.log out/a src/out/a src/gen/a gen/a node_modules/m/a .git/config") {
		f.write(name, "needle")
	}
	assert.Equal(t, "keep.log:1:needle\ngen/a:1:needle\nsrc/out/a:1:needle\n", f.text("search", args{"pattern": "needle"}))
	assert.Equal(t, "gen/a\nsrc/out/a\n", f.text("list_files", args{"pattern": "**/a"}))
	assert.Equal(t, ".gitignore\ngen/\nkeep.log\nsrc/\n", f.text("list_files", args{"pattern": "."}))
	// What is asked for by name is found, ignored or not.
	assert.Equal(t, "node_modules/m/a:1:needle\n", f.text("search", args{"pattern": "needle", "path": "node_modules/m"}))
	assert.Equal(t, "out/a\n", f.text("list_files", args{"pattern": "out/*"}))
}

func TestSearchGivesTheLinesThatMatch(t *testing.T) {
	f := newFixture(t, "src/a.py", "x = 1\r\n\r\n\r\n  def go():\r\n", "b.txt", "def other\n", "bin", "\x00def go",
		"wide", strings.Repeat("a", 5000)+"MARK"+strings.Repeat("b", 5000), "huge", numbered(2_000_000))
	assert.Equal(t, "src/a.py:4:  def go():\n", f.text("search", args{"pattern": `^\s*def .*:$`, "path": "*.py"}))
	assert.Equal(t, "huge:1999999:1999999\n", f.text("search", args{"pattern": "^1999999$"}))
	assert.Regexp(t, `^wide:1:…a{80}MARKb{156}…\n$`, f.text("search", args{"pattern": "(?i)mark"}))
	assert.Equal(t, "Nothing matches.", f.text("search", args{"pattern": "mark"}))
	assert.True(t, strings.HasSuffix(f.text("search", args{"pattern": `\d`, "path": "huge"}), "huge:200:200\n[more: narrow the pattern or the path]"))
	assert.Contains(t, f.refusal("search", args{"pattern": "go("}), "missing closing )")
	assert.Contains(t, f.refusal("search", args{"pattern": "go", "path": "scr"}), "no file matches")
}

func TestCluesNeverChangeWhatIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(count int, parts ...string) (text string) {
		for range count {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 3000 {
		source := draw(1+random.IntN(5), "a", "B", "ab", "É", "σ", "İ", "潮", `\x{FFFD}`, "|", "(?i)", "b*", "a+", "c?", "(a|Bc)", "(b|)", "^", "$", ".", `\s`, "[aA]", "a{0,2}")
		text := draw(30, "a", "A", "b", "B", "c", "é", "É", "İ", "i", "ς", "Σ", "σ", "潮", "\xff", " ", "\n")
		var want []string
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			if regexp.MustCompile(source).MatchString(line) {
				want = append(want, fmt.Sprintf(":%d:%s", i+1, line))
			}
		}
		pattern, err := compileLinePattern(source)
		require.NoError(t, err)
		require.Equal(t, want, pattern.appendHits(t.Context(), nil, "", bufio.NewReader(strings.NewReader(text))), "%q in %q", source, text)
	}
}

func TestASearchInAnyCaseFindsEveryCaseOfEveryLetter(t *testing.T) {
	for letter := range unicode.MaxRune {
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			pattern, err := compileLinePattern("(?i)" + string(letter))
			require.NoError(t, err)
			require.NotEmpty(t, pattern.appendFromChunk(nil, "", []byte(string(other)), 1), "%U in %U", letter, other)
		}
	}
}

func TestALongListingSaysWhatItLeftOut(t *testing.T) {
	f := newFixture(t)
	for i := range maxListed + 7 {
		f.write(fmt.Sprint(i), "")
	}
	assert.True(t, strings.HasSuffix(f.text("list_files", args{"pattern": "*"}), "[7 more: narrow the pattern]"))
}

// BenchmarkSearch goes through the source of Go's standard library.
func BenchmarkSearch(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(b, err)
	f := newFixture(b)
	f.env.Workspace = filepath.Join(strings.TrimSpace(string(root)), "src")
	for _, pattern := range []string{"ErrWaitDelay", `(?i)waitdelay|zoneinfo\.zip`, `^\s*func \w+Deadline\(`, "潮汐|海浪", "(?i)прилив"} {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				f.text("search", args{"pattern": pattern})
			}
		})
	}
}
