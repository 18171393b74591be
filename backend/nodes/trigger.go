package nodes

import (
	"context"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var triggerKind = kind{
	run:     runTrigger,
	sources: func(n *workflow.Node, r rewriter) { r.template("text", &n.Text) },
}

func runTrigger(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Node.Text == "" {
		return gives(w.Scope.Inputs(), nil)
	}
	text, err := w.run.Scripts.Expand(ctx, w.Node.Text, w.scope)
	return gives(text, in("text", err))
}
