package nodes

import (
	"cmp"
	"context"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var whileKind = kind{
	run:          runWhile,
	sources:      func(n *workflow.Node, r rewriter) { r.ofResult().expression("condition", &n.Condition) },
	reusesItself: true,
	onlyChildren: true,
}

const defaultMaxRounds = 100

func runWhile(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Results != nil {
		return gives(resultsOf(w.Results))
	}
	current := w.Input
	for _, ended := range w.Settled {
		if err := failureOf(ended); err != nil {
			return fails(err)
		}
		current = ended.Result
	}
	again, err := w.run.Scripts.Test(ctx, w.Node.Condition, w.scope.inRound(current, current, w.Children))
	switch most := cmp.Or(w.Node.MaxRounds, defaultMaxRounds); {
	case err != nil:
		return fails(in("condition", err))
	case again && w.Children >= most:
		return fails(fmt.Errorf("the condition still holds after %d rounds; raise maxRounds, or see why the value never ends the loop", most))
	case again:
		return engine.Outcome{Children: []engine.Child{roundOf(w.Children, current)}}, nil
	case !w.Node.Collect:
		return gives(current, nil)
	case w.Children == 0:
		return gives(resultsOf(nil))
	}
	// The next call brings every round's result.
	return engine.Outcome{}, nil
}
