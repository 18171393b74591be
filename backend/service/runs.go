package service

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"troupe/backend/delivery"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Runs starts runs, and gives their records.
type Runs struct{ *core }

func (c *core) findRun(id string) (*store.Run, error) {
	run, err := c.db.Run(id)
	if err != nil {
		return nil, notFound(err, "There is no run %s.", id)
	}
	return run, nil
}

// List gives runs, newest first.
func (r *Runs) List(query RunQuery) ([]RunSummary, error) {
	runs, err := r.db.Runs(store.RunFilter(query))
	if err != nil {
		return nil, err
	}
	return r.summaries(runs...)
}

func (c *core) summaries(runs ...store.Run) ([]RunSummary, error) {
	totals, err := c.db.RunTotals(runs...)
	return listOf(runs, func(run store.Run) RunSummary {
		total := totals[run.Number]
		summary := RunSummary{
			ID: run.ID, Title: run.Title, Workflow: run.Workflow, WorkflowID: run.WorkflowID, Status: run.Status, Trigger: run.Trigger, ContinuedAs: run.ContinuedAs,
			StartedAt: run.StartedAt, Usage: total.Usage, CostUSD: total.CostUSD(), Error: run.Failure, FailedStep: run.Culprit, Undeletable: c.undeletable(&run),
		}
		if run.ByHand() && run.Trigger != "manual" {
			summary.Trigger, summary.Via = "manual", run.Trigger
		}
		if run.ResumedFrom != "" {
			summary.ResumedFrom = &run.ResumedFrom
		}
		if run.EndedAt != nil {
			summary.EndedAt = *run.EndedAt
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if unsaved := c.unsaved[run.ID]; unsaved != nil {
			summary.Error = workflow.FailureOf(unsaved)
		}
		return summary
	}), err
}

func isLive(run *store.Run) bool {
	return run.Status == workflow.Running || run.Status == workflow.Waiting
}

func (c *core) undeletable(run *store.Run) string {
	switch run.Status {
	case workflow.Running:
		return "It is still running. Stop it first."
	case workflow.Waiting:
		return "It is waiting for your answer. Answer or stop it first."
	default:
	}
	for id := run.ContinuedAs; id != ""; {
		next, err := c.db.Run(id)
		if err == nil && isLive(next) {
			return "A run that is still going reuses its work."
		}
		id = cmp.Or(next, &store.Run{}).ContinuedAs
	}
	if c.db.IsOfChatTeam(run) {
		return "A conversation's team remembers its work. Delete the conversation first."
	}
	if c.holdsUnsavedWork(run) {
		return "Its worktree holds work that is in no commit. Keep or discard that first."
	}
	return ""
}

// Get gives what a run was given and what came of it.
func (r *Runs) Get(id string) (RunDetail, error) {
	run, err := r.findRun(id)
	if err != nil {
		return RunDetail{}, err
	}
	return r.detail(run)
}

// WithoutValues is Get without the inputs and the output, which may be huge.
func (r *Runs) WithoutValues(id string) (RunDetail, error) {
	run, err := r.findRun(id)
	if err != nil {
		return RunDetail{}, err
	}
	return r.detailWith(run, nil, nil)
}

func (c *core) detail(run *store.Run) (RunDetail, error) {
	inputs, inputsErr := c.db.Inputs(run)
	output, outputErr := c.db.Output(run)
	detail, err := c.detailWith(run, inputs, output)
	return detail, errors.Join(err, inputsErr, outputErr)
}

func (c *core) detailWith(run *store.Run, inputs, output workflow.Value) (RunDetail, error) {
	summaries, summariesErr := c.summaries(*run)
	roles, rolesErr := c.db.RoleTotals(run)
	files, filesErr := c.filesOf(run)
	return RunDetail{summaries[0], inputs, output, run.Workspace, files, listOf(roles, func(total store.Total) RoleUsage {
		return RoleUsage{total.Role, total.Model, total.Usage, total.CostUSD()}
	})}, errors.Join(summariesErr, rolesErr, filesErr)
}

func (c *core) filesOf(run *store.Run) ([]string, error) {
	files := []string{}
	if _, err := os.Stat(filepath.Dir(c.db.SavedFile(run, "any"))); err != nil {
		return files, nil //nolint:nilerr // Most runs save none, and this spares them the query.
	}
	outputs, err := c.db.StepsOf(run, workflow.Succeeded, "output")
	slices.SortStableFunc(outputs, func(a, b store.Step) int { return a.EndedAt.Compare(b.EndedAt) })
	for _, step := range outputs {
		if step.File != "" {
			files = append(files, c.db.SavedFile(run, step.File))
		}
	}
	account := c.db.SavedFile(run, delivery.AccountFile)
	if _, missing := os.Stat(account); missing == nil && !slices.Contains(files, account) {
		files = append(files, account)
	}
	return files, err
}

// Snapshot is the workflow, with its roles, as the run had it.
func (r *Runs) Snapshot(id string) (*workflow.Snapshot, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	snapshot, err := r.db.Snapshot(run)
	if err == nil {
		snapshot.ShowGiven()
	}
	return snapshot, err
}

// File gives one of the files that a run saved.
func (r *Runs) File(id, path string) (Exported, error) {
	run, err := r.findRun(id)
	if err != nil {
		return Exported{}, err
	}
	content, err := os.ReadFile(r.db.SavedFile(run, path))
	if err != nil || path != r.db.SavedFile(run, path) {
		return Exported{}, refuse(NotFound, "This run has no file at %s.", path)
	}
	return Exported{filepath.Base(path), string(content)}, nil
}

// Delete removes a run that has ended, and gives its space back.
func (r *Runs) Delete(id string) error {
	if err := r.deleteRun(id); err != nil {
		return err
	}
	return r.db.GiveSpaceBack()
}

func (c *core) deleteRun(id string) error {
	run, owned, err := c.ownIdle(id)
	if err != nil {
		return err
	}
	if reason := c.undeletable(run); reason != "" {
		owned.Release(false)
		return refuse(Conflict, "The run cannot be deleted. %s", reason)
	}
	if err := c.leaveBranch(run); err != nil {
		owned.Release(false)
		return err
	}
	defer owned.Release(true)
	last, err := c.db.DeleteRun(run)
	if last {
		c.sandbox.Forget(run.Workspace)
	}
	return err
}

// ownIdle takes a run that nothing works on. It waits a little, since merely looking at a run holds its lock.
func (c *core) ownIdle(id string) (*store.Run, *store.Ownership, error) {
	for deadline := time.Now().Add(2 * time.Second); ; {
		run, err := c.findRun(id)
		if err != nil {
			return nil, nil, err
		}
		owned, err := c.db.Own(run)
		if err == nil {
			if run, err = c.findRun(id); err != nil {
				owned.Release(false)
			}
			return run, owned, err
		} else if !errors.Is(err, store.ErrOwned) {
			return nil, nil, err
		}
		if run.Status == workflow.Running || time.Now().After(deadline) || !c.pause(lockPeriod) {
			return nil, nil, refuse(Conflict, "The run %s is still running. Stop it first.", id)
		}
	}
}
