package service

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/agent"
	"troupe/backend/llm/llmtest"
	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/usage"
	"troupe/backend/workflow"
)

const reviewedDraft = `roles: {author: {persona: AUTHOR, tools: none}, critic: {persona: CRITIC, tools: none}}
nodes:
- {id: draft, kind: agent, role: author, prompt: Write., review: {role: critic}}
- {id: polish, kind: agent, role: author, prompt: POLISH, dependsOn: [draft]}`

func isReview(request llmtest.Request) bool { return slices.Contains(request.Tools, "submit_verdict") }

func (d *desk) usage() usage.Report {
	return must(d.Runs.Usage(usage.Query{Period: schedule.Period{Last: 7}}))
}

func rowNamed(rows []usage.Row, name string) usage.Row {
	return rows[slices.IndexFunc(rows, func(row usage.Row) bool { return row.Name == name })]
}

func TestUsageCountsEachCallAndFirstVerdictOnce(t *testing.T) {
	d := newDesk(t)
	judge := llmtest.InTurn(llmtest.Verdict(workflow.Rework, llmtest.Finding("P1", "Thin.")), llmtest.Refuse(400, "No."), llmtest.Verdict(workflow.Pass))
	polish := llmtest.InTurn(llmtest.Refuse(400, "No."), llmtest.Say("Shiny."))
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if isReview(request) {
			return judge(request)
		} else if strings.Contains(request.Text, "POLISH") {
			return polish(request)
		}
		return llmtest.Say("A draft.")
	})
	// The draft is taken up after its first verdict, then reused, then done anew.
	runs := []Report{d.run(d.add("Essay", reviewedDraft))}
	for _, from := range []string{"", "", "draft"} {
		runs = append(runs, d.resume(ResumeRequest{Run: runs[len(runs)-1].ID, From: from}))
	}
	require.True(t, stepOf(runs[2], "draft").Reused)
	var spent workflow.Usage
	for _, run := range runs {
		spent = spent.Plus(run.Usage)
	}

	summed := d.usage()
	assert.Equal(t, spent, summed.Total.Usage)
	assert.Equal(t, spent.Calls, summed.Total.Unpriced)
	author := rowNamed(summed.Roles, "author")
	assert.Equal(t, []int{2, 1}, []int{author.Judged, author.Passed})
	assert.Equal(t, spent, author.Usage.Plus(rowNamed(summed.Roles, "critic").Usage))

	backup := must(d.Storage.Backup(t.TempDir()))
	for _, run := range runs {
		require.NoError(t, d.Runs.Delete(run.ID))
	}
	assert.Equal(t, summed, d.usage(), "after deleting the runs")
	must(d.Storage.Restore(backup))
	assert.Equal(t, summed, d.usage(), "after a restore")
}

func TestUsageKeepsKnownPricesApartAndCountsTheAssistant(t *testing.T) {
	d := newDesk(t)
	one := workflow.Usage{Input: 10, Calls: 1}
	spend := func() {
		calls := []agent.Call{{Model: "dear", Usage: one, CostUSD: new(0.5)}, {Model: "odd", Usage: one}}
		require.NoError(t, d.db.AddToChat(must(d.db.CreateChat("Hello")), store.ChatChange{Calls: calls}))
	}
	spend()
	require.NoError(t, d.db.NoteSpending("author", "dear", one, new(0.25)))
	must(d.Storage.Restore(must(d.Storage.Backup(t.TempDir()))))
	spend()

	summed := d.usage()
	assert.Equal(t, usage.Row{Assistant: true, Usage: workflow.Usage{Input: 40, Calls: 4}, KnownUSD: 1, Unpriced: 2}, summed.Roles[0])
	assert.Equal(t, usage.Row{Name: "dear", Usage: workflow.Usage{Input: 30, Calls: 3}, KnownUSD: 1.25}, summed.Models[0])
	assert.Len(t, summed.Workflows, 2)
}

func TestUsageFollowsARenamedWorkflowAndThePersonsZone(t *testing.T) {
	d := newDesk(t)
	id := d.add("Old", "nodes: [{id: a, kind: agent, prompt: Go.}]")
	began := d.run(id).StartedAt
	d.edit(id, func(doc *workflow.Document) { doc.Name = "New" })
	d.run(id)
	d.run(d.add("Other", "nodes: [{id: a, kind: agent, prompt: Go.}]"))
	// These two zones never have the same date.
	for _, zone := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		summed := must(d.Runs.Usage(usage.Query{Period: schedule.Period{Zone: zone, Last: 3}, WorkflowID: id}))
		assert.Len(t, summed.Days, 3)
		assert.Positive(t, rowNamed(summed.Days, began.In(must(time.LoadLocation(zone))).Format(time.DateOnly)).Usage.Calls)
		require.Len(t, summed.Workflows, 1)
		assert.Equal(t, 2, rowNamed(summed.Workflows, "New").Usage.Calls)
	}
	refusedAs(t, Invalid, "at most a year", errorOf(d.Runs.Usage(usage.Query{Period: schedule.Period{From: "2020-01-01", To: "2026-01-01"}})))
}
