package service

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sync"

	"troupe/backend/gate"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Report gives a run's whole record, with its steps in the order of the document.
func (r *Runs) Report(id string) (Report, error) {
	run, err := r.findRun(id)
	if err != nil {
		return Report{}, err
	}
	detail, err := r.detail(run)
	report, outputs := Report{detail, []workflow.Step{}}, map[string]workflow.Value{}
	err = errors.Join(err, r.db.AtOneMoment(func(db *store.Store) error {
		for step, err := range stepsInOrder(db, run) {
			// Many steps pass one large value on; they share it in memory as they do on disk.
			if err == nil && outputs[step.OutputKey] == nil {
				outputs[step.OutputKey], err = db.OutputOf(run, step)
			}
			if err != nil {
				return err
			}
			step.Output = outputs[step.OutputKey]
			report.Steps = append(report.Steps, step.Step)
		}
		return nil
	}))
	if err != nil {
		return Report{}, err
	}
	now := r.presentOf(run)
	for i, step := range report.Steps {
		report.Steps[i] = r.entryOf(run, step, now)
	}
	return report, nil
}

// ReportInParts is Report for a caller that keeps little of it. Steps get their outputs only if asked.
func (s *Services) ReportInParts(id string, withOutputs bool) (RunDetail, iter.Seq2[workflow.Step, error], error) {
	run, err := s.findRun(id)
	if err != nil {
		return RunDetail{}, nil, err
	}
	// The steps of a run that can go on agree with each other only if they are read together.
	if !run.Status.Settled() {
		report, err := s.Runs.Report(id)
		return report.RunDetail, func(yield func(workflow.Step, error) bool) {
			for _, step := range report.Steps {
				if !yield(step, nil) {
					return
				}
			}
		}, err
	}
	detail, err := s.detail(run)
	if err == nil && withOutputs {
		err = s.db.CheckStepValues(run) // A caller that prints as it reads cannot take that back.
	}
	return detail, func(yield func(workflow.Step, error) bool) {
		now := s.presentOf(run)
		for stored, err := range stepsInOrder(s.db, run) {
			var step workflow.Step
			if err == nil {
				if step = s.entryOf(run, stored.Step, now); withOutputs {
					step.Output, err = s.db.OutputOf(run, stored)
				}
			}
			if !yield(step, err) {
				return
			}
		}
		// The steps of a run that was deleted meanwhile have been given as pending.
		if _, err := s.findRun(run.ID); err != nil {
			yield(workflow.Step{}, err)
		}
	}, err
}

func pending(path, kind string) workflow.Step {
	return workflow.Step{Path: path, Kind: kind, Status: workflow.Pending, CostUSD: new(0.0), Detail: workflow.Detail{Rounds: []workflow.Round{}}}
}

// entryOf is a stored step as a report has it.
func (c *core) entryOf(run *store.Run, step workflow.Step, now present) workflow.Step {
	step.Rounds = orEmpty(step.Rounds)
	if step.Status != workflow.Running {
		step.Phase = ""
	}
	if step.File != "" {
		step.File = c.db.SavedFile(run, step.File)
	}
	if step.RanWith != nil && step.Status == workflow.Succeeded {
		step.Assurance, step.CheckedBy = now.assure(step)
	}
	return step
}

// present is a run's workspace as it is now. It is looked at only if asked.
type present struct {
	content func() string
	// proved lists the steps whose checks have passed on that content.
	proved func() []store.Step
}

func (c *core) presentOf(run *store.Run) present {
	content := sync.OnceValue(func() string {
		hash, err := c.contentNow(run)
		if err != nil {
			return "unreadable" // So all evidence is stale.
		}
		return hash
	})
	return present{content, sync.OnceValue(func() []store.Step {
		steps, _ := c.db.StepsOf(run, workflow.Succeeded, "agent", "team") // Without them, what is stale stays so.
		return slices.DeleteFunc(steps, func(step store.Step) bool {
			return gate.AssuranceOf(step.Rounds, step.Overridden, content()) != gate.ChecksPassed
		})
	})}
}

// assure does not call checks stale that another step has passed again on the present content, and names that step.
func (p present) assure(step workflow.Step) (assurance, checkedBy string) {
	found := gate.AssuranceOf(step.Rounds, step.Overridden, "")
	if found != gate.ChecksPassed || gate.AssuranceOf(step.Rounds, step.Overridden, p.content()) == found {
		return string(found), ""
	}
	for _, other := range p.proved() {
		if gate.Repeats(other.Rounds, step.Rounds) {
			return string(found), cmp.Or(other.Title, other.Path)
		}
	}
	return string(gate.Stale), ""
}

// Assurances says what stands behind each agent step that has succeeded.
func (r *Runs) Assurances(id string) ([]StepAssurance, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	steps, err := r.db.StepsOf(run, workflow.Succeeded, "agent", "team")
	now := r.presentOf(run)
	return listOf(steps, func(step store.Step) StepAssurance {
		entry := r.entryOf(run, step.Step, now)
		return StepAssurance{step.Path, entry.Assurance, entry.CheckedBy}
	}), err
}
