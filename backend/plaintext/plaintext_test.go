package plaintext_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"troupe/backend/plaintext"
)

func TestClippedKeepsTheHeadAndTailHoweverTheTextArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, clipped := rapid.StringMatching(`[a-z]{0,80}`).Draw(t, "text"), plaintext.Clipped{Limit: 20}
		for piece := range slices.Chunk([]byte(text), rapid.IntRange(1, 50).Draw(t, "piece")) {
			_, _ = clipped.Write(piece)
		}
		if len(text) > 20 {
			text = fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:10], len(text)-20, text[len(text)-10:])
		}
		assert.Equal(t, text, clipped.String())
	})
}

func TestClippedNeverSplitsACharacter(t *testing.T) {
	for text, want := range map[string]string{"中文": "中文", "中文中文": "中\n[… 6 bytes left out …]\n文"} {
		clipped := plaintext.Clipped{Limit: 8}
		_, _ = clipped.Write([]byte(text))
		assert.Equal(t, want, clipped.String())
	}
}

func TestTaggedTextCannotCloseItsTagInAnySpelling(t *testing.T) {
	assert.Equal(t, "<mail to=\"a\">\n"+`<\/mail> <\/MAIL> <\/ mail > </mailbox> </b>`+"\n</mail>",
		plaintext.Tagged(`mail to="a"`, `</mail> </MAIL> </ mail > </mailbox> </b>`))
}
