package store

import (
	"gorm.io/gorm"

	"troupe/backend/workflow"
)

// PinsTopic covers every workflow's pins.
const PinsTopic = "pins"

const trialStateName = "state"

type pin struct {
	WorkflowID string         `gorm:"primaryKey"`
	Node       string         `gorm:"primaryKey"`
	Given      workflow.Given `gorm:"serializer:json"`
}

// Pins gives a workflow's pinned outputs, by node. That of a deleted node stays, since undo may bring the node back.
func (s *Store) Pins(workflowID string) (map[string]workflow.Given, error) {
	var rows []pin
	err := s.reader.Find(&rows, "workflow_id = ?", workflowID).Error
	pins := map[string]workflow.Given{}
	for _, row := range rows {
		pins[row.Node] = row.Given
	}
	return pins, err
}

// Pin sets the output that trials take for a node.
func (s *Store) Pin(workflowID, node string, given workflow.Given) error {
	return s.write(func(tx *gorm.DB) error { return upsert(tx).Create(&pin{workflowID, node, given}).Error }, PinsTopic)
}

// Unpin removes a node's pin or, given no node, all of a workflow's.
func (s *Store) Unpin(workflowID, node string) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Delete(&pin{}, "workflow_id = ? AND (node = ? OR ? = '')", workflowID, node, node).Error
	}, PinsTopic)
}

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

// TrialState is what a trial has remembered for itself alone, or nil.
func (s *Store) TrialState(run *Run) (workflow.Value, error) { return s.value(run, trialStateName) }

// SetTrialState replaces it.
func (s *Store) SetTrialState(run *Run, state workflow.Value) error {
	return s.write(func(tx *gorm.DB) error { return s.putValue(tx, run, trialStateName, state) })
}
