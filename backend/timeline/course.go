package timeline

import (
	"slices"
	"time"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// course is when each of a run's steps was under way. It finds the critical path.
type course struct {
	snapshot *workflow.Snapshot
	marks    map[string][]*store.Mark
	// inside lists the graphs of each step that has children.
	inside       map[string][]string
	began, ended time.Time
	critical     map[*store.Mark]bool
}

func newCourse(run *store.Run, snapshot *workflow.Snapshot, marks map[string][]*store.Mark) *course {
	c := &course{snapshot: snapshot, marks: marks, inside: map[string][]string{}, began: run.StartedAt, ended: run.StartedAt, critical: map[*store.Mark]bool{}}
	if run.Status == workflow.Running || run.Status == workflow.Waiting {
		c.ended = time.Now()
	} else if run.EndedAt != nil && run.Status != workflow.Interrupted {
		// When an interrupted run ended is only when that was noticed.
		c.ended = *run.EndedAt
	}
	for graph, steps := range marks {
		if parent, _ := workflow.SplitRound(graph); graph != "" {
			c.inside[parent] = append(c.inside[parent], graph)
		}
		for _, step := range steps {
			c.ended = later(c.ended, later(step.StartedAt, step.EndedAt))
		}
	}
	return c
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (c *course) graphIn(node *workflow.Node) []workflow.Node {
	_, graph := nodes.Inside(c.snapshot, nil, node)
	return graph
}

// endOf is zero for a step that never began.
func (c *course) endOf(step *store.Mark) time.Time {
	if step.EndedAt.IsZero() && !step.StartedAt.IsZero() {
		return c.ended
	}
	return step.EndedAt
}

// trace goes back from the step of a graph that ended last, each time to the dependency that ended last.
func (c *course) trace(graph string, graphNodes []workflow.Node) {
	plan := workflow.NewPlan(graphNodes)
	steps := make([]*store.Mark, len(plan.Nodes))
	for _, step := range c.marks[graph] {
		if i, known := plan.Index(step.Node); known {
			steps[i] = step
		}
	}
	// A skipped step takes no time, but what follows it waits until it is known to be skipped.
	ends, known := make([]time.Time, len(steps)), make([]bool, len(steps))
	var endOf func(i int) time.Time
	lastOf := func(edges []workflow.Edge) (last int, end time.Time) {
		last = -1
		for _, edge := range edges {
			if at := endOf(edge.From); at.After(end) {
				last, end = edge.From, at
			}
		}
		return last, end
	}
	endOf = func(i int) time.Time {
		if !known[i] && steps[i] != nil {
			if known[i], ends[i] = true, c.endOf(steps[i]); ends[i].IsZero() {
				_, ends[i] = lastOf(plan.Needs[i])
			}
		}
		return ends[i]
	}
	every := make([]workflow.Edge, len(steps))
	for i := range every {
		// A coarse clock gives a step the end of the one before it, and the later node is the likelier to be last.
		every[i].From = len(steps) - 1 - i
	}
	for i, _ := lastOf(every); i >= 0; i, _ = lastOf(plan.Needs[i]) {
		c.critical[steps[i]] = true
		c.traceInside(steps[i], plan.Nodes[i])
	}
}

// stretch is a round of a loop, or a team's task.
type stretch struct {
	from, to time.Time
	trace    func()
}

// traceInside goes back through a step's children, each time to the one whose end let this one begin.
func (c *course) traceInside(parent *store.Mark, node *workflow.Node) {
	var children []stretch
	for _, graph := range c.inside[parent.Path()] {
		round := stretch{from: c.ended, trace: func() { c.trace(graph, c.graphIn(node)) }}
		for _, step := range c.marks[graph] {
			if node.Kind == "team" {
				children = append(children, stretch{step.StartedAt, c.endOf(step), func() {
					c.critical[step] = true
					c.traceInside(step, &workflow.Node{Kind: step.Kind})
				}})
			} else if !step.StartedAt.IsZero() && step.StartedAt.Before(round.from) {
				round.from = step.StartedAt
			}
			round.to = later(round.to, c.endOf(step))
		}
		if node.Kind != "team" {
			children = append(children, round)
		}
	}
	slices.SortFunc(children, func(a, b stretch) int { return b.to.Compare(a.to) })
	until := c.ended
	for _, child := range children {
		if !child.to.After(until) && !child.to.IsZero() {
			child.trace()
			until = child.from
		}
	}
}
