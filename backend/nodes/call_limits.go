package nodes

import (
	"troupe/backend/agent"
	"troupe/backend/engine"
)

const defaultRetries = 2

// retries is the fewest that the node, its workflow or any workflow that calls it allows.
func (w *work) retries() int {
	fewest := min(defaultRetries, orDefault(w.job().MaxRetries, defaultRetries), orDefault(w.Document.MaxRetries, defaultRetries))
	for _, call := range w.Scope.Calls() {
		fewest = min(fewest, orDefault(call.Caller.MaxRetries, defaultRetries))
	}
	return fewest
}

// budget is the run's, within which each called workflow is held to its own limits.
func (w *work) budget() (agent.Budget, error) {
	budget := w.run.Budget
	for _, call := range w.Scope.Calls() {
		if call.Callee.Limits == nil {
			continue
		}
		own, known := w.run.budgets.Load(call.Path)
		if !known {
			usage, costUSD, err := w.run.Record.SpentUnder(call.Path)
			if err != nil {
				return nil, cannot("read what the call has spent", err)
			}
			spent := engine.Spending{Tokens: usage.Billable(), CostUSD: costUSD, Calls: usage.Calls}
			own, _ = w.run.budgets.LoadOrStore(call.Path, engine.NewBudget(*call.Callee.Limits, spent))
		}
		budget = agent.Budgets{own.(agent.Budget), budget}
	}
	return budget, nil
}
