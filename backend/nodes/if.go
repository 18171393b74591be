package nodes

import (
	"context"
	"strconv"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// If is the keys of an if node.
type If struct {
	Condition string `json:"condition,omitempty" doc:"A JavaScript expression."`
}

var ifKind = kind{
	Kind: workflow.Kind{
		Name: "if", Keys: If{}, Required: "condition",
		Ports: func(*workflow.Node) []string { return []string{"true", "false"} },
		Guide: "condition; depend on ID.true or ID.false.",
	},
	run:          runIf,
	sources:      sourcesIn(func(keys *If, r rewriter) { r.expression("condition", &keys.Condition) }),
	handsInputOn: always,
}

func runIf(ctx context.Context, w *work) (engine.Outcome, error) {
	holds, err := w.run.Scripts.Test(ctx, workflow.KeysOf[If](w.Node).Condition, w.scope)
	if err != nil {
		return fails(in("condition", err))
	}
	return engine.Outcome{Output: w.Input, Port: strconv.FormatBool(holds)}, nil
}
