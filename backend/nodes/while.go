package nodes

import (
	"cmp"
	"context"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// While is the keys of a while node.
type While struct {
	Condition string `json:"condition,omitempty" doc:"A JavaScript expression."`
	MaxRounds int    `json:"maxRounds,omitempty" doc:"Default: 100."`
	Collect   bool   `json:"collect,omitempty" doc:"Gives every round's result, not the last alone."`
}

var whileKind = kind{
	Kind: workflow.Kind{
		Name: "while", Keys: While{}, Required: "condition", HasBody: true,
		Validate: func(n *workflow.Node, faults workflow.Faults) {
			validateRounds(faults, "maxRounds", workflow.KeysOf[While](n).MaxRounds)
		},
		Guide: "condition, body, maxRounds.",
	},
	run:          runWhile,
	sources:      sourcesIn(func(keys *While, r rewriter) { r.ofResult().expression("condition", &keys.Condition) }),
	reusesItself: true,
	onlyChildren: true,
}

const defaultMaxRounds = 100

func runWhile(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Results != nil {
		return gives(resultsOf(w.Results))
	}
	keys, current := workflow.KeysOf[While](w.Node), w.Input
	for _, ended := range w.Settled {
		if err := failureOf(ended); err != nil {
			return fails(err)
		}
		current = ended.Result
	}
	again, err := w.run.Scripts.Test(ctx, keys.Condition, w.scope.inRound(current, current, w.Children))
	switch most := cmp.Or(keys.MaxRounds, defaultMaxRounds); {
	case err != nil:
		return fails(in("condition", err))
	case again && w.Children >= most:
		return fails(fmt.Errorf("the condition still holds after %d rounds; raise maxRounds, or see why the value never ends the loop", most))
	case again:
		return engine.Outcome{Children: []engine.Child{roundOf(w.Children, current)}, Forget: !keys.Collect}, nil
	case !keys.Collect:
		return gives(current, nil)
	case w.Children == 0:
		return gives(resultsOf(nil))
	}
	// The next call brings every round's result.
	return engine.Outcome{}, nil
}
