package service

import (
	"errors"
	"strings"
	"time"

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
	// Trigger is manual, schedule, webhook or trial.
	Trigger  string `json:"trigger,omitempty"`
	NoTrials bool   `json:"noTrials,omitempty"`
	Period   Period `json:"period"`
}

// Period is some days of a person's calendar. Without Last, From or To, it is all time.
type Period struct {
	// Zone is an IANA name. Empty is this machine's.
	Zone string `json:"zone,omitempty"`
	// Last counts days back from today, which is one of them. In its place, From and To are days such as 2026-03-31, both included.
	Last int    `json:"last,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func (p Period) location() *time.Location {
	// A browser may know a zone that this build does not.
	if zone, err := time.LoadLocation(p.Zone); err == nil && p.Zone != "" {
		return zone
	}
	return time.Local
}

// days gives the first and the last day, each as midnight in UTC, where days are all of one length. An open end is zero.
func (p Period) days(now time.Time) (first, last time.Time, err error) {
	if p.Last > 0 {
		today := dayOf(now, p.location())
		return today.AddDate(0, 0, 1-p.Last), today, nil
	}
	read := func(text string) (time.Time, error) {
		day, err := time.Parse(time.DateOnly, text)
		if err != nil && text != "" {
			return day, refuse(Invalid, "%q is not a date such as 2026-03-31.", text)
		}
		return day, nil
	}
	first, firstErr := read(p.From)
	last, lastErr := read(p.To)
	if !last.IsZero() && last.Before(first) {
		return first, last, refuse(Invalid, "The last day comes before the first.")
	}
	return first, last, errors.Join(firstErr, lastErr)
}

// moments gives when the first day begins and when the last one ends.
func (p Period) moments(first, last time.Time) (from, until time.Time) {
	if !first.IsZero() {
		from = startOf(first, p.location())
	}
	if !last.IsZero() {
		until = startOf(last.AddDate(0, 0, 1), p.location())
	}
	return from, until
}

func dayOf(moment time.Time, zone *time.Location) time.Time {
	year, month, day := moment.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func startOf(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	// Where the clocks skip midnight, Go may answer with the evening before.
	if dayOf(start, zone).Before(day) {
		_, start = start.ZoneBounds()
	}
	return start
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
	first, last, err := search.Period.days(time.Now())
	if err != nil {
		return nil, err
	}
	wanted := store.RunSearch{Words: strings.Fields(search.Text), WorkflowID: search.WorkflowID, Status: search.Status, Trigger: search.Trigger}
	if wanted.From, wanted.Until = search.Period.moments(first, last); search.NoTrials {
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
