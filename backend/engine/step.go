package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
	"time"

	"troupe/backend/workflow"
)

// step is one node's life in one graph.
type step struct {
	Record
	graph *graph
	index int
	node  *workflow.Node
	// cause names the failed node behind a blocked step.
	cause string

	ctx   context.Context
	stop  context.CancelCauseFunc
	clock clock
	// calls counts the kinds at work for this step and beneath it. calling is set while its own is.
	calls   int
	calling bool
	changed bool
	onIdle  func()

	input   workflow.Value
	sources []workflow.Member
	// lineage digests the outputs of all its ancestors.
	lineage  digest
	earlier  *Earlier
	children *children
}

func (g *graph) newStep(index int, ruled ruling) *step {
	node := g.design.Nodes[index]
	s := &step{graph: g, index: index, node: node, cause: ruled.cause, lineage: g.lineage}
	s.Path, s.Kind, s.Why = PathOf(g.path, node.ID), node.Kind, ruled.why
	for _, edge := range g.design.Needs[index] {
		s.lineage = s.lineage.and(g.remains[edge.From].legacy[:])
	}
	g.steps[index] = s
	return s
}

func (s *step) begin() {
	s.StartedAt = time.Now()
	s.Fingerprint = s.lineage.and(s.graph.design.definitions[s.index][:]).String()
	s.prepare()
	if s.earlier != nil {
		s.Stamp, s.Reworks, s.Untouched = s.earlier.Stamp, s.earlier.Reworks, true
		*s.graph.reworksLeft -= s.Reworks
	} else if s.Path == s.graph.run.From {
		s.Stamp = mathrand.Uint64()
	}
	s.call(true)
}

// restore takes up a step where another process, or this one before it waited, left it.
func (s *step) restore(stored Record) {
	s.Record = stored
	*s.graph.reworksLeft -= s.Reworks
	if s.Status.Settled() {
		*s.graph.reworksLeft -= s.ReworksWithin
		s.announce()
		return
	}
	s.prepare()
	if s.Question != "" {
		s.graph.run.asked[s.Question] = s
	}
	if s.Children > 0 {
		s.show(workflow.Waiting)
		s.Within, s.ReworksWithin, s.children = s.WithinPast, 0, &children{step: s}
		s.children.restore(s.graph.run.History.Children[s.Path])
	} else if s.Question == "" {
		s.call(false)
	}
}

func (s *step) prepare() {
	s.ctx, s.stop = context.WithCancelCause(s.graph.ctx)
	limit := cmp.Or(s.node.Timeout.Span(), s.graph.design.traits[s.index].Timeout)
	s.clock.limit, s.clock.used = limit, s.Worked
	s.clock.expire = func() {
		s.stop(workflow.Fail(workflow.TimeoutFailure, "%s did not finish within its timeout of %s.", s.node.ID, limit))
	}
	s.gatherInput()
	for _, earlier := range s.graph.run.Earlier[s.Path] {
		if s.earlier == nil && s.Path != s.graph.run.From && earlier.Fingerprint == s.Fingerprint && !earlier.Untouched {
			s.earlier = earlier
		}
	}
}

func (s *step) gatherInput() {
	g := s.graph
	needs := g.design.Needs[s.index]
	if len(needs) == 0 {
		s.input = g.startValue()
		return
	}
	for _, edge := range needs {
		if output := g.outputOver(edge); output != nil {
			s.sources = append(s.sources, workflow.Member{Key: g.design.Nodes[edge.From].ID, Value: output})
		}
	}
	s.input = g.design.Combine(needs, g.outputOver)
}

// addCalls keeps the clocks and statuses of the step, and of those around it, in line with the work under way.
func (s *step) addCalls(n int) {
	s.calls += n
	switch {
	case n > 0 && s.calls == n:
		s.clock.start()
		s.show(workflow.Running)
	case s.calls == 0:
		s.clock.stop()
		if release := s.onIdle; release != nil {
			s.onIdle = nil
			release()
		}
		if end := endOf(s.ctx); end.status != "" && !s.Status.Settled() {
			s.abort(end)
		} else {
			s.show(workflow.Waiting)
		}
	}
	s.graph.addCalls(n)
}

func (s *step) show(status workflow.Status) {
	if !s.Status.Settled() {
		s.Status = status
		s.touch()
	}
}

func (s *step) touch() {
	if !s.changed {
		s.changed = true
		s.graph.run.changed = append(s.graph.run.changed, s)
	}
}

// ask puts a question to a person, unless the earlier run was cut off with their answer to that very question in hand.
func (s *step) ask(question *workflow.Question) {
	run, first := s.graph.run, s.Asking == ""
	s.Asking = digest{}.and(workflow.ValueOf(question)).String()
	if first && s.earlier != nil && s.earlier.Reply != nil && s.earlier.Asking == s.Asking {
		s.Reply = s.earlier.Reply
		return
	}
	s.Question = strings.ToLower(rand.Text()[:10])
	run.asked[s.Question] = s
	run.changes.Asked = append(run.changes.Asked, Asked{*question, s.Question, s.Path, cmp.Or(s.Title, s.node.ID)})
}

func (s *step) withdraw() {
	if run := s.graph.run; s.Question != "" {
		delete(run.asked, s.Question)
		run.changes.Closed = append(run.changes.Closed, s.Question)
		s.Question = ""
	}
}

// abort ends a step whose context has ended. An interruption leaves its questions open, to be answered later.
func (s *step) abort(end ending) {
	if s.Error != nil {
		end = ending{workflow.Failed, s.Error}
	}
	if s.children != nil {
		s.children.abort(end)
	}
	if end.status != workflow.Interrupted {
		s.withdraw()
		s.settle(end.status, end.failure)
	} else if s.Question == "" {
		s.show(end.status)
	}
}

func (s *step) settle(status workflow.Status, failure *workflow.Failure) {
	s.Status, s.Error, s.Phase = status, failure, ""
	delete(s.graph.run.parents, s.Path)
	if !s.StartedAt.IsZero() {
		s.EndedAt = time.Now()
		// What children write shows in Within. A stamp of the step's own would keep them all from being reused.
		if s.graph.design.traits[s.index].Writes && !s.Reused && s.children == nil {
			s.Stamp = mathrand.Uint64()
		}
		s.stop(nil)
	}
	if failure != nil {
		s.Culprit = cmp.Or(s.Culprit, s.Path)
	}
	s.touch()
	s.announce()
}

func (s *step) announce() {
	s.graph.retire(s, s.lineage.and(fmt.Appendf(nil, "%s.%s.%d", s.Status, s.Port, s.Stamp^s.Within), s.Output))
	s.graph.settled(s)
}

// tolerated is false for a spent budget even with onError: the run would succeed with its work undone.
func (s *step) tolerated() bool {
	return s.node.OnError == "continue" && s.Error.Kind != workflow.BudgetFailure
}
