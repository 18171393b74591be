package scheduler

import (
	"context"
	"reflect"
	"time"

	"troupe/backend/engine"
	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// DefaultDaily is the daily budget of a schedule or a webhook that sets none.
func DefaultDaily() workflow.Limits {
	return workflow.Limits{Tokens: new(5_000_000), CostUSD: new(10.0)}
}

// Daily is one schedule's budget for one day.
type Daily struct {
	*engine.Budget
	day    time.Time
	limits workflow.Limits
}

// Admit words a refusal for the day, since the engine's words are about one run.
func (d *Daily) Admit(ctx context.Context, tokens int, costUSD float64) (func(workflow.Usage, *float64), error) {
	done, err := d.Budget.Admit(ctx, tokens, costUSD)
	if err != nil && ctx.Err() == nil {
		err = workflow.Fail(workflow.BudgetFailure, "The daily budget of the schedule or webhook that started this run is used up. Raise it on the Schedules page, or continue the run by hand.")
	}
	return done, err
}

// Same reports whether two budgets are for one day, with the same limits.
func (d *Daily) Same(other *Daily) bool {
	return other != nil && other.day.Equal(d.day) && reflect.DeepEqual(other.limits, d.limits)
}

// ReadDaily gives a schedule's budget for today, with what its runs have spent of it.
func ReadDaily(db *store.Store, row *store.Schedule, now time.Time) (*Daily, error) {
	day, _ := schedule.Today(row.Terms.Rule.Zone, now)
	limits := row.Terms.Daily.Over(DefaultDaily())
	spent, err := db.SpentSince(row.ID, day)
	return &Daily{engine.NewBudget(limits, spent.Spending()), day, limits}, err
}

// DaySpent reports whether today's budget admits no more calls.
func DaySpent(ctx context.Context, db *store.Store, row *store.Schedule, now time.Time) (bool, error) {
	daily, err := ReadDaily(db, row, now)
	if err != nil {
		return false, err
	}
	_, refusal := daily.Admit(ctx, 0, 0)
	return refusal != nil, nil
}
