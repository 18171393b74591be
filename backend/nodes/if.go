package nodes

import (
	"context"
	"strconv"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var ifKind = kind{
	run:          runIf,
	sources:      func(n *workflow.Node, r rewriter) { r.expression("condition", &n.Condition) },
	handsInputOn: always,
}

func runIf(ctx context.Context, w *work) (engine.Outcome, error) {
	holds, err := w.run.Scripts.Test(ctx, w.Node.Condition, w.scope)
	if err != nil {
		return fails(in("condition", err))
	}
	return engine.Outcome{Output: w.Input, Port: strconv.FormatBool(holds)}, nil
}
