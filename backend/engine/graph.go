package engine

import (
	"context"

	"troupe/backend/workflow"
)

// graph is one running of a list of nodes: the top level, a loop's round or a called workflow.
type graph struct {
	run    *run
	ctx    context.Context
	stop   context.CancelCauseFunc
	doc    *workflow.Document
	design *design
	// path is empty at the top, where parent is nil too.
	path   string
	parent *child
	inputs workflow.Value
	fired  string
	// item and deps are nil outside a loop's body.
	item, deps workflow.Value
	// lineage digests, for reuse, what led to this graph.
	lineage     digest
	reworksLeft *int

	// steps holds those that have begun, until they settle and leave their remains.
	steps     []*step
	remains   []remains
	standings []standing
	// unsettled counts each node's dependencies that have yet to settle, and open the nodes themselves.
	unsettled  []int
	open       int
	rejections []int
	failure    *workflow.Failure
	culprit    string
	// Of the steps that have settled, stamps and reworks are the sums, and anyNew means that one was not reused.
	stamps  uint64
	reworks int
	anyNew  bool
}

// PathOf is the path of a node's step in the graph at that path.
func PathOf(graph, id string) string {
	if graph == "" {
		return id
	}
	return graph + "/" + id
}

func (g *graph) start() {
	size := len(g.design.Nodes)
	g.steps, g.remains, g.standings = make([]*step, size), make([]remains, size), make([]standing, size)
	g.unsettled, g.open = make([]int, size), size+1
	for i, needs := range g.design.Needs {
		g.unsettled[i] = len(needs)
	}
	for i, needs := range g.design.Needs {
		if len(needs) == 0 {
			g.consider(i, false)
		}
	}
	// The one extra lets a graph end even if it has no step, and never before all have been considered.
	g.closeOne()
}

func (g *graph) consider(i int, admitted bool) {
	if g.steps[i] != nil || g.remains[i].status != "" {
		return
	}
	ruled := rule(g.design.Plan, i, g.standings, g.rejections, g.fired)
	stored, known := g.run.History.Steps[PathOf(g.path, g.design.Nodes[i].ID)]
	begins := ruled.status == workflow.Running && !known
	if ruled.status == workflow.Pending || begins && (g.ctx.Err() != nil || !admitted && g.run.crowd.holds(g, i)) {
		return
	}
	s := g.newStep(i, ruled)
	switch {
	case known:
		s.restore(stored)
	case begins:
		s.begin()
	default:
		// It is never called, so nothing fills its title in.
		if ruled.status == workflow.Blocked && s.node.Title != "" {
			s.Title = s.node.Caption()
		}
		s.settle(ruled.status, nil)
	}
}

// settled lets a step's dependents know.
func (g *graph) settled(s *step) {
	stands := standing{status: s.Status, port: s.Port, cause: s.cause}
	switch {
	case s.Status == workflow.Cancelled:
		return
	case s.Status == workflow.Failed && s.tolerated():
		stands.status = workflow.Succeeded
	case s.Status == workflow.Failed:
		stands.cause = s.node.ID
		if g.failure == nil {
			g.failure, g.culprit = s.Error, s.Culprit
		}
	case s.node.RejectedBy(s.Port):
		g.rejections = append(g.rejections, s.index)
	}
	g.standings[s.index] = stands
	for _, next := range g.design.Feeds[s.index] {
		if g.unsettled[next]--; g.unsettled[next] == 0 || stands.blocks() {
			g.consider(next, false)
		}
	}
	g.closeOne()
}

func (g *graph) addCalls(n int) {
	if g.parent == nil {
		g.run.calls += n
	} else {
		g.parent.addCalls(n)
	}
}

func (g *graph) closeOne() {
	if g.open--; g.open == 0 && g.parent != nil {
		g.parent.ended()
	}
}

// outputOver is nil for an edge that is not live.
func (g *graph) outputOver(edge workflow.Edge) workflow.Value {
	if !g.standings[edge.From].feeds(edge) {
		return nil
	}
	return g.remains[edge.From].output
}

func (g *graph) result() workflow.Value { return g.design.Combine(g.design.Results, g.outputOver) }

// abort ends what still waits in a graph whose context has ended. No kind is at work in it by then.
func (g *graph) abort(end ending) {
	for _, s := range g.steps {
		if s != nil {
			s.abort(end)
		}
	}
}
