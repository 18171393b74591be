// Package trial works out which of a workflow's earlier outputs still stand, and what must run to try a part of it.
// It reads no files: the engine walks the graph for it, with a digest in place of each output.
package trial

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// graph is the top level of a snapshot's document.
type graph struct {
	*workflow.Plan
	snapshot *workflow.Snapshot
	profiles []nodes.Profile
	// reads lists, for each node, those whose outputs it is given or names.
	reads [][]int
}

func graphOf(snapshot *workflow.Snapshot) *graph {
	g := &graph{Plan: workflow.NewPlan(snapshot.Document.Nodes), snapshot: snapshot}
	for i, node := range g.Nodes {
		g.profiles = append(g.profiles, nodes.ProfileOf(snapshot, node))
		g.reads = append(g.reads, g.readBy(i))
	}
	return g
}

func (g *graph) readBy(i int) (reads []int) {
	for _, edge := range g.Needs[i] {
		reads = append(reads, edge.From)
	}
	return append(reads, g.namedBy(i)...)
}

func (g *graph) namedBy(i int) (named []int) {
	for _, used := range g.profiles[i].References {
		if used.Name != "nodes" && used.Name != "steps" {
			continue
		}
		if used.Key == "" {
			return g.ancestors(i, func(int) bool { return true })
		}
		if other, known := g.Index(used.Key); known && g.Precedes(other, i) {
			named = append(named, other)
		}
	}
	return named
}

func (g *graph) ancestors(i int, wanted func(int) bool) (found []int) {
	for other := range g.Nodes {
		if wanted(other) && g.Precedes(other, i) {
			found = append(found, other)
		}
	}
	return found
}

// basisOf digests the values that a step works from.
func (g *graph) basisOf(i int, step *engine.Step) string {
	var values []any
	for _, source := range step.Sources {
		// A single source's id does not show in the input, so renaming it changes nothing.
		if values = append(values, source.Value); len(step.Sources) > 1 {
			values = append(values, source.Key)
		}
	}
	for _, other := range g.namedBy(i) {
		named, _ := step.Scope.Ancestor(g.Nodes[other].ID) // It precedes the step.
		values = append(values, named.Output, named.Port)
	}
	first := len(g.Needs[i]) == 0
	whole := first && !g.Nodes[i].CallsModels()
	for _, used := range g.profiles[i].References {
		switch {
		case used.Name == "inputs" && used.Key != "":
			inputs := workflow.MembersOf(step.Scope.Inputs())
			values = append(values, slices.DeleteFunc(inputs, func(input workflow.Member) bool { return input.Key != used.Key }))
		case used.Name == "inputs", used.Name == "input" && first:
			whole = true
		}
	}
	if whole {
		values = append(values, step.Scope.Inputs())
	}
	return digest(workflow.ValueOf(values))
}

func digest(value workflow.Value) string {
	sum := sha256.Sum256(value)
	return hex.EncodeToString(sum[:16])
}

// replay has the engine decide which nodes a run reaches, given how each comes out. It gives why each other is skipped.
// A node that hands its input on has its basis for an output, whatever give says.
func (g *graph) replay(inputs workflow.Value, trigger string, give func(i int, basis string) engine.Outcome) map[string]string {
	// Only the wiring matters here, and a node's timeout must not cut the replay short.
	doc := &workflow.Document{}
	for _, node := range g.Nodes {
		doc.Nodes = append(doc.Nodes, workflow.Node{ID: node.ID, Kind: node.Kind, DependsOn: node.DependsOn, Keys: node.Keys, OnError: node.OnError})
	}
	var mutex sync.Mutex
	return Walk(context.Background(), &workflow.Snapshot{Document: doc}, inputs, trigger, func(_ context.Context, step *engine.Step) engine.Outcome {
		mutex.Lock()
		defer mutex.Unlock()
		i, _ := g.Index(step.Node.ID)
		basis := g.basisOf(i, step)
		outcome := give(i, basis)
		if _, given := g.snapshot.GivenTo(g.snapshot.Document, g.Nodes[i]); !given && handsOn(g.Nodes[i]) && outcome.Err == nil {
			outcome.Output = workflow.ValueOf(basis)
		}
		return outcome
	})
}

// handsOn reports whether a node's output is its input, in every trial that gets past it.
func handsOn(node *workflow.Node) bool { return node.Disabled || node.IsApproval() }

// Walk runs the engine with one function in place of the kinds, and stores nothing. It gives why each skipped step was.
func Walk(ctx context.Context, snapshot *workflow.Snapshot, inputs workflow.Value, trigger string, run func(context.Context, *engine.Step) engine.Outcome) map[string]string {
	w := walker{run, map[string]string{}}
	engine.Run(ctx, engine.Job{Snapshot: snapshot, Inputs: inputs, Trigger: trigger, Kinds: w, Journal: w})
	return w.skipped
}

// Stop is the outcome that ends a Walk at a step.
func Stop() engine.Outcome { return engine.Outcome{Err: &workflow.Question{}} }

type walker struct {
	run     func(context.Context, *engine.Step) engine.Outcome
	skipped map[string]string
}

func (w walker) Run(ctx context.Context, step *engine.Step) engine.Outcome { return w.run(ctx, step) }

func (walker) Traits(*workflow.Document, *workflow.Node) engine.Traits { return engine.Traits{} }

func (w walker) Write(changes engine.Changes) {
	for _, step := range changes.Steps {
		if step.Status == workflow.Skipped {
			w.skipped[step.Path] = step.Why
		}
	}
}

func (walker) Sync() error { return nil }
