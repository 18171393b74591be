package service

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/scheduler"
	"troupe/backend/store"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// The owner of a run looks this often for a cancel or an answer from another process.
const signalPeriod = 100 * time.Millisecond

// activeRun is a run that this process owns and works on.
type activeRun struct {
	run   *store.Run
	order *store.Order
	nodes *nodes.Run
	owned *store.Ownership
	// fresh is set while the run has no history to read.
	fresh bool

	journal *store.Journal
	live    *live
	// daily is its schedule's budget, if it has one. The core's mutex guards it.
	daily *scheduler.Daily
	ctx   context.Context
	stop  context.CancelCauseFunc
	// nudge says that this process has just left a signal.
	nudge chan struct{}
	done  chan struct{}
}

// record joins what the store has for a run's steps.
type record struct {
	*store.Journal
	db *store.Store
}

func (r record) State(name string) ([]workflow.Member, error) { return r.db.State(name) }

func (r record) LockState(ctx context.Context, name string) (func(), error) {
	return r.db.LockState(ctx, name)
}

func (r record) Remember(name, key string, value workflow.Value) error {
	return r.db.Remember(name, key, value)
}

func (c *core) activeRun(id string) *activeRun {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.active[id]
}

// nudge has a run of this process look at once for the signal or the mail that has just been left.
func (c *core) nudge(id string) {
	if active := c.activeRun(id); active != nil {
		select {
		case active.nudge <- struct{}{}:
		default:
		}
	}
}

func (c *core) activeRuns() []*activeRun {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Values(c.active))
}

// launch works on a run until it ends or waits, and then gives it up.
func (c *core) launch(a *activeRun) {
	a.ctx, a.stop = context.WithCancelCause(c.life)
	a.journal = c.db.Journal(a.run, func(failure *workflow.Failure) { a.stop(failure) })
	a.live, a.nudge, a.done = newLive(), make(chan struct{}, 1), make(chan struct{})
	c.mutex.Lock()
	c.active[a.run.ID] = a
	c.mutex.Unlock()
	leave := func(ended bool, unsaved error) {
		a.stop(nil)
		c.mutex.Lock()
		delete(c.active, a.run.ID)
		if delete(c.unsaved, a.run.ID); unsaved != nil {
			c.unsaved[a.run.ID] = store.WriteFailure(c.home, unsaved)
		}
		a.owned.Release(ended)
		c.mutex.Unlock()
		close(a.done)
	}
	if !c.inBackground(func() {
		leave(c.drive(a))
		c.alertAbout(a.run)
		// A rule that cannot be applied now is tried again after the next run.
		_ = c.prune()
	}) {
		leave(false, nil)
	}
}

// drive runs the engine again for as long as a signal comes in just as the run is to be parked.
func (c *core) drive(a *activeRun) (ended bool, err error) {
	for {
		result, err := c.pass(a)
		if failure := a.journal.Sync(); failure != nil {
			err = failure
		}
		if err != nil && a.ctx.Err() != nil && errors.Is(err, a.ctx.Err()) {
			result.Status = workflow.Interrupted
			if errors.Is(context.Cause(a.ctx), engine.ErrCancelled) {
				result.Status = workflow.Cancelled
			}
		} else if err != nil {
			result = engine.Result{Status: workflow.Failed, Failure: workflow.FailureOf(err), Worked: result.Worked}
		}
		if concluded, err := c.db.Conclude(a.run, result); concluded || err != nil {
			return err == nil && result.Status.Settled(), err
		}
		a.run.Worked, a.fresh = result.Worked, false
	}
}

func (c *core) pass(a *activeRun) (result engine.Result, err error) {
	idle := engine.Result{Worked: a.run.Worked}
	job, spent, err := c.jobFor(a.run, a.order, a.nodes, a.fresh)
	if err != nil {
		return idle, err
	}
	if !a.fresh {
		signals, err := c.db.Signals(a.run)
		if job.Answered = signals.Replies; err != nil {
			return idle, err
		} else if signals.Cancel {
			a.stop(engine.ErrCancelled)
		}
	}
	replies, wakes := make(chan engine.Reply), make(chan string)
	listening, stopListening := context.WithCancel(a.ctx)
	defer stopListening()
	a.nodes.Wake = func(path string) {
		select {
		case wakes <- path:
		case <-listening.Done():
		}
	}
	go c.listen(listening, a, replies, a.nodes.Wake)

	if err := c.place(a.nodes, a.run, a.order); err != nil {
		return idle, err
	}
	leaveBranch, err := c.takeBranch(a)
	if err != nil {
		return idle, err
	}
	defer func() { leaveBranch(result.Status) }()
	a.nodes.Record, a.nodes.Watch = c.recordOf(a.run, a.journal), a.live.add
	if a.nodes.Budget, err = c.budgetOf(a, engine.NewBudget(a.order.Limits, spent)); err != nil {
		return idle, err
	}
	if a.ctx.Err() == nil {
		if err := a.nodes.Begin(a.ctx); err != nil {
			return idle, err
		}
	}
	job.Kinds, job.Journal, job.Replies, job.Wakes = a.nodes, a.journal, replies, wakes
	return engine.Run(a.ctx, job), nil
}

// place gives a run's steps their folders, and what is known of the workspace.
func (c *core) place(steps *nodes.Run, run *store.Run, order *store.Order) error {
	steps.ID, steps.History, steps.Hold = run.ID, c.historyOf(run), c.holdOf(run)
	steps.Tools.Workspace, steps.Tools.Consented = run.Workspace, order.Consented
	steps.Tools.OutputDir = filepath.Join(c.db.RunFolder(run.ID), "output")
	if order.Notes != nil && steps.Notes.Run == "" {
		if err := json.Unmarshal(order.Notes, &steps.Notes); err != nil {
			return err
		}
	}
	if c.db.IsWorkFolder(run.Workspace) {
		return os.MkdirAll(run.Workspace, 0o700)
	}
	return nil
}

func (c *core) historyOf(run *store.Run) *workspace.Workspace {
	return workspace.Open(run.Workspace, c.db.HistoryFolder(run.Workspace), c.sandbox)
}

func (c *core) holdOf(run *store.Run) *nodes.Hold {
	file := c.db.HoldFile(run.Workspace)
	// Only the runs that continue one share its own folder, and the file's lock is enough for those.
	if c.db.IsWorkFolder(run.Workspace) {
		return nodes.NewHold(file)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.holds[file] == nil {
		c.holds[file] = nodes.NewHold(file)
	}
	return c.holds[file]
}

// listen hands the run the cancel, the answers and the mail that anyone leaves for it. The engine ignores an answer that it has had.
func (c *core) listen(ctx context.Context, a *activeRun, replies chan<- engine.Reply, wake func(path string)) {
	announced := map[string]string{}
	ticker := time.NewTicker(signalPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-a.nudge:
		}
		c.relay(a)
		signals, _ := c.db.Signals(a.run) // The next look tries again.
		if signals.Cancel {
			a.stop(engine.ErrCancelled)
		}
		for id, path := range signals.Mail {
			if announced[id] == "" {
				announced[id] = path
				wake(path)
			}
		}
		for _, reply := range signals.Replies {
			select {
			case replies <- reply:
			case <-ctx.Done():
			}
		}
	}
}
