package trial

import (
	"cmp"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// Output is how a node came out once. The value itself stays with its run.
type Output struct {
	workflow.Making
	Node, Kind    string
	Port, Preview string
	// Error is set in place of a value.
	Error *workflow.Failure
	// Run holds the step at Path. Origin is the run that did the work, which a trial may have kept.
	Run, Path, Origin string
	// Workspace holds the files that it wrote.
	Workspace string
	digest    string
}

// Past is a run that outputs are taken from.
type Past struct {
	ID, Workspace, Trigger string
	Snapshot               *workflow.Snapshot
	Inputs                 workflow.Value
	// Steps holds those of the top level and of each loop's first round, by path.
	Steps map[string]workflow.Step
}

// Preview is the start of a value.
func Preview(value workflow.Value) string { return fmt.Sprintf("%.200s", workflow.TextOf(value)) }

// FirstRounds gives each node's path: in a loop, that of the first round.
func FirstRounds(graph []workflow.Node) map[string]string {
	paths := map[string]string{}
	var add func(graphPath string, graph []workflow.Node)
	add = func(graphPath string, graph []workflow.Node) {
		for i := range graph {
			paths[graph[i].ID] = engine.PathOf(graphPath, graph[i].ID)
			add(engine.PathOf(graphPath, graph[i].ID)+"[0]", graph[i].Body)
		}
	}
	add("", graph)
	return paths
}

// Outputs lists what a run's nodes gave, each with what it was made from.
func (p Past) Outputs() (outputs []Output) {
	g, bases := graphOf(p.Snapshot), map[string]string{}
	g.replay(p.Inputs, p.Trigger, func(i int, basis string) engine.Outcome {
		step := p.Steps[g.Nodes[i].ID]
		if bases[step.Path] = basis; step.Status == workflow.Succeeded {
			return engine.Outcome{Output: workflow.ValueOf(digest(step.Output)), Port: step.Port}
		} else if step.Error != nil {
			return engine.Outcome{Err: step.Error}
		}
		return Stop()
	})
	doc := p.Snapshot.Document
	paths := FirstRounds(doc.Nodes)
	for node := range workflow.Walk(doc.Nodes) {
		step := p.Steps[paths[node.ID]]
		if step.Status != workflow.Succeeded && step.Status != workflow.Failed || step.Pinned || step.Disabled {
			continue
		}
		output := Output{
			Node: node.ID, Kind: node.Kind, Port: step.Port, Error: step.Error,
			Run: p.ID, Path: step.Path, Origin: cmp.Or(step.KeptFrom, p.ID), Workspace: p.Workspace,
		}
		if doc.Isolation != "" {
			output.Workspace = ""
		}
		if step.Error == nil {
			output.Preview, output.digest = Preview(step.Output), digest(step.Output)
		}
		if given, kept := p.Snapshot.GivenTo(doc, node); kept {
			output.Making = given.Making
		} else {
			output.Making = workflow.Making{At: step.EndedAt, Definition: g.definitionOf(node), Basis: bases[step.Path]}
		}
		outputs = append(outputs, output)
	}
	return outputs
}

func (g *graph) definitionOf(node *workflow.Node) string {
	if i, top := g.Index(node.ID); top {
		return g.profiles[i].Definition
	}
	return nodes.ProfileOf(g.snapshot, node).Definition
}

// Pinnable says why a node's output cannot be pinned, if it cannot.
func Pinnable(node *workflow.Node) error {
	switch {
	case node.IsApproval():
		return workflow.Fail(workflow.WorkFailure, "An approval cannot be pinned: a trial asks you every time.")
	case node.IsNote(), workflow.KindOf(node.Kind).OnBranch:
		return workflow.Fail(workflow.WorkFailure, "This kind of node has no output to pin.")
	case node.Disabled:
		return workflow.Fail(workflow.WorkFailure, "A disabled node has no output of its own to pin.")
	}
	return nil
}
