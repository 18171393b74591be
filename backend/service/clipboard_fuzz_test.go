package service

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/edit"
	"troupe/backend/workflow"
)

func FuzzPastedNodesTakeNoIdThatIsInUse(f *testing.F) {
	f.Add("- {id: a, kind: ask, message: x}\n- {id: a2, kind: agent, role: poet, prompt: '{{ nodes.a }}', dependsOn: a}")
	f.Add("```yaml\n---\nid: a\nkind: loop\nnodes: [{id: b, kind: ask, message: y}]\n```")
	f.Add(`{"troupe": 1, "name": "A", "roles": {"poet": {"persona": "Rhyme."}}, "nodes": [{"id": "a", "kind": "agent", "role": "poet"}]}`)
	d := openDesk(f, f.TempDir())
	id := must(d.Workflows.Create("", "")).ID
	f.Fuzz(func(t *testing.T, text string) {
		clip, err := d.Workflows.ReadNodes(id, text)
		if err != nil {
			return
		}
		fitted, err := d.Workflows.FitNodes(clip, clip)
		require.NoError(t, err)
		both := &workflow.Document{Nodes: slices.Concat(clip.Nodes, fitted.Nodes)}
		require.Len(t, edit.IDs(both), 2*len(edit.IDs(clip)))
	})
}
