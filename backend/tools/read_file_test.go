package tools

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readWhole follows each page's own directions, as a model would.
func (f *fixture) readWhole(path string) string {
	directions := regexp.MustCompile(`(?:\[more: offset=(\d+)|\n\[the line goes on: offset=(\d+), column=(\d+))\]$`)
	var whole strings.Builder
	for offset, column := 1, 0; ; {
		text := f.text("read_file", args{"path": path, "offset": offset, "column": column})
		next := directions.FindStringSubmatch(text)
		if next == nil {
			return whole.String() + text
		}
		whole.WriteString(strings.TrimSuffix(text, next[0]))
		offset, _ = strconv.Atoi(next[1] + next[2])
		column, _ = strconv.Atoi(next[3])
	}
}

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintln(&text, i+1)
	}
	return text.String()
}

func TestPagesAddUpToTheFile(t *testing.T) {
	for name, content := range map[string]string{
		"many lines":     numbered(7000),
		"one full page":  numbered(pageLines),
		"long lines":     strings.Repeat(strings.Repeat("語", 50_000)+"\nshort\n", 2),
		"no final break": numbered(pageLines) + "end",
		"a page exactly": strings.Repeat("x", pageBytes) + "\n",
	} {
		assert.True(t, content == newFixture(t, "a", content).readWhole("a"), name)
	}
}

func TestAPageIsChosenByOffsetAndLimit(t *testing.T) {
	f := newFixture(t, "a", numbered(10), "empty", "", "huge", numbered(2_000_000))
	assert.Equal(t, "3\n4\n[more: offset=5]", f.text("read_file", args{"path": "a", "offset": 3, "limit": 2}))
	assert.Equal(t, "2000000\n", f.text("read_file", args{"path": "huge", "offset": 2_000_000}))
	assert.Equal(t, "[empty]", f.text("read_file", args{"path": f.at("empty")}))
	assert.Contains(t, f.refusal("read_file", args{"path": "a", "offset": 50}), "past the end")
	assert.Equal(t, "b/c does not exist", f.refusal("read_file", args{"path": "b/c"}))
	assert.Contains(t, f.refusal("read_file", args{"path": "."}), "list_files")
}

func TestTextIsReadAsItWasSaved(t *testing.T) {
	f := newFixture(t, "bom", "\uFEFFhé\n", "wide", "\xff\xfeh\x00\xe9\x00\n\x00", "program", "\x7fELF\x00\x00")
	for _, name := range []string{"bom", "wide"} {
		assert.Equal(t, "hé\n", f.text("read_file", args{"path": name}))
	}
	assert.Equal(t, "bom:1:hé\nwide:1:hé\n", f.text("search", args{"pattern": "^hé$"}))
	assert.Contains(t, f.refusal("read_file", args{"path": "program"}), "not text")
}

func picture(t testing.TB, width int) string {
	var data bytes.Buffer
	require.NoError(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 2))))
	return data.String()
}

func TestAnImageIsGivenAsAnImage(t *testing.T) {
	f := newFixture(t, "shot", picture(t, 4), "wide.png", picture(t, maxImageSide+1), "heavy.png", picture(t, 4)+strings.Repeat("x", maxImageBytes))
	result, err := f.call("read_file", args{"path": "shot"})
	require.NoError(t, err)
	require.Len(t, result.Images, 1)
	assert.Equal(t, "image/png", result.Images[0].MediaType)
	assert.Equal(t, picture(t, 4), string(result.Images[0].Data))
	for _, name := range []string{"wide.png", "heavy.png"} {
		assert.Contains(t, f.refusal("read_file", args{"path": name}), "smaller copy")
	}
}
