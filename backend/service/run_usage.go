package service

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

const mostUsageDays = 366

// UsageQuery picks what the Usage page sums up.
type UsageQuery struct {
	Period     Period `json:"period"`
	WorkflowID string `json:"workflowId,omitempty"`
}

// UsageReport is one period's model calls and first verdicts, summed four ways. It counts deleted runs too.
type UsageReport struct {
	Total UsageRow `json:"total"`
	// Days has every day of the period, in order. The other lists have the dearest first.
	Days      []UsageRow `json:"days"`
	Workflows []UsageRow `json:"workflows"`
	Roles     []UsageRow `json:"roles"`
	Models    []UsageRow `json:"models"`
}

// UsageRow is the sum for one day, workflow, role or model.
type UsageRow struct {
	// Name is empty for agents without a role, and for calls outside any workflow.
	Name string `json:"name"`
	// Assistant marks the row that holds the assistant's own calls.
	Assistant bool           `json:"assistant,omitempty"`
	Usage     workflow.Usage `json:"usage"`
	// KnownUSD adds up the calls whose price is known, and Unpriced counts the others.
	KnownUSD float64 `json:"knownUsd"`
	Unpriced int     `json:"unpriced"`
	// Judged counts the steps that got their first verdict, and Passed those for which it was a pass.
	Judged int `json:"judged"`
	Passed int `json:"passed"`
}

func (r *UsageRow) add(entry store.LedgerEntry) {
	r.Usage = r.Usage.Plus(entry.Usage)
	r.KnownUSD += entry.KnownUSD
	r.Unpriced += entry.Unpriced
	r.Judged += entry.Judged
	r.Passed += entry.Passed
}

type tallyKey struct {
	name      string
	assistant bool
}

type tally map[tallyKey]UsageRow

func (t tally) add(key tallyKey, entry store.LedgerEntry) {
	row := t[key]
	row.Name, row.Assistant = key.name, key.assistant
	row.add(entry)
	t[key] = row
}

func (t tally) dearestFirst() []UsageRow {
	return orEmpty(slices.SortedFunc(maps.Values(t), func(a, b UsageRow) int {
		return cmp.Or(cmp.Compare(b.KnownUSD, a.KnownUSD), b.Usage.Billable()-a.Usage.Billable(), cmp.Compare(a.Name, b.Name))
	}))
}

// Usage sums up a period of at most a year.
func (r *Runs) Usage(query UsageQuery) (UsageReport, error) {
	first, last, err := query.Period.days(time.Now())
	if err != nil {
		return UsageReport{}, err
	}
	if first.IsZero() || last.IsZero() || !last.Before(first.AddDate(0, 0, mostUsageDays)) {
		return UsageReport{}, refuse(Invalid, "Choose a first and a last day, at most a year apart.")
	}
	names, err := r.db.WorkflowNames()
	if err != nil {
		return UsageReport{}, err
	}
	var report UsageReport
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		report.Days = append(report.Days, UsageRow{Name: day.Format(time.DateOnly)})
	}
	workflows, roles, models, zone := tally{}, tally{}, tally{}, query.Period.location()
	from, until := query.Period.moments(first, last)
	err = r.db.Ledger(from, until, func(entry store.LedgerEntry) {
		if query.WorkflowID != "" && query.WorkflowID != entry.WorkflowID {
			return
		}
		assistant := entry.Workflow == "" && entry.Role == ""
		day := int(dayOf(time.Unix(entry.At, 0), zone).Sub(first).Hours() / 24)
		report.Total.add(entry)
		// Where the clocks go back over midnight, an hour of the day before comes again.
		report.Days[min(max(day, 0), len(report.Days)-1)].add(entry)
		workflows.add(tallyKey{cmp.Or(names[entry.WorkflowID], entry.Workflow), assistant}, entry)
		roles.add(tallyKey{entry.Role, assistant}, entry)
		models.add(tallyKey{name: entry.Model}, entry)
	})
	report.Workflows, report.Roles, report.Models = workflows.dearestFirst(), roles.dearestFirst(), models.dearestFirst()
	return report, err
}
