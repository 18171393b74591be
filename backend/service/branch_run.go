package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/wholefile"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// setupShelf holds the setup commands that a person has approved, by a digest of each with its repository.
const setupShelf store.Shelf[string] = "setups"

func isolated(snapshot *workflow.Snapshot) bool { return snapshot.Document.Isolation != "" }

// branchNote is the file that names a run's branch. Lists ask about every run, and most have none.
func (c *core) branchNote(run string) string { return filepath.Join(c.db.RunFolder(run), "branch") }

func (c *core) branchFolder(name string) string { return filepath.Join(c.home, "branches", name) }

// branchOf is nil for a run that has none, or whose branch is not in this data folder.
func (c *core) branchOf(run *store.Run) (*workspace.Branch, error) {
	name, err := os.ReadFile(c.branchNote(run.ID))
	var branch *workspace.Branch
	if err == nil {
		branch, err = workspace.OpenBranch(c.branchFolder(filepath.Base(string(name))), c.historyOf(run))
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil //nolint:nilnil // Having none is the usual case.
	}
	return branch, err
}

func (c *core) findBranch(runID string) (*store.Run, *workspace.Branch, error) {
	run, err := c.findRun(runID)
	if err != nil {
		return nil, nil, err
	}
	branch, err := c.branchOf(run)
	if branch == nil && err == nil {
		err = refuse(NotFound, "The run %s has no branch of its own.", runID)
	}
	return run, branch, err
}

func (c *core) liveRunOn(branch *workspace.Branch) *store.Run {
	for _, id := range branch.State().Runs {
		if run, err := c.db.Run(id); err == nil && isLive(run) {
			return run
		}
	}
	return nil
}

// inheritedBranch is that of the run, or of one that it continues. It is nil if none of them got as far as cutting one.
func (c *core) inheritedBranch(run *store.Run) (*workspace.Branch, error) {
	line, err := c.lineOf(run.ResumedFrom)
	for _, each := range append([]store.Run{*run}, line...) {
		if _, missing := os.Stat(c.branchNote(each.ID)); missing == nil && each.ID != "" {
			branch, err := c.branchOf(&each)
			if err == nil && (branch == nil || branch.State().Outcome == workspace.Discarded) {
				return nil, refuse(Conflict, "The work of the run %s has been discarded, or is not in this data folder. Start a new run.", each.ID)
			}
			return branch, err
		}
	}
	return nil, err
}

// checkBranch refuses a run whose branch cannot be cut, or taken up again.
func (c *core) checkBranch(run *store.Run, snapshot *workflow.Snapshot) error {
	branch, err := c.inheritedBranch(run)
	switch {
	case err != nil:
		return err
	case branch != nil && !isolated(snapshot):
		return refuse(Invalid, "The work so far is on the run's own branch, so the workflow must keep isolation: worktree to continue it.")
	case branch != nil:
		if live := c.liveRunOn(branch); live != nil && live.ID != run.ResumedFrom {
			return refuse(Conflict, "The run %s is still working on this branch. Let it end, or stop it first.", live.ID)
		}
		return nil
	case !isolated(snapshot):
		for _, called := range snapshot.Called {
			if called.Isolation != "" {
				return refuse(Invalid, "%s works on the run's own branch, so %s needs isolation: worktree too.", called.Name, run.Workflow)
			}
		}
		return nil
	case run.ResumedFrom != "":
		if had, err := c.snapshotOfRun(run.ResumedFrom); err != nil {
			return err
		} else if !isolated(had) {
			return refuse(Invalid, "The work so far is in the workspace itself, so it cannot be continued with isolation: worktree. Start a new run.")
		}
	case run.Workspace == "":
		return badField("workspace", "%s works on a git branch of its own. Choose a repository as its workspace.", run.Workflow)
	}
	offer, err := c.offerFor(run.Workspace)
	if offer != "" {
		return refuseProblems(run.Workflow+" works on a git branch of its own.", []workflow.Problem{{Field: "workspace", Message: offer, Fix: "repository"}})
	}
	return err
}

