package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/library"
)

func TestEveryTemplateComesBackFromItsSourceUnchanged(t *testing.T) {
	d := newDesk(t)
	for _, template := range library.Templates() {
		stored := must(d.Workflows.Create("", template.ID))
		source := must(d.Workflows.WriteSource(stored.ID, stored.Document))
		require.NotNil(t, source.Document, template.ID)
		assert.Empty(t, must(d.Workflows.Diff(stored.Document, source.Document)))
		require.NotEmpty(t, source.Lines)
		for id, line := range source.Lines {
			assert.Equal(t, "- id: "+id, strings.TrimSpace(strings.Split(source.Text, "\n")[line-1]))
		}
	}
}

func TestSourceIsTakenOnlyIfNothingOfItIsLost(t *testing.T) {
	d := newDesk(t)
	id := d.add("Mine", "nodes: [{id: out, kind: output}]")
	d.add("Theirs", "nodes: [{id: out, kind: output}]")
	const sound = "troupe: 1\nname: Mine\nnodes:\n  - id: a\n    kind: output\n  - id: b\n    kind: code\n    code: return 1\n"
	for _, each := range []struct {
		was, now string
		taken    bool
		line     int
	}{
		{"    code: return 1\n", "", true, 6},
		{"return 1", "return 1\n    dependsOn: [nowhere]", true, 9},
		{"code: return 1", "code: return 1\n    titel: Hello", false, 9},
		{"code: return 1", "code: return 1\n    code: return 2", false, 9},
		{"    kind: code", "\tkind: code", false, 7},
		{"id: b", "id: a", false, 6},
		{"id: b", "id: b.c", false, 6},
		{"kind: code", "kind: cod", false, 7},
		{"Mine", "Theirs", false, 2},
		{"Mine", `""`, false, 2},
		{"troupe: 1", "troupe: 2", false, 1},
	} {
		source := must(d.Workflows.ReadSource(id, strings.Replace(sound, each.was, each.now, 1)))
		assert.Equal(t, each.taken, source.Document != nil, each.now)
		require.NotEmpty(t, source.Problems, each.now)
		assert.Equal(t, each.line, source.Problems[0].Line, "%s: %v", each.now, source.Problems)
	}
	assert.Nil(t, must(d.Workflows.ReadSource(id, "")).Document)
	assert.Equal(t, 1, must(d.Workflows.Get(id)).Revision)
}

// BenchmarkReadYAMLOf1000Nodes is what each pause in the YAML view costs.
func BenchmarkReadYAMLOf1000Nodes(b *testing.B) {
	d := newDesk(b)
	text := "troupe: 1\nname: Long\nnodes:\n  - {id: n0, kind: trigger}\n"
	for i := 1; i < 1000; i++ {
		text += fmt.Sprintf("  - {id: n%d, kind: agent, role: writer, prompt: 'Go on from {{ input }}', dependsOn: [n%d]}\n", i, i-1)
	}
	for b.Loop() {
		require.NotNil(b, must(d.Workflows.ReadSource("", text)).Document)
	}
}
