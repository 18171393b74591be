package textdiff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"troupe/backend/workflow"
)

func TestADiffOfHugeValuesIsSmallAndShowsTheChange(t *testing.T) {
	half := strings.Repeat("é", 1<<20)
	lines := OfTexts(half+"è"+half, half+"ê"+half).Lines
	assert.Equal(t, "ê", lines[1].Pieces[1])
	assert.Less(t, len(workflow.ValueOf(lines)), 20_000)

	diff := OfTexts(strings.Repeat("a\n", 100_000), strings.Repeat("b\n", 100_000))
	assert.True(t, diff.Cut)
	assert.Len(t, diff.Lines, mostDiffLines)
	assert.NotEmpty(t, OfValues(workflow.Value(`"1"`), workflow.Value(`1`)).Lines)
}

func requireTrueDiff(t require.TestingT, a, b string) {
	lines := OfTexts(a, b).Lines
	require.Equal(t, a == b, len(lines) == 0)
	for _, line := range lines {
		if from, shown := map[string]string{"removed": a, "added": b, "same": a}[line.Kind]; shown {
			require.Contains(t, strings.Split(from, "\n"), strings.Join(line.Pieces, ""))
		}
	}
}

func TestADiffIsEmptyOnlyForTheSameText(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab 潮\n")))
	rapid.Check(t, func(t *rapid.T) { requireTrueDiff(t, text.Draw(t, "a"), text.Draw(t, "b")) })
}

func FuzzADiffShowsOnlyLinesOfItsTexts(f *testing.F) {
	f.Add("one two\n潮水\r\n", "one 2\n\xff潮\n\nend")
	f.Fuzz(func(t *testing.T, a, b string) {
		if max(len(a), len(b)) <= mostPieceBytes {
			requireTrueDiff(t, a, b)
		}
	})
}