func (c *core) snapshotOfRun(id string) (*workflow.Snapshot, error) { return (&Runs{c}).Snapshot(id) }

// placeOnBranch keeps a run's steps out of the person's checkout. They get their folder when the run begins.
func (c *core) placeOnBranch(steps *nodes.Run, branch *workspace.Branch) {
	key := func(setup string) string {
		return hashOf(branch.State().Repository.Folder + "\x00" + setup)
	}
	steps.History, steps.Hold, steps.Tools.Workspace = branch.History(), nodes.NewHold(""), ""
	steps.Branch = &nodes.Branch{
		Branch:  branch,
		Approve: func(setup string) error { return setupShelf.Put(c.db, key(setup), setup) },
		Approved: func(setup string) (bool, error) {
			_, found, err := setupShelf.Get(c.db, key(setup))
			return found, err
		},
	}
}

// takeBranch gives a run the branch that it needs, if any. Its leave is told how the run came out.
func (c *core) takeBranch(a *activeRun) (leave func(workflow.Status), err error) {
	if !isolated(a.order.Snapshot) {
		return func(workflow.Status) {}, nil
	}
	branch, err := c.inheritedBranch(a.run)
	if branch == nil && err == nil {
		branch, err = workspace.CutBranch(c.life, c.branchFolder(a.run.ID), c.historyOf(a.run))
	}
	if err == nil {
		err = branch.Claim(c.life)
	}
	if err != nil {
		return nil, err
	}
	if err := errors.Join(branch.Join(a.run.ID), c.db.MarkOnBranch(a.run), wholefile.Write(c.branchNote(a.run.ID), []byte(branch.Name()))); err != nil {
		branch.Release()
		return nil, err
	}
	c.placeOnBranch(a.nodes, branch)
	return func(status workflow.Status) {
		if status.Settled() {
			_ = branch.Tidy(context.WithoutCancel(c.life)) // What is left shows with the branch, to keep or discard.
		}
		_ = c.saveAccount(a, status, branch) // Without it, the run's own report still has each failure.
		branch.Release()
	}, nil
}

// holdsUnsavedWork reports whether deleting a run would leave work in a worktree with no run to show it.
func (c *core) holdsUnsavedWork(run *store.Run) bool {
	branch, err := c.branchOf(run)
	if branch == nil || err != nil {
		return err != nil
	}
	runs := branch.State().Runs
	return len(branch.Unsaved()) > 0 && slices.Index(runs, run.ID) == len(runs)-1
}

// leaveBranch is for a run that is about to be deleted.
func (c *core) leaveBranch(run *store.Run) error {
	branch, err := c.branchOf(run)
	if branch == nil || err != nil {
		return err
	}
	if err := branch.Claim(c.life); err != nil {
		return refuse(Conflict, "The run cannot be deleted. %s", sentence(err.Error()))
	}
	defer branch.Release()
	return branch.Leave(run.ID)
}

// contentNow names the content of the folder that a run's steps work in.
func (c *core) contentNow(run *store.Run) (string, error) {
	branch, err := c.branchOf(run)
	if err != nil {
		return "", err
	} else if branch != nil {
		return branch.Content(c.life)
	}
	return c.historyOf(run).Snapshot(c.life)
}

// undoOnBranch takes a step's changes out of a run's worktree. It reports whether the run has a branch.
func (c *core) undoOnBranch(run *store.Run, step *store.Step) (onBranch bool, err error) {
	if snapshot, err := c.db.Snapshot(run); err != nil || !isolated(snapshot) {
		return err != nil, err
	}
	_, branch, err := c.findBranch(run.ID)
	if err != nil {
		return true, err
	}
	err = c.withIdleBranch(branch, func() error {
		if !branch.HasMain() {
			return errors.New("the run's worktree has been cleaned up, since its work is committed. Discard the branch, or run again from this step")
		}
		return errors.Join(branch.History().Undo(c.life, step.Before, step.After), branch.Record(c.life))
	})
	if err != nil {
		return true, err
	}
	return true, c.db.MarkUndone(run, step.Path)
}
