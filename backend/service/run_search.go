package service

import (
	"strings"
	"time"

	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	mostSearchBytes = 1000
	mostListed      = 500
)

// RunSearch picks runs. Zero fields do not filter.
type RunSearch struct {
	// Text is words that must each be in a run's id, workflow, title, failure, inputs or output.
	Text       string          `json:"text,omitempty"`
	WorkflowID string          `json:"workflowId,omitempty"`
	Status     workflow.Status `json:"status,omitempty"`
	// Trigger is manual, assistant, schedule, webhook or trial.
	Trigger  string          `json:"trigger,omitempty"`
	NoTrials bool            `json:"noTrials,omitempty"`
	Period   schedule.Period `json:"period"`
}

// ListedRun is a run with the number by which Find knows it.
type ListedRun struct {
	RunSummary
	Number int `json:"number"`
}

// Find gives the numbers of all the runs that match, newest first. Listed reads any stretch of them.
func (r *Runs) Find(search RunSearch) ([]int, error) {
	if len(search.Text) > mostSearchBytes {
		return nil, refuse(Invalid, "The search is too long. Use a few words.")
	}
	first, last, err := search.Period.Days(time.Now())
	if err != nil {
		return nil, refuse(Invalid, "%v", err)
	}
	wanted := store.RunSearch{Words: strings.Fields(search.Text), WorkflowID: search.WorkflowID, Status: search.Status, Trigger: search.Trigger}
	if wanted.From, wanted.Until = search.Period.Moments(first, last); search.NoTrials {
		wanted.NotTrigger = store.TrialTrigger
	}
	return r.db.FindRuns(wanted)
}

// Listed gives the runs with these numbers, but for any that has been deleted meanwhile.
func (r *Runs) Listed(numbers []int) ([]ListedRun, error) {
	if len(numbers) > mostListed {
		return nil, refuse(Invalid, "At most %d runs can be read at once.", mostListed)
	}
	runs, err := r.db.RunsNumbered(numbers)
	if err != nil {
		return nil, err
	}
	summaries, err := r.summaries(runs...)
	listed := make([]ListedRun, len(runs))
	for i, run := range runs {
		listed[i] = ListedRun{summaries[i], run.Number}
	}
	return listed, err
}
