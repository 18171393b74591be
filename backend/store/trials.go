package store

import (
	"gorm.io/gorm"

	"troupe/backend/workflow"
)

const trialStateName = "state"

// RunsToTryFrom lists, newest first, a workflow's last few trials, runs by hand and other runs:
// a busy schedule must not push out what a person is working with.
func (s *Store) RunsToTryFrom(workflowID string, trials, others int) (runs []Run, err error) {
	const last = `SELECT number FROM (SELECT number FROM runs WHERE workflow_id = @id AND "trigger" `
	err = s.reader.Raw(`SELECT * FROM runs WHERE number IN (`+
		last+`= 'trial' ORDER BY number DESC LIMIT @trials) UNION `+
		last+`= 'manual' ORDER BY number DESC LIMIT @others) UNION `+
		last+`NOT IN ('trial', 'manual') ORDER BY number DESC LIMIT @others)) ORDER BY number DESC`,
		map[string]any{"id": workflowID, "trials": trials, "others": others}).Scan(&runs).Error
	return runs, err
}

// Untried reports whether a workflow has neither a run nor a pin.
func (s *Store) Untried(workflowID string) (untried bool, err error) {
	const none = "SELECT NOT EXISTS (SELECT 1 FROM runs WHERE workflow_id = ?) AND NOT EXISTS (SELECT 1 FROM pins WHERE workflow_id = ?)"
	err = s.reader.Raw(none, workflowID, workflowID).Row().Scan(&untried)
	return untried, err
}

// StepsOfGraphs lists the steps of some of a run's graphs, with their outputs.
func (s *Store) StepsOfGraphs(run *Run, graphs []string) ([]Step, error) {
	return s.steps(run, s.reader.Where("graph IN ?", graphs), true)
}

// TopTotals gives what each top-level node of a run has spent, with all the steps beneath it.
func (s *Store) TopTotals(run *Run) (map[string]Total, error) {
	const tops = `(SELECT iif(graph = '', node, substr(graph, 1, min(instr(graph || '[', '['), instr(graph || '/', '/')) - 1)) node,
		input, cache_read, cache_write, output, calls, cost_usd FROM calls WHERE run = ?)`
	all, err := sumCalls(s.reader.Table(tops, run.Number), "node")
	byNode := map[string]Total{}
	for _, total := range all {
		byNode[total.Node] = total
	}
	return byNode, err
}

// TrialState is what a trial has remembered for itself alone, or nil.
func (s *Store) TrialState(run *Run) (workflow.Value, error) { return s.value(run, trialStateName) }

// SetTrialState replaces it.
func (s *Store) SetTrialState(run *Run, state workflow.Value) error {
	return s.write(func(tx *gorm.DB) error { return s.putValue(tx, run, trialStateName, state) })
}
