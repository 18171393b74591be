package workflow_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	. "troupe/backend/workflow"

	"troupe/backend/nodes"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

func awkwardText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		" ", "\n", "\n", "\t", "\r", "a", "é", "😀", ": ", ":", " #", "#", "-", "- ", "?", "|", ">", "'", `"`, `\`, "{{", "}}", "[", "]", ",", "&", "*", "!",
		"%YAML 1.2", "---", "...", "<<", "~", "null", "true", "No", "1", "1.10", "1e3", "30m", "\u2028", "\u0085", "\u00a0", "\u3000", "\ufeff", "\ufdd0", "\x00", "\u200d", `\ud83d\ude00`,
	})
	joined := rapid.Map(rapid.SliceOfN(pieces, 0, 7), func(parts []string) string { return strings.Join(parts, "") })
	return rapid.OneOf(joined, joined, joined, rapid.String(), rapid.Just(strings.Repeat("long ", 300)))
}

func anyValue(t *rapid.T, depth int) Value {
	switch choice := rapid.IntRange(0, min(4, 2+2*depth)).Draw(t, "shape"); choice {
	case 0:
		return ValueOf(awkwardText().Draw(t, "text"))
	case 1:
		return ValueOf(rapid.Float64().Draw(t, "number"))
	case 2:
		return Value(rapid.SampledFrom([]string{"null", "true", "1.10", "-0", "12345678901234567890"}).Draw(t, "literal"))
	default:
		var members []Member
		var items []Value
		for _, key := range rapid.SliceOfNDistinct(awkwardText(), 0, 3, rapid.ID).Draw(t, "keys") {
			items = append(items, anyValue(t, depth-1))
			members = append(members, Member{key, items[len(items)-1]})
		}
		if choice == 3 {
			return ArrayOf(items)
		}
		return ObjectOf(members)
	}
}

func TestFormatThenParseChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return awkwardText().Draw(t, "text") }
		doc := &Document{
			Troupe: 1, Name: text(), Description: text(),
			Inputs: []Input{{Name: text(), Type: "json", Default: anyValue(t, 2)}},
			Roles:  []Role{{Name: text(), Persona: text(), Network: true}},
			Nodes: []Node{
				{ID: text(), Kind: "switch", Keys: nodes.Switch{Cases: []string{text(), text()}}, Position: &Position{X: rapid.Float64().Draw(t, "x")}},
				{ID: "each", Kind: "loop", Keys: nodes.Loop{Items: text()}, Body: []Node{
					{ID: "a", Kind: "agent", Keys: nodes.Agent{Job: nodes.Job{Prompt: text(), Checks: []Check{{Run: text()}}, Review: &nodes.Review{Role: text(), Criteria: []string{text()}}}}},
					{ID: "b", Kind: "http", Keys: nodes.HTTP{RequestBody: anyValue(t, 3)}},
				}},
			},
		}
		written := Format(doc)
		read, _, problems := Parse(written)
		require.Empty(t, problems, "%s", written)
		require.Equal(t, doc, read, "%s", written)
	})
}
