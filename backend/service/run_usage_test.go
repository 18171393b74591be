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
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const reviewedDraft = `roles: {author: {persona: AUTHOR, tools: none}, critic: {persona: CRITIC, tools: none}}
nodes:
- {id: draft, kind: agent, role: author, prompt: Write., review: {role: critic}}
- {id: polish, kind: agent, role: author, prompt: POLISH, dependsOn: [draft]}`

func isReview(request llmtest.Request) bool { return slices.Contains(request.Tools, "submit_verdict") }

func (d *desk) usage() UsageReport { return must(d.Runs.Usage(UsageQuery{Period: Period{Last: 7}})) }

func rowNamed(rows []UsageRow, name string) UsageRow {
	return rows[slices.IndexFunc(rows, func(row UsageRow) bool { return row.Name == name })]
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

	usage := d.usage()
	assert.Equal(t, spent, usage.Total.Usage)
	assert.Equal(t, spent.Calls, usage.Total.Unpriced)
	author := rowNamed(usage.Roles, "author")
	assert.Equal(t, []int{2, 1}, []int{author.Judged, author.Passed})
	assert.Equal(t, spent, author.Usage.Plus(rowNamed(usage.Roles, "critic").Usage))

	backup := must(d.Storage.Backup(t.TempDir()))
	for _, run := range runs {
		require.NoError(t, d.Runs.Delete(run.ID))
	}
	assert.Equal(t, usage, d.usage(), "after deleting the runs")
	must(d.Storage.Restore(backup))
	assert.Equal(t, usage, d.usage(), "after a restore")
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

	usage := d.usage()
	assert.Equal(t, UsageRow{Assistant: true, Usage: workflow.Usage{Input: 40, Calls: 4}, KnownUSD: 1, Unpriced: 2}, usage.Roles[0])
	assert.Equal(t, UsageRow{Name: "dear", Usage: workflow.Usage{Input: 30, Calls: 3}, KnownUSD: 1.25}, usage.Models[0])
	assert.Len(t, usage.Workflows, 2)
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
		usage := must(d.Runs.Usage(UsageQuery{Period{Zone: zone, Last: 3}, id}))
		assert.Len(t, usage.Days, 3)
		assert.Positive(t, rowNamed(usage.Days, began.In(must(time.LoadLocation(zone))).Format(time.DateOnly)).Usage.Calls)
		require.Len(t, usage.Workflows, 1)
		assert.Equal(t, 2, rowNamed(usage.Workflows, "New").Usage.Calls)
	}
	refusedAs(t, Invalid, "at most a year", errorOf(d.Runs.Usage(UsageQuery{Period: Period{From: "2020-01-01", To: "2026-01-01"}})))
}

func TestADayIsAsLongAsItsZoneMakesIt(t *testing.T) {
	for period, hours := range map[Period]float64{
		{Zone: "Europe/Berlin", From: "2026-03-29", To: "2026-03-29"}:    23,
		{Zone: "Europe/Berlin", From: "2026-10-25", To: "2026-10-25"}:    25,
		{Zone: "America/Santiago", From: "2024-09-07", To: "2024-09-07"}: 24,
		{Zone: "America/Santiago", From: "2024-09-08", To: "2024-09-08"}: 23,
	} {
		first, last, err := period.days(time.Now())
		require.NoError(t, err)
		from, until := period.moments(first, last)
		assert.InDelta(t, hours, until.Sub(from).Hours(), 0, period)
	}
}
