package nodes

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"

	"troupe/backend/gate"
	"troupe/backend/tools"
	"troupe/backend/workspace"
)

// Branch is the branch of a run that has one of its own.
type Branch struct {
	*workspace.Branch
	// Approved and Approve keep a person's yes to a setup command, for the repository.
	Approved func(setup string) (bool, error)
	Approve  func(setup string) error

	main *workspace.Worktree
	// places holds a *place by its name, and names that name by the path of each step in it.
	places, names sync.Map
}

// enterBranch makes the branch's main worktree the run's workspace.
func (r *Run) enterBranch(ctx context.Context) (err error) {
	if r.Branch == nil {
		return nil
	}
	if r.Branch.main, err = r.Branch.Main(ctx); err != nil {
		return cannot("make the run's worktree", err)
	}
	r.Tools.Workspace = r.Branch.main.Folder
	_, err = r.prepare(ctx, r.Branch.main, r.Branch.main.Unprepared())
	return err
}

// place is a worktree that one step has to itself, or a team and its tasks.
type place struct {
	*workspace.Worktree
	hold *Hold
	// turn is held while it is made ready.
	turn sync.Mutex
}

// isolation is a step in a place. For the step that the place was made for, it is the gate.Merger.
type isolation struct {
	*place
	step *work
	// before and after name the run's workspace around the landing, once there has been one.
	before, after string
}

// isolate moves the step into its own worktree: the one that it was cut off in, or a new one. Leave is told whether the step has succeeded.
func (w *work) isolate(ctx context.Context, state *agentState) (leave func(succeeded bool), err error) {
	if state.Worktree == "" {
		// What an earlier try did to protected files is in another worktree.
		state.Worktree, state.Touched = strings.ToLower(rand.Text()[:8]), nil
	}
	name := state.Worktree
	if err := w.enterWorktree(ctx, name); err != nil {
		return nil, err
	}
	return func(succeeded bool) {
		if succeeded {
			w.run.Branch.places.Delete(name)
			_ = w.own.Close(context.WithoutCancel(ctx)) // The run tidies up again when it ends.
		}
	}, cannot("record the worktree", w.own.Label(cmp.Or(w.Title, w.Path)))
}

func (w *work) enterWorktree(ctx context.Context, name string) error {
	branch := w.run.Branch
	branch.names.Store(w.Path, name)
	known, _ := branch.places.LoadOrStore(name, &place{hold: NewHold("")})
	at := known.(*place)
	at.turn.Lock()
	defer at.turn.Unlock()
	if at.Worktree == nil {
		tree, err := branch.Worktree(ctx, name)
		if err != nil {
			return cannot("make a worktree", err)
		}
		if w.OffTheClock(func() { _, err = w.run.prepare(ctx, tree, tree.Unprepared()) }); err != nil {
			return err
		}
		at.Worktree = tree
	}
	w.own = &isolation{place: at, step: w}
	return nil
}

// claimWorkspace readies the place where an agent works. Release is told whether the step has succeeded.
func (w *work) claimWorkspace(ctx context.Context, state *agentState) (release func(succeeded bool), err error) {
	if w.job().Isolation != "" {
		return w.isolate(ctx, state)
	}
	if err := w.joinWorktree(ctx, state); err != nil {
		return nil, err
	}
	if !writes(w.Document, w.Node) {
		return func(bool) {}, nil
	}
	give, err := w.holdWorkspace(ctx, w.job().gated())
	if err != nil || w.run.Branch == nil || w.own != nil || !w.job().gated() {
		return func(bool) { give() }, err
	}
	thaw, err := w.run.Branch.Freeze(ctx)
	if err != nil {
		give()
		return nil, cannot("record the run's branch", err)
	}
	return func(bool) {
		thaw()
		give()
	}, nil
}

func (w *work) tools() tools.Env {
	env := w.run.Tools
	if w.own != nil {
		env.Workspace = w.own.Folder
	}
	return env
}

func (w *work) history() *workspace.Workspace {
	if w.own != nil {
		return w.own.History
	}
	return w.run.History
}

func (w *work) hold() *Hold {
	if w.own != nil {
		return w.own.hold
	}
	return w.run.Hold
}

// asideFromWork keeps the files that checks add out of the run's commit, unless they could be another writer's.
func (w *work) asideFromWork(ctx context.Context) (done func(), err error) {
	var end func() error
	leave := func() {}
	if w.run.Branch == nil {
		return leave, nil
	}
	tree := w.run.Branch.main
	if w.own != nil {
		tree = w.own.Worktree
	}
	if w.job().Isolation != "" || w.Node.Kind == "agent" && writes(w.Document, w.Node) || w.leasePath() == w.Path {
		end, err = tree.Aside(ctx, false)
	} else {
		mixed, entered := w.enter(ctx)
		if entered {
			leave = func() { w.exit(mixed) }
		}
		end, err = tree.AsideIf(ctx, func() bool { return !mixed.Load() })
	}
	if err != nil {
		leave()
		return nil, cannot("record the worktree", err)
	}
	return func() {
		_ = end() // At worst, a failure leaves those files in the diff that the person reads.
		leave()
	}, nil
}

func (i *isolation) Lock(ctx context.Context) (shared gate.Workspace, unlock func(), err error) {
	i.step.OffTheClock(func() { unlock, err = i.step.run.Hold.Take(ctx, true) })
	return i.step.run.History, unlock, err
}

func (i *isolation) Land(ctx context.Context) error {
	run := i.step.run
	before := run.leave(ctx)
	defer run.change(ctx)()
	if err := i.Worktree.Land(ctx); err != nil {
		return err
	}
	i.before, i.after = before, run.leave(ctx)
	return nil
}

// record gives the step's changes: what it added to the run's branch or, short of that, what is in its worktree.
func (i *isolation) record(ctx context.Context) {
	detail := &i.step.Detail
	if detail.Before == "" {
		return
	}
	if i.before != i.after {
		detail.Before, detail.After, detail.Mixed = i.before, i.after, false
		return
	}
	ctx, cancel := lastLookAfter(ctx)
	defer cancel()
	detail.After, _ = i.History.Snapshot(ctx) // Without it the step only shows no diff.
}
