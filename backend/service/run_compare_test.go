package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"troupe/backend/llm/llmtest"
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
		doc.Nodes = append(doc.Nodes, workflow.Node{ID: "count", Kind: "code", Code: "return 1", DependsOn: []string{"draft"}})
		doc.Nodes[1].Model = "mock/other"
	})
	b := d.run(id).ID

	comparison := must(d.Runs.Compare(a, b))
	assert.Equal(t, []string{"output"}, comparison.Differs)
	assert.Equal(t, []string{"big: ", "draft: output model", "count: presence"},
		listOf(comparison.Steps, func(pair StepPair) string { return pair.Path + ": " + strings.Join(pair.Differs, " ") }))
	assert.Nil(t, comparison.Steps[1].A.CostUSD)

	draft := must(d.Runs.CompareStep(a, b, "draft"))
	assert.Equal(t, []DiffLine{{"removed", []string{"The ", "moon", " pulls."}}, {"added", []string{"The ", "sun", " pulls."}}}, draft.Output.Lines)
	assert.Equal(t, "mock/other", draft.B.Model)
	assert.Empty(t, draft.Persona.Lines)
	assert.Equal(t, []DiffLine{{"added", []string{"1"}}}, must(d.Runs.CompareStep(a, b, "count")).Output.Lines)
	refusedAs(t, NotFound, "no run", errorOf(d.Runs.Compare(a, "gone")))
}

func TestADiffOfHugeValuesIsSmallAndShowsTheChange(t *testing.T) {
	half := strings.Repeat("é", 1<<20)
	lines := diffText(half+"è"+half, half+"ê"+half).Lines
	assert.Equal(t, "ê", lines[1].Pieces[1])
	assert.Less(t, len(workflow.ValueOf(lines)), 20_000)

	diff := diffText(strings.Repeat("a\n", 100_000), strings.Repeat("b\n", 100_000))
	assert.True(t, diff.Cut)
	assert.Len(t, diff.Lines, mostDiffLines)
	assert.NotEmpty(t, diffValues(workflow.Value(`"1"`), workflow.Value(`1`)).Lines)
}

func TestADiffIsEmptyOnlyForTheSameText(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab 潮\n")))
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		lines := diffText(a, b).Lines
		require.Equal(t, a == b, len(lines) == 0)
		for _, line := range lines {
			if from, shown := map[string]string{"removed": a, "added": b, "same": a}[line.Kind]; shown {
				require.Contains(t, strings.Split(from, "\n"), strings.Join(line.Pieces, ""))
			}
		}
	})
}
