package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/compare"
	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/textdiff"
	"troupe/backend/workflow"
)

func TestTwoRunsAreComparedStepByStep(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("The moon pulls."), llmtest.Say("The sun pulls.")))
	id := d.add("Essay", `roles: {author: {persona: Be brief., tools: none}}
		nodes:
		- {id: big, kind: code, code: "return 'x'.repeat(70000)"}
		- {id: draft, kind: agent, role: author, prompt: Write., dependsOn: [big]}`)
	a := d.run(id).ID
	d.edit(id, func(doc *workflow.Document) {
		doc.Nodes = append(doc.Nodes, workflow.Node{ID: "count", Kind: "code", Keys: nodes.Code{Code: "return 1"}, DependsOn: []string{"draft"}})
		nodes.EditJob(&doc.Nodes[1], func(job *nodes.Job) { job.Model = "mock/other" })
	})
	b := d.run(id).ID

	comparison := must(d.Runs.Compare(a, b))
	assert.Equal(t, []string{"output"}, comparison.Differs)
	assert.Equal(t, []string{"big: ", "draft: output model", "count: presence"},
		listOf(comparison.Steps, func(pair compare.StepPair) string { return pair.Path + ": " + strings.Join(pair.Differs, " ") }))
	assert.Nil(t, comparison.Steps[1].A.CostUSD)

	draft := must(d.Runs.CompareStep(a, b, "draft"))
	assert.Equal(t, []textdiff.Line{{Kind: "removed", Pieces: []string{"The ", "moon", " pulls."}}, {Kind: "added", Pieces: []string{"The ", "sun", " pulls."}}}, draft.Output.Lines)
	assert.Equal(t, "mock/other", draft.B.Model)
	assert.Empty(t, draft.Persona.Lines)
	assert.Equal(t, []textdiff.Line{{Kind: "added", Pieces: []string{"1"}}}, must(d.Runs.CompareStep(a, b, "count")).Output.Lines)
	refusedAs(t, NotFound, "no run", errorOf(d.Runs.Compare(a, "gone")))
}
