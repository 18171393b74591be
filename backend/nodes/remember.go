package nodes

import (
	"context"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var rememberKind = kind{
	run:          runRemember,
	sources:      func(n *workflow.Node, r rewriter) { r.value("value", &n.Value) },
	handsInputOn: always,
}

// runRemember saves the value with the step first: after a crash it stores that same value,
// where working it out again from the new state would count twice.
func runRemember(ctx context.Context, w *work) (engine.Outcome, error) {
	// A value may build on the state, so parallel rounds and runs take turns.
	w.OffTheClock(w.run.remembering.Lock)
	defer w.run.remembering.Unlock()
	unlock, err := w.run.Record.LockState(ctx, w.Document.Name)
	if err != nil {
		return fails(cannot("lock the workflow's state", err))
	}
	defer unlock()
	if w.earlier != nil {
		w.State = w.earlier.State
	}
	if w.State == nil {
		value, err := w.valueOrInput(ctx)
		if err != nil {
			return fails(err)
		}
		if len(value) > workflow.MaxValueBytes {
			return fails(fmt.Errorf("the value is larger than the limit of %d MB", workflow.MaxValueBytes>>20))
		}
		w.State = workflow.ArrayOf([]workflow.Value{w.run.Mask.Value(value)})
	}
	if err := w.Save(true); err != nil {
		return fails(err)
	}
	if err := w.run.Record.Remember(w.Document.Name, w.Node.Key, stateOf[[1]workflow.Value](w)[0]); err != nil {
		return fails(cannot("store the value", err))
	}
	w.State = nil
	return gives(w.Input, nil)
}
