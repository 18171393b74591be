package engine

import (
	"fmt"
	"iter"

	"troupe/backend/workflow"
)

// Scope is what a step's expressions see of the run. It reads only steps that have settled,
// so a kind may use it from its own goroutine.
type Scope struct{ step *step }

// Inputs are those of the workflow that the step belongs to.
func (s Scope) Inputs() workflow.Value { return s.step.graph.inputs }

// Round gives the innermost loop's item, its index and the results that it waited for. Outside a loop all are nil.
func (s Scope) Round() (item, index, deps workflow.Value) {
	g := s.step.graph
	if g.item == nil {
		return nil, nil, nil
	}
	return g.item, workflow.ValueOf(g.parent.Index), g.deps
}

// Given is the item of a graph that a kind has made, and nil in any other.
func (s Scope) Given() workflow.Value {
	if parent := s.step.graph.parent; parent != nil && parent.Document != nil {
		return parent.Item
	}
	return nil
}

// Call is one workflow's call of another.
type Call struct {
	Path           string
	Caller, Callee *workflow.Document
}

// Calls lists those that the step is within, outermost first.
func (s Scope) Calls() (calls []Call) {
	for g := s.step.graph; g.parent != nil; g = g.parent.owner.step.graph {
		if caller := g.parent.owner.step; g.parent.Workflow != "" {
			calls = append([]Call{{caller.Path, caller.graph.doc, g.doc}}, calls...)
		}
	}
	return calls
}

// Ancestor finds the record of a step that this one, or a loop around it, depends on.
func (s Scope) Ancestor(id string) (workflow.Step, error) {
	for at := range s.outward() {
		if i, ok := at.graph.design.Index(id); ok && at.follows(i) {
			return at.graph.entry(i), nil
		}
	}
	return workflow.Step{}, fmt.Errorf("%s is not among the nodes that %s depends on", id, s.step.node.ID)
}

// Ancestors lists the ids that Ancestor finds.
func (s Scope) Ancestors() []string {
	var ids []string
	for at := range s.outward() {
		for i, node := range at.graph.design.Nodes {
			if at.graph.design.Precedes(i, at.index) {
				ids = append(ids, node.ID)
			}
		}
	}
	return ids
}

// outward yields the step and the loops around it, within one workflow.
func (s Scope) outward() iter.Seq[*step] {
	return func(yield func(*step) bool) {
		for at := s.step; yield(at) && at.graph.item != nil; {
			at = at.graph.parent.owner.step
		}
	}
}

func (s *step) follows(node int) bool {
	needs := s.graph.design.Needs[s.index]
	// The usual case spares the analysis of the whole graph.
	return len(needs) > 0 && needs[0].From == node || s.graph.design.Precedes(node, s.index)
}

// startValue is the input of the nodes that depend on nothing.
func (g *graph) startValue() workflow.Value {
	if g.item != nil {
		return g.item
	}
	return g.inputs
}
