package nodes

import (
	"context"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var switchKind = kind{
	run:          runSwitch,
	sources:      func(n *workflow.Node, r rewriter) { r.expression("select", &n.Select) },
	handsInputOn: always,
}

func runSwitch(ctx context.Context, w *work) (engine.Outcome, error) {
	selected, err := w.run.Scripts.Eval(ctx, w.Node.Select, w.scope)
	if err != nil {
		return fails(in("select", err))
	}
	port := workflow.TextOf(selected)
	if !slices.Contains(w.Node.Cases, port) {
		port = "default"
	}
	return engine.Outcome{Output: w.Input, Port: port}, nil
}
