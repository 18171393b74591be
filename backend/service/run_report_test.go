package service

import (
	"fmt"
	"os"
	"path/filepath"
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

	assert.Equal(t, whole, must(d.readInParts(run.ID, func() {})))

	whole = d.answer(workflow.Approve, "")
	assert.Equal(t, whole, must(d.readInParts(run.ID, func() {})))
}

// readInParts calls meanwhile once the first step has been given.
func (d *desk) readInParts(run string, meanwhile func()) (Report, error) {
	detail, steps, err := d.ReportInParts(run, true)
	require.NoError(d.t, err)
	report := Report{RunDetail: detail}
	for step, err := range steps {
		if err != nil {
			return report, err
		}
		if report.Steps = append(report.Steps, step); len(report.Steps) == 1 {
			meanwhile()
		}
	}
	return report, nil
}

func TestAReportInPartsIsOfOneMomentThoughTheRunIsAnsweredMeanwhile(t *testing.T) {
	d := newDesk(t)
	waiting := d.run(d.add("Long", `nodes:
	- {id: ask, kind: approval}
	- {id: many, kind: loop, count: 300, body: [{id: each, kind: output}]}
	- {id: after, kind: output, dependsOn: [ask]}`))
	report, err := d.readInParts(waiting.ID, func() { d.answer(workflow.Approve, "") })
	require.NoError(t, err)
	assert.Equal(t, []workflow.Status{workflow.Waiting, workflow.Pending}, []workflow.Status{stepOf(report, "ask").Status, stepOf(report, "after").Status})
}

func TestAReportInPartsFailsIfItsRunIsDeletedMeanwhile(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Long", `nodes: [{id: many, kind: loop, count: 300, body: [{id: each, kind: output}]}]`))
	_, err := d.readInParts(run.ID, func() { require.NoError(t, d.Runs.Delete(run.ID)) })
	assert.ErrorContains(t, err, run.ID)
}

func TestAReportInPartsFailsBeforeItBeginsIfAValueIsMissing(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Large", `nodes:
	- {id: large, kind: code, code: return 'x'.repeat(1e5)}
	- {id: small, kind: code, code: return 1, dependsOn: [large]}`))
	require.NoError(t, os.RemoveAll(filepath.Join(d.db.RunFolder(run.ID), "values")))
	_, _, err := d.ReportInParts(run.ID, true)
	assert.ErrorContains(t, err, "missing from the data folder")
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
