package engine

import (
	"reflect"
	"time"

	"troupe/backend/workflow"
)

// remains is what a graph keeps of a step that has settled: what later steps may read, in a fifth of the memory.
type remains struct {
	status           workflow.Status
	output           workflow.Value
	failure          *workflow.Failure
	title, why       string
	started, stopped time.Time
	reused           bool
	// detail is nil for the many steps that have none.
	detail *workflow.Detail
	// legacy digests its own output with those of all its ancestors.
	legacy digest
}

// retire lets go of a step that has settled.
func (g *graph) retire(s *step, legacy digest) {
	left := remains{s.Status, s.Output, s.Error, s.Title, s.Why, s.StartedAt, s.EndedAt, s.Reused, nil, legacy}
	if left.output == nil {
		left.output = workflow.Null
	}
	if !reflect.ValueOf(&s.Detail).Elem().IsZero() {
		left.detail = new(s.Detail)
	}
	g.steps[s.index], g.remains[s.index] = nil, left
	g.stamps ^= s.Stamp ^ s.Within
	g.reworks += s.Reworks + s.ReworksWithin
	g.anyNew = g.anyNew || !s.Reused && !s.StartedAt.IsZero()
}

// entry is a settled step as the report has it, less what it spent.
func (g *graph) entry(index int) workflow.Step {
	node, left := g.design.Nodes[index], &g.remains[index]
	entry := workflow.Step{
		Path: PathOf(g.path, node.ID), Kind: node.Kind, Title: left.title, Status: left.status, Output: left.output, Error: left.failure,
		Port: g.standings[index].port, Why: left.why, Reused: left.reused, StartedAt: left.started, EndedAt: left.stopped,
	}
	if left.detail != nil {
		entry.Detail = *left.detail
	}
	return entry
}
