// Package engine runs a graph: readiness, joins, child graphs, reuse, waiting and budgets.
// It knows no kind of node by name.
package engine

import (
	"context"
	"sync"
	"time"

	"troupe/backend/workflow"
)

// Kinds does the work of nodes.
type Kinds interface {
	// Run is called when a step starts, when it is answered, and as its children settle.
	// Calls for one step never overlap.
	Run(ctx context.Context, step *Step) Outcome
	Traits(doc *workflow.Document, node *workflow.Node) Traits
}

// Traits is what the engine must know about a node before it runs.
type Traits struct {
	// Timeout holds when the node sets none.
	Timeout time.Duration
	// Writes means that running it may change what later steps find in the workspace.
	Writes bool
	// Identity is whatever, outside the node itself, decides its result.
	Identity string
}

// Step is what a kind is given.
type Step struct {
	Path     string
	Node     *workflow.Node
	Document *workflow.Document
	Input    workflow.Value
	// Sources are the outputs of the live dependencies, by node id.
	Sources []workflow.Member
	Scope   Scope

	// Title, State and Detail are the kind's to change. They are kept with each Save and Outcome.
	Title  string
	State  workflow.Value
	Detail workflow.Detail

	// Fresh is set on the step's first call.
	Fresh bool
	// Interrupted is set when an earlier call was cut off, so that its outcome is unknown.
	Interrupted bool
	Answer      *workflow.Answer
	// Earlier is this same step, unchanged, in the run that this one continues.
	Earlier *Earlier

	// Settled lists the children that have ended since the last call.
	Settled []Ended
	// Children counts those given so far.
	Children int
	// Results is set on a last call, when the kind has heard of every end and no child is left to start.
	// It holds each child's result, or nil where there is none.
	Results []workflow.Value

	step    *step
	waiting sync.Mutex
	waits   int
}

// Outcome is one of: an Output (and a Port), an Err, or neither, which waits for children.
type Outcome struct {
	Output workflow.Value
	Port   string
	// Err makes the step wait if it is a *workflow.Question, and otherwise fails it. A step with children is
	// still called as they end while its question is open: it gives the question again, with any new Children.
	Err error
	// Reused marks an Output that was taken over from Earlier.
	// Anew marks one that was not, though all its children were.
	Reused, Anew bool

	// Children are added to the step's own.
	Children []Child
	// Concurrency, once set, is how many children may be under way together.
	Concurrency int
	// Halt starts no further child. Those under way finish: give no Output before they have.
	// An Err cuts them off.
	Halt bool
	// Forget drops the results of the children in Settled, which Results will then lack.
	Forget bool
	// Again has the kind called once more as soon as the children have started.
	Again bool
}

// Child is a graph that a step wants run.
type Child struct {
	// Suffix extends the step's path to the graph's: "[2]".
	Suffix string `json:"suffix,omitempty"`
	// Workflow names a called workflow, whose inputs are Item, and Document holds a graph that the kind
	// has made, which sees only what Item tells it of its siblings. With neither, the graph is the node's body.
	Document *workflow.Document `json:"document,omitempty"`
	Workflow string             `json:"workflow,omitempty"`
	Item     workflow.Value     `json:"-"`
	// A child waits for those whose Key its After lists, and never overlaps one that shares a lock.
	// The kind sees to it that keys are unique and known, and make no cycle.
	Key   string   `json:"key,omitempty"`
	After []string `json:"after,omitempty"`
	Locks []string `json:"locks,omitempty"`
}

// Ended is how a child came out. One that was superseded has neither Result nor Failure.
type Ended struct {
	Index   int
	Item    workflow.Value
	Result  workflow.Value
	Failure *workflow.Failure
	// Culprit is the path of the step that Failure comes from.
	Culprit string
	// Stamp differs from the earlier run's if a step in it has written anew, or was told to run again.
	Stamp uint64
}

// Save records the step's Title, State and Detail. With durable, it returns once they,
// and all that the run did before, are on disk: call it before acting on the world.
func (s *Step) Save(durable bool) error {
	run := s.step.graph.run
	run.inTurn(func() {
		s.step.keep(s)
		s.step.acted(s)
	})
	if durable {
		return run.Journal.Sync()
	}
	return nil
}

// TakeRework uses up one of the reworks that this run, or this round of a loop, is allowed.
func (s *Step) TakeRework() (granted bool) {
	s.step.graph.run.inTurn(func() {
		left := s.step.graph.reworksLeft
		if granted = *left > 0; granted {
			*left--
			s.step.Reworks++
			s.step.touch()
		}
	})
	return granted
}

// Supersede cancels a child. One under way is reported as ended once its work has stopped.
func (s *Step) Supersede(child int) {
	s.step.graph.run.inTurn(func() {
		if found := s.step.children.all[child]; found != nil {
			found.supersede()
		}
	})
}

// WhenIdle calls release, which must not block, once nothing is at work in or beneath the step at a path: this one, or one around it.
func (s *Step) WhenIdle(path string, release func()) {
	s.step.graph.run.inTurn(func() {
		at := s.step
		for at.Path != path {
			at = at.graph.parent.owner.step
		}
		at.onIdle = release
	})
}

// OffTheClock waits for something that is not the step's own work, without using up its timeout.
func (s *Step) OffTheClock(wait func()) {
	s.pause(1)
	defer s.pause(-1)
	wait()
}

// pause counts the waits, since the tool calls of one turn wait side by side.
func (s *Step) pause(waits int) {
	s.waiting.Lock()
	defer s.waiting.Unlock()
	if s.waits == 0 {
		s.step.clock.stop()
	}
	if s.waits += waits; s.waits == 0 {
		s.step.clock.start()
	}
}
