package nodes

import (
	"context"
	"errors"
	"strings"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Call is the keys of a workflow node.
type Call struct {
	Workflow string         `json:"workflow,omitempty" doc:"A name in the library."`
	With     workflow.Value `json:"with,omitempty" ts_type:"Record<string, unknown>" doc:"Its inputs."`
}

var callKind = kind{
	Kind: workflow.Kind{
		Name: "workflow", Keys: Call{}, Required: "workflow",
		Validate: func(n *workflow.Node, faults workflow.Faults) { faults.Mapping("with", workflow.KeysOf[Call](n).With) },
		Guide:    "workflow (a name), with.",
	},
	run:     runCall,
	traits:  callTraits,
	sources: sourcesIn(func(keys *Call, r rewriter) { r.value("with", &keys.With) }),
	needs: func(_ *workflow.Document, n *workflow.Node, add addNeed) {
		if callee := Callee(n); callee != "" {
			add(NeedsWorkflow, callee, "workflow")
		}
	},
	reusesItself: true,
	onlyChildren: true,
}

// Callee names the workflow that a node calls, if it calls one.
func Callee(node *workflow.Node) string { return workflow.KeysOf[Call](node).Workflow }

// Inside gives the graph that a loop's or a call's children run, with the document that holds it.
func Inside(snapshot *workflow.Snapshot, doc *workflow.Document, node *workflow.Node) (*workflow.Document, []workflow.Node) {
	if callee := snapshot.Callee(Callee(node)); callee != nil && !node.Disabled {
		return callee, callee.Nodes
	}
	return doc, node.Body
}

// callTraits gives a call the working time that its workflow allows itself.
func callTraits(r *Run, _ *workflow.Document, node *workflow.Node) engine.Traits {
	return engine.Traits{Timeout: r.Snapshot.Callee(Callee(node)).Limits.Over(workflow.Limits{}).Time.Span()}
}

// runCall runs another workflow as the step's one child.
func runCall(ctx context.Context, w *work) (engine.Outcome, error) {
	keys := workflow.KeysOf[Call](w.Node)
	if len(w.Settled) > 0 {
		return gives(w.Settled[0].Result, failureOf(w.Settled[0]))
	}
	// What it passes is saved, so that a resumed call passes the same, though the state or the time has moved on.
	if w.earlier != nil {
		w.State = w.earlier.State
	}
	if w.State == nil {
		with, err := w.run.Scripts.ExpandDeep(ctx, keys.With, w.scope)
		if err != nil {
			return fails(in("with", err))
		}
		w.State = with
	}
	given := map[string]workflow.Value{}
	for _, member := range workflow.MembersOf(w.State) {
		given[member.Key] = member.Value
	}
	inputs, problems := w.run.Snapshot.Callee(keys.Workflow).ResolveInputs(given)
	if len(problems) > 0 {
		return fails(in("with", errors.New(problems[0].Message)))
	}
	return engine.Outcome{Children: []engine.Child{{Workflow: keys.Workflow, Item: inputs}}}, nil
}

// failureOf is a child's failure as its step's, naming the innermost step at fault once.
func failureOf(ended engine.Ended) error {
	switch {
	case ended.Failure == nil:
		return nil
	case strings.HasPrefix(ended.Failure.Message, ended.Culprit+": "):
		return ended.Failure
	}
	return in(ended.Culprit, ended.Failure)
}
