package store

import (
	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// call is one model call. Every total anywhere is a sum of these rows.
type call struct {
	Run         int
	Graph, Node string
	At          int64
	Role, Model string
	Usage       workflow.Usage `gorm:"embedded"`
	CostUSD     *float64
}

// Total is the sum of some calls. Of Run, Graph, Node, Role and Model, it has those that it was grouped by.
type Total struct {
	Run         int
	Graph, Node string
	Role, Model string
	Usage       workflow.Usage `gorm:"embedded"`
	// KnownUSD adds up the calls whose price is known, and Unpriced counts the others.
	KnownUSD float64
	Unpriced int
}

// CostUSD is nil when any call's price is unknown: a partial sum would pass for the whole.
func (t Total) CostUSD() *float64 {
	if t.Unpriced > 0 {
		return nil
	}
	return &t.KnownUSD
}

// Spending is what counts against a budget.
func (t Total) Spending() engine.Spending {
	return engine.Spending{Tokens: t.Usage.Billable(), CostUSD: t.KnownUSD, Calls: t.Usage.Calls}
}

func totals(query *gorm.DB, groups string) ([]Total, error) {
	return sumCalls(query.Table("calls"), groups)
}

func sumCalls(query *gorm.DB, groups string) (all []Total, err error) {
	err = summed(query, groups).Find(&all).Error
	return all, err
}

func summed(query *gorm.DB, groups string) *gorm.DB {
	const sums = `, sum(input) input, sum(cache_read) cache_read, sum(cache_write) cache_write, sum(output) output,
		sum(calls) calls, total(cost_usd) known_usd, sum(cost_usd IS NULL) unpriced`
	return query.Select(groups + sums).Group(groups)
}

// RunTotals gives each of these runs' totals, by its Number.
func (s *Store) RunTotals(runs ...Run) (map[int]Total, error) {
	numbers := make([]int, len(runs))
	for i, run := range runs {
		numbers[i] = run.Number
	}
	all, err := totals(s.reader.Where("run IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(numbers))), "run")
	byRun := make(map[int]Total, len(all))
	for _, total := range all {
		byRun[total.Run] = total
	}
	return byRun, err
}

// RoleTotals breaks a run's total down by role and model.
func (s *Store) RoleTotals(run *Run) ([]Total, error) {
	return totals(s.reader.Where("run = ?", run.Number), "role, model")
}
