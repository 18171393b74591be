// Package usage sums up what model calls cost, by day, workflow, role and model.
package usage

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const mostDays = 366

// Query picks what the Usage page sums up.
type Query struct {
	Period     schedule.Period `json:"period"`
	WorkflowID string          `json:"workflowId,omitempty"`
}

// Report is one period's model calls and first verdicts, summed four ways. It counts deleted runs too.
type Report struct {
	Total Row `json:"total"`
	// Days has every day of the period, in order. The other lists have the dearest first.
	Days      []Row `json:"days"`
	Workflows []Row `json:"workflows"`
	Roles     []Row `json:"roles"`
	Models    []Row `json:"models"`
}

// Row is the sum for one day, workflow, role or model.
type Row struct {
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

func (r *Row) add(entry store.LedgerEntry) {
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

type tally map[tallyKey]Row

func (t tally) add(key tallyKey, entry store.LedgerEntry) {
	row := t[key]
	row.Name, row.Assistant = key.name, key.assistant
	row.add(entry)
	t[key] = row
}

func (t tally) dearestFirst() []Row {
	rows := slices.AppendSeq([]Row{}, maps.Values(t))
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.KnownUSD, a.KnownUSD), b.Usage.Billable()-a.Usage.Billable(), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

// Days gives the query's first and last day, if they are at most a year apart.
func (q Query) Days(now time.Time) (first, last time.Time, err error) {
	first, last, err = q.Period.Days(now)
	if err == nil && (first.IsZero() || last.IsZero() || !last.Before(first.AddDate(0, 0, mostDays))) {
		err = errors.New("Choose a first and a last day, at most a year apart.")
	}
	return first, last, err
}

// Sum reads the ledger for the query's Days.
func Sum(db *store.Store, query Query, first, last time.Time) (Report, error) {
	names, err := db.WorkflowNames()
	if err != nil {
		return Report{}, err
	}
	var report Report
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		report.Days = append(report.Days, Row{Name: day.Format(time.DateOnly)})
	}
	workflows, roles, models, zone := tally{}, tally{}, tally{}, query.Period.Location()
	from, until := query.Period.Moments(first, last)
	err = db.Ledger(from, until, func(entry store.LedgerEntry) {
		if query.WorkflowID != "" && query.WorkflowID != entry.WorkflowID {
			return
		}
		assistant := entry.Workflow == "" && entry.Role == ""
		day := int(schedule.DayOf(time.Unix(entry.At, 0).In(zone)).Sub(first).Hours() / 24)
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
