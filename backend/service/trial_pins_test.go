package service

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/delivery"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

func (d *desk) pinned(id string) (ids []string) {
	for _, node := range must(d.Trials.Outputs(id)).Nodes {
		if node.Pinned {
			ids = append(ids, node.Node)
		}
	}
	return ids
}

func TestAPinBelongsToItsNodeAndNotToItsID(t *testing.T) {
	d := newDesk(t)
	id := d.add("Chain", threeAgents)
	d.pin(id, "c", "mine")
	whole := must(d.Workflows.Get(id)).Document.Nodes
	becomes := func(last ...workflow.Node) {
		d.edit(id, func(doc *workflow.Document) { doc.Nodes = slices.Concat(whole[:2], last) })
	}
	another, renamed := workflow.Node{ID: "c", Kind: "agent", Keys: nodes.Agent{Job: nodes.Job{Prompt: "Other."}}}, whole[2]
	renamed.ID = "z"

	becomes()
	becomes(another)
	require.Empty(t, d.pinned(id), "a new node takes a deleted one's id")
	becomes()
	becomes(whole[2])
	require.Equal(t, []string{"c"}, d.pinned(id), "both edits are undone")
	becomes(renamed)
	becomes(renamed, another)
	require.Equal(t, []string{"z"}, d.pinned(id), "a new node takes a renamed one's id")
	require.Equal(t, "mine", must(d.Trials.Values(id, "z")).Text)

	renamed.Position = &workflow.Position{X: 8}
	becomes(renamed)
	renamed.ID = "y"
	nodes.EditJob(&renamed, func(job *nodes.Job) { job.Prompt = "Reworded." })
	becomes(renamed)
	require.Equal(t, []string{"y"}, d.pinned(id), "one save renames and edits it")

	becomes()
	require.NoError(t, d.Trials.Unpin(id, ""))
	becomes(renamed)
	require.Empty(t, d.pinned(id))
}

func TestAConclusionThatWasPinnedOrHandedOnMeetsNoRequirement(t *testing.T) {
	d := newDesk(t)
	id := d.add("Accept", `nodes:
- {id: asked, kind: code, code: "return {criteria: ['AC1: It works']}"}
- {id: claim, kind: output, dependsOn: [asked], value: [{criterion: "AC1: It works", conclusion: met}]}
- {id: judge, kind: code, dependsOn: [claim], code: return input}
- {id: end, kind: output, dependsOn: [judge]}`)
	conclusion := func(report Report) string {
		return delivery.Requirements(must(d.db.StepsOfGraphs(must(d.db.Run(report.ID)), []string{""})))[0].Conclusion
	}
	require.Equal(t, "met", conclusion(d.run(id)))
	require.NoError(t, d.Trials.Pin(PinRequest{Workflow: id, Node: "judge"}))
	require.Empty(t, conclusion(d.try(id, "from", "asked")))
	d.change(id, "judge", func(node *workflow.Node) { node.Disabled = true })
	require.Empty(t, conclusion(d.run(id)))
}
