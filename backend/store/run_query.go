package store

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"troupe/backend/workflow"
)

// RunFilter picks runs. Zero fields do not filter.
type RunFilter struct {
	WorkflowID string
	Status     workflow.Status
	// Before is the id of a run; only older ones are given.
	Before string
	Limit  int
}

// Run finds a run by its id.
func (s *Store) Run(id string) (*Run, error) {
	var run Run
	if err := s.reader.Take(&run, "id = ?", id).Error; err != nil {
		return &run, err
	}
	return &run, s.refreshIfOwnerless(&run)
}

// refreshIfOwnerless reads a run again that was read as running and has no owner: it has died, or it has just ended.
func (s *Store) refreshIfOwnerless(run *Run) error {
	if run.Status != workflow.Running {
		return nil
	}
	ownerless, err := s.reap(run)
	if !ownerless {
		return err
	}
	unwritten := err != nil
	// A full disk must not hide what became of the run.
	if err = s.reader.Take(run).Error; unwritten && run.Status == workflow.Running {
		run.Status = workflow.Interrupted
	}
	return err
}

// Runs lists runs, newest first.
func (s *Store) Runs(filter RunFilter) (runs []Run, err error) {
	if err := s.Reap(); err != nil {
		return nil, err
	}
	query := s.reader.Where(&Run{WorkflowID: filter.WorkflowID, Status: filter.Status}).Order("number DESC")
	if filter.Before != "" {
		query = query.Where("number < (SELECT number FROM runs WHERE id = ?)", filter.Before)
	}
	if filter.Limit > 0 {
		query = query.Limit(filter.Limit)
	}
	err = query.Find(&runs).Error
	s.markOwnerless(runs)
	return runs, err
}

func (s *Store) markOwnerless(runs []Run) {
	for i := range runs {
		_ = s.refreshIfOwnerless(&runs[i]) // One that has been deleted meanwhile is listed as it was read.
	}
}

// LastRuns lists the newest run of each stored workflow, trials aside.
func (s *Store) LastRuns() (runs []Run, err error) {
	if err := s.Reap(); err != nil {
		return nil, err
	}
	const newest = "SELECT (SELECT max(number) FROM runs WHERE workflow_id = workflows.id AND \"trigger\" != ?) FROM workflows"
	err = s.reader.Find(&runs, "number IN ("+newest+")", TrialTrigger).Error
	return runs, err
}

// CountRuns counts all runs.
func (s *Store) CountRuns() (int, error) {
	var count int64
	err := s.reader.Model(&Run{}).Count(&count).Error
	return int(count), err
}

// EndedBefore lists the runs that ended before a moment, but for the newest few of each workflow.
func (s *Store) EndedBefore(moment time.Time, spared int) (runs []Run, err error) {
	const ranked = "SELECT *, row_number() OVER (PARTITION BY workflow_id, iif(workflow_id = '', workflow, '') ORDER BY number DESC) place FROM runs"
	err = s.reader.Raw("SELECT * FROM ("+ranked+") WHERE place > ? AND ended_at < ?", spared, moment.UTC()).Scan(&runs).Error
	return runs, err
}

// From is the step that a resumed run was told to run again, if any.
func (s *Store) From(run *Run) (string, error) {
	agreed, err := s.terms(run)
	return agreed.From, err
}

func (s *Store) terms(run *Run) (agreed terms, err error) {
	value, err := s.value(run, "terms")
	if err == nil {
		err = json.Unmarshal(value, &agreed)
	}
	return agreed, err
}

// Snapshot is the workflow and its roles as the run began with them.
func (s *Store) Snapshot(run *Run) (*workflow.Snapshot, error) {
	value, err := s.value(run, "snapshot")
	if err != nil {
		return nil, err
	}
	var snapshot workflow.Snapshot
	return &snapshot, json.Unmarshal(value, &snapshot)
}

// Inputs is the object that the run was given.
func (s *Store) Inputs(run *Run) (workflow.Value, error) { return s.value(run, "inputs") }

// Output is nil unless the run has succeeded.
func (s *Store) Output(run *Run) (workflow.Value, error) { return s.value(run, "output") }

// Order reads back what CreateRun was given.
func (s *Store) Order(run *Run) (*Order, error) {
	snapshot, snapshotErr := s.Snapshot(run)
	inputs, inputsErr := s.Inputs(run)
	agreed, termsErr := s.terms(run)
	notes, notesErr := s.value(run, notesName)
	err := errors.Join(snapshotErr, inputsErr, termsErr, notesErr)
	return &Order{snapshot, inputs, agreed.Limits, agreed.Trigger, agreed.From, agreed.Consented, notes}, err
}

// IsWorkFolder reports whether a workspace is one that Troupe made for a run.
func (s *Store) IsWorkFolder(workspace string) bool {
	return filepath.Dir(workspace) == s.WorkFolder("")
}
