package service

import (
	"errors"
	"time"

	"troupe/backend/compare"
	"troupe/backend/store"
	"troupe/backend/timeline"
	"troupe/backend/usage"
)

// Comparison sets two runs side by side.
type Comparison struct {
	A     RunSummary         `json:"a"`
	B     RunSummary         `json:"b"`
	Steps []compare.StepPair `json:"steps"`
	// Differs names what is not the same for the runs as wholes: inputs, output.
	Differs []string `json:"differs"`
}

func (c *core) findBoth(a, b string) (runs [2]*store.Run, err error) {
	if runs[0], err = c.findRun(a); err == nil {
		runs[1], err = c.findRun(b)
	}
	return runs, err
}

// Compare pairs the steps of two runs.
func (r *Runs) Compare(a, b string) (Comparison, error) {
	runs, err := r.findBoth(a, b)
	if err != nil {
		return Comparison{}, err
	}
	steps, differs, stepsErr := compare.Runs(r.db, runs)
	summaries, err := r.summaries(*runs[0], *runs[1])
	return Comparison{summaries[0], summaries[1], steps, differs}, errors.Join(stepsErr, err)
}

// CompareStep shows how one step differs between two runs or, with no path, how their inputs and outputs do.
func (r *Runs) CompareStep(a, b, path string) (compare.StepDifference, error) {
	runs, err := r.findBoth(a, b)
	if err != nil {
		return compare.StepDifference{}, err
	}
	return compare.Step(r.db, runs, path)
}

// Timeline lays a run's work out in time.
func (r *Runs) Timeline(id string) (timeline.Timeline, error) {
	run, err := r.findRun(id)
	if err != nil {
		return timeline.Timeline{}, err
	}
	snapshot, snapshotErr := r.db.Snapshot(run)
	marks, marksErr := r.db.Marks(run)
	if err := errors.Join(snapshotErr, marksErr); err != nil {
		return timeline.Timeline{}, err
	}
	return timeline.Of(run, snapshot, marks), nil
}

// Progress says how far each role has got.
func (r *Runs) Progress(id string) ([]timeline.RoleProgress, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	snapshot, err := r.db.Snapshot(run)
	if err != nil {
		return nil, err
	}
	return timeline.Progress(r.db, run, snapshot)
}

// Usage sums up a period of at most a year.
func (r *Runs) Usage(query usage.Query) (usage.Report, error) {
	first, last, err := query.Days(time.Now())
	if err != nil {
		return usage.Report{}, refuse(Invalid, "%v", err)
	}
	return usage.Sum(r.db, query, first, last)
}
