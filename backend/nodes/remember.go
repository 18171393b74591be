package nodes

import (
	"context"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Remember is the keys of a remember node.
type Remember struct {
	Key   string         `json:"key,omitempty" doc:"The name in state."`
	Value workflow.Value `json:"value,omitempty" ts_type:"unknown" doc:"Default: input."`
}

var rememberKind = kind{
	Kind: workflow.Kind{
		Name: "remember", Keys: Remember{}, Required: "key",
		Guide: "key, value; sets state[key] for later runs.",
	},
	run:          runRemember,
	sources:      sourcesIn(func(keys *Remember, r rewriter) { r.value("value", &keys.Value) }),
	handsInputOn: always,
}

// runRemember saves the value with the step first: after a crash it stores that same value,
// where working it out again from the new state would count twice.
func runRemember(ctx context.Context, w *work) (engine.Outcome, error) {
	keys := workflow.KeysOf[Remember](w.Node)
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
		value, err := w.valueOrInput(ctx, keys.Value)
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
	if err := w.run.Record.Remember(w.Document.Name, keys.Key, stateOf[[1]workflow.Value](w)[0]); err != nil {
		return fails(cannot("store the value", err))
	}
	w.State = nil
	return gives(w.Input, nil)
}
