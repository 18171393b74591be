package service

import (
	"errors"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	// mostRunsARequest ends a conversation that answers each report with another run.
	mostRunsARequest = 20
	// mostRunsAtOnce bounds an overrun, since runs side by side do not see each other's spending.
	mostRunsAtOnce = 4
)

// spentOn gives the runs of a conversation's latest request, and what they and its own calls have spent.
func (c *core) spentOn(chat *store.Chat) ([]store.Run, engine.Spending, error) {
	own, ownErr := c.db.ChatTotal(chat.ID, chat.Request)
	runs, runsErr := c.db.ChatRuns(chat.ID, chat.Request)
	spent, err := c.totalOf(runs)
	spent.Usage, spent.KnownUSD = spent.Usage.Plus(own.Usage), spent.KnownUSD+own.KnownUSD
	return runs, spent.Spending(), errors.Join(ownErr, runsErr, err)
}

// allot holds a conversation's new run to what its request has left. A continuation has what its earlier run left.
func (c *caller) allot(l *launching) error {
	if c.chat == nil {
		return c.admitGuest(nil)
	}
	runs, spent, err := c.spentOn(c.chat)
	switch {
	case err != nil:
		return err
	case len(runs) >= mostRunsARequest:
		return refuse(Limited, "You have started %d runs since the user last wrote. Tell them where things stand.", len(runs))
	case len(slices.DeleteFunc(runs, func(run store.Run) bool { return run.Status != workflow.Running })) >= mostRunsAtOnce:
		return refuse(Limited, "%d of your runs are going already. End your turn, and start this when one has reported.", mostRunsAtOnce)
	case l.run.ResumedFrom != "":
		return nil
	}
	limits, budget := &l.order.Limits, l.ready.budget
	limits.Tokens, limits.Calls = leftOf(*limits.Tokens, *budget.Tokens, spent.Tokens), leftOf(*limits.Calls, *budget.Calls, spent.Calls)
	limits.CostUSD = leftOf(*limits.CostUSD, *budget.CostUSD, spent.CostUSD)
	if *limits.Tokens <= 0 || *limits.Calls <= 0 || *limits.CostUSD <= 0 && spent.CostUSD > 0 {
		return refuse(Limited, "This request has used up its budget. Tell the user where things stand.")
	}
	return nil
}

// leftOf leaves a limit that is above the budget, since only a person can have set it.
func leftOf[Amount int | float64](limit, budget, spent Amount) *Amount {
	if limit > budget {
		return &limit
	}
	return new(min(limit, budget-spent))
}
