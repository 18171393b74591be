package service

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/llm/llmtest"
)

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
