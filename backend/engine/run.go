package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"troupe/backend/workflow"
)

// ErrCancelled, as the cause of a run's context, stops it for good. A *workflow.Failure fails it,
// and any other cause leaves it interrupted.
var ErrCancelled = errors.New("the run was stopped")

const defaultReworks = 3

// Job is a run to start, or to carry on from its History.
type Job struct {
	Snapshot *workflow.Snapshot
	Inputs   workflow.Value
	// Trigger is the id of the node that fired. Empty means a run by hand.
	Trigger string
	Limits  workflow.Limits
	// Worked is the working time that the run has used so far.
	Worked  time.Duration
	History History

	// Earlier holds the steps of the runs that this one continues, by path, the latest run first.
	// The step at From, and all that follows it, runs again whatever they hold.
	Earlier map[string][]*Earlier
	From    string

	Kinds   Kinds
	Journal Journal
	// Answered holds the answers already given, and Replies brings later ones.
	Answered []Reply
	Replies  <-chan Reply
	// Wakes brings the paths of steps that have news for their kind while their children work.
	Wakes <-chan string
}

// Result is where a run stands when nothing in it can go on.
type Result struct {
	Status  workflow.Status
	Output  workflow.Value
	Failure *workflow.Failure
	// Culprit is the path of the step that Failure comes from.
	Culprit string
	Worked  time.Duration
}

// run is the coordinator. One goroutine owns all its state; kinds work in goroutines of their
// own, and hand what they have to tell back through turns.
type run struct {
	Job
	turns   chan func()
	idle    chan func()
	designs map[*workflow.Node]*design
	asked   map[string]*step
	// parents holds the unsettled steps that have children, by path.
	parents map[string]*step
	clock   clock
	crowd   crowd
	// calls counts the kinds at work, and queued holds those to set to work when this turn ends.
	calls   int
	queued  []func()
	changed []*step
	changes Changes
}

// Run works until the run has ended, or only a person can move it on.
func Run(ctx context.Context, job Job) Result {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Job: job, turns: make(chan func(), 64), idle: make(chan func()), designs: map[*workflow.Node]*design{}, asked: map[string]*step{}, parents: map[string]*step{}}
	defer close(r.idle)
	r.clock = clock{limit: job.Limits.Time.Span(), used: job.Worked, expire: func() {
		stop(workflow.Fail(workflow.BudgetFailure, "The run has used its working time of %s. Raise limits.time to go on.", job.Limits.Time))
	}}
	r.clock.start()

	doc := job.Snapshot.Document
	top := &graph{run: r, ctx: ctx, doc: doc, design: r.designOf(doc, doc.Nodes), inputs: job.Inputs, reworksLeft: r.newReworks()}
	top.fired = cmp.Or(job.Trigger, top.design.manualTrigger)
	top.start()
	for _, reply := range job.Answered {
		r.answer(reply)
	}
	for r.endTurn(); r.calls > 0; r.endTurn() {
		select {
		case turn := <-r.turns:
			turn()
		case <-r.crowd.stalled:
			if r.crowd.stalled = nil; len(r.turns) == 0 {
				r.crowd.grown += moreRoom
			}
		case path := <-r.Wakes:
			if s := r.parents[path]; s != nil {
				s.children.woken = true
				s.children.advance()
			}
		case reply, open := <-r.Replies:
			if open {
				r.answer(reply)
			} else {
				r.Replies = nil
			}
		}
	}
	r.clock.stop()
	return r.conclude(top)
}

func (r *run) conclude(top *graph) Result {
	result := Result{Status: workflow.Waiting, Worked: r.clock.worked()}
	switch end := endOf(top.ctx); {
	case end.status.Settled(), end.status == workflow.Interrupted && top.open > 0:
		top.abort(end)
		r.endTurn()
		result.Status, result.Failure = end.status, end.failure
		if end.failure == top.failure {
			result.Culprit = top.culprit
		}
	case top.open > 0:
	case top.failure != nil:
		result.Status, result.Failure, result.Culprit = workflow.Failed, top.failure, top.culprit
	default:
		result.Status, result.Output = workflow.Succeeded, top.result()
	}
	return result
}

// ending is what becomes of work whose context has ended. It has no status while the context lives.
type ending struct {
	status  workflow.Status
	failure *workflow.Failure
}

func endOf(ctx context.Context) ending {
	cause := context.Cause(ctx)
	switch failure, failed := errors.AsType[*workflow.Failure](cause); {
	case cause == nil:
		return ending{}
	case failed:
		return ending{workflow.Failed, failure}
	case errors.Is(cause, ErrCancelled):
		return ending{status: workflow.Cancelled}
	}
	return ending{status: workflow.Interrupted}
}

// endTurn persists, then acts.
func (r *run) endTurn() {
	r.crowd.admit()
	r.changes.Steps = slices.Grow(r.changes.Steps, len(r.changed))
	for _, s := range r.changed {
		s.changed = false
		s.Worked = s.clock.worked()
		r.changes.Steps = append(r.changes.Steps, s.Record)
	}
	if len(r.changes.Steps)+len(r.changes.Added)+len(r.changes.Children)+len(r.changes.Closed) > 0 {
		r.Journal.Write(r.changes)
	}
	for _, call := range r.queued {
		select {
		case r.idle <- call:
		default:
			go r.serve(call)
		}
	}
	clear(r.changed)
	clear(r.queued)
	r.changed, r.queued, r.changes = r.changed[:0], r.queued[:0], Changes{}
}

// serve stays for further calls until the run ends, since a new goroutine would have to grow its stack again.
func (r *run) serve(first func()) {
	first()
	for call := range r.idle {
		call()
	}
}

// inTurn runs a change on the coordinator, from a kind's goroutine, and returns once it is written.
func (r *run) inTurn(change func()) {
	written := make(chan struct{})
	r.turns <- func() {
		change()
		r.queued = append(r.queued, func() { close(written) })
	}
	<-written
}

func (r *run) answer(reply Reply) {
	switch s := r.asked[reply.ID]; {
	case s == nil:
		// Left unread, it would keep the run from ever being put aside.
		r.changes.Closed = append(r.changes.Closed, reply.ID)
	case s.ctx.Err() == nil:
		s.withdraw()
		s.Reply = &reply.Answer
		if s.touch(); !s.calling {
			s.call(false)
		}
	}
}

func (r *run) newReworks() *int {
	if r.Limits.Rework != nil {
		return new(*r.Limits.Rework)
	}
	return new(defaultReworks)
}
