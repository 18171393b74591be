package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func TestALongReportKeepsTheOrderOfTheDocumentAndIsTheSameInParts(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Long", `nodes:
	- {id: z, kind: loop, count: 400, until: index === 300, body: [
		{id: y, kind: if, condition: "true"}, {id: hint, kind: note}, {id: x, kind: loop, count: 1, dependsOn: [y.true], body: [{id: w, kind: output}]}]}
	- {id: ask, kind: approval, dependsOn: [z]}
	- {id: after, kind: loop, count: 2, dependsOn: [ask], body: [{id: never, kind: output}]}`))
	wanted := []string{"z succeeded"}
	for round := range 301 {
		for _, id := range []string{"y", "x", "x[0]/w"} {
			wanted = append(wanted, fmt.Sprintf("z[%d]/%s succeeded", round, id))
		}
	}
	whole := must(d.Runs.Report(run.ID))
	assert.Equal(t, append(wanted, "ask waiting", "after pending"), listOf(whole.Steps, func(step workflow.Step) string { return step.Path + " " + string(step.Status) }))

	detail, steps, err := d.ReportInParts(run.ID, true)
	require.NoError(t, err)
	inParts := Report{RunDetail: detail}
	for step, err := range steps {
		require.NoError(t, err)
		inParts.Steps = append(inParts.Steps, step)
	}
	assert.Equal(t, whole, inParts)
}

func TestChecksThatALaterStepPassedAgainAreNotStale(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("Done.")))
	d.write("count", "2 passed in 1s\n")
	run := d.run(d.add("Chain", `nodes:
	- {id: again, kind: agent, prompt: Go., checks: [{run: test -f count}], faults: "[]"}
	- {id: once, kind: agent, prompt: Go., checks: [{run: test -f count}, {run: test -s count}]}
	- {id: more, kind: agent, prompt: Go., checks: [{run: cat count}]}
	- {id: change, kind: code, language: shell, code: echo 1 passed in 1s > count, dependsOn: [again, once, more]}
	- {id: last, title: Last look, kind: agent, prompt: Go., checks: [{run: test -f count}, {run: cat count}], dependsOn: [change]}`))
	assert.ElementsMatch(t, []StepAssurance{
		{"again", "checks passed", "Last look"}, {"once", "stale", ""}, {"more", "stale", ""}, {"last", "checks passed", ""},
	}, must(d.Runs.Assurances(run.ID)))

	d.write("other", "x")
	assert.Equal(t, "stale", stepOf(must(d.Runs.Report(run.ID)), "again").Assurance)
}
