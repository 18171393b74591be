package nodes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var loopKind = kind{
	run: runLoop,
	sources: func(n *workflow.Node, r rewriter) {
		r.expression("items", &n.Items)
		r.template("concurrency", &n.ConcurrencyFrom)
		r.ofResult().expression("until", &n.Until)
		r.expression("key", &n.Key)
		r.expression("after", &n.After)
		r.expression("locks", &n.Locks)
	},
	reusesItself: true,
	onlyChildren: true,
}

// loopState is why a loop starts no more rounds, while it waits for those under way.
type loopState struct {
	// Failure is that of the first round to fail, and Failed its index.
	Failure *workflow.Failure `json:"failure,omitempty"`
	Failed  int               `json:"failed,omitempty"`
	// Last is the first round for which until held.
	Last *int `json:"last,omitempty"`
}

func runLoop(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Children == 0 {
		return w.startLoop(ctx)
	}
	state := stateOf[loopState](w)
	if w.Results != nil {
		// Rounds that only ran ahead are left out, so that concurrency never changes the outcome.
		if state.Last != nil && w.Node.After == "" {
			w.Results = w.Results[:*state.Last+1]
		}
		if state.Failure != nil && state.Failed < len(w.Results) {
			return fails(state.Failure)
		}
		return gives(resultsOf(slices.DeleteFunc(w.Results, func(result workflow.Value) bool { return result == nil })))
	}
	for _, ended := range w.Settled {
		done, err := w.endsLoop(ctx, ended)
		switch {
		case ctx.Err() != nil:
			return fails(ctx.Err())
		case err != nil && (state.Failure == nil || ended.Index < state.Failed):
			state.Failure, state.Failed = workflow.FailureOf(err), ended.Index
		case done && (state.Last == nil || ended.Index < *state.Last):
			state.Last = &ended.Index
		}
	}
	halt := state != loopState{}
	if halt {
		w.State = workflow.ValueOf(state)
	}
	return engine.Outcome{Halt: halt}, nil
}

func (w *work) endsLoop(ctx context.Context, ended engine.Ended) (bool, error) {
	if ended.Failure != nil || w.Node.Until == "" {
		return false, failureOf(ended)
	}
	done, err := w.run.Scripts.Test(ctx, w.Node.Until, w.scope.inRound(ended.Result, ended.Item, ended.Index))
	return done, in("until", err)
}

func (w *work) startLoop(ctx context.Context) (outcome engine.Outcome, err error) {
	if outcome.Concurrency, err = w.concurrency(ctx); err != nil {
		return fails(err)
	}
	// A resumed loop keeps to the items that it had, though the state or the time has moved on.
	if w.earlier != nil && len(w.earlier.Children) > 0 {
		outcome.Children = w.earlier.Children
		return outcome, nil
	}
	items, err := w.items(ctx)
	if err != nil || len(items) == 0 {
		return gives(workflow.ArrayOf(nil), err)
	}
	for i, item := range items {
		outcome.Children = append(outcome.Children, roundOf(i, item))
	}
	if err := w.order(ctx, items, outcome.Children); err != nil {
		return fails(err)
	}
	return outcome, nil
}

func (w *work) concurrency(ctx context.Context) (int, error) {
	if w.Node.ConcurrencyFrom == "" {
		return w.Node.Concurrency, nil
	}
	text, err := w.text(ctx, "concurrency", w.Node.ConcurrencyFrom)
	number, _ := strconv.Atoi(text)
	if err == nil && number < 1 {
		err = fmt.Errorf("concurrency must be a whole number from 1, not %.40s", text)
	}
	return number, err
}

func (w *work) items(ctx context.Context) (items []workflow.Value, err error) {
	if w.Node.Count != nil {
		for i := range *w.Node.Count {
			items = append(items, strconv.AppendInt(nil, int64(i), 10))
		}
		return items, nil
	}
	value, err := w.run.Scripts.Eval(ctx, w.Node.Items, w.scope)
	switch {
	case err != nil:
		return nil, in("items", err)
	case len(value) == 0 || value[0] != '[' || json.Unmarshal(value, &items) != nil:
		return nil, fmt.Errorf("items must give an array, not %s", brief(value))
	case len(items) > workflow.MaxRounds:
		return nil, fmt.Errorf("items gives %d items, past the limit of %d rounds", len(items), workflow.MaxRounds)
	}
	return items, nil
}

func roundOf(index int, item workflow.Value) engine.Child {
	return engine.Child{Suffix: "[" + strconv.Itoa(index) + "]", Item: item}
}

// resultsOf measures first: rounds can share one large value, whose copies would not fit in memory.
func resultsOf(results []workflow.Value) (workflow.Value, error) {
	size := 0
	for _, result := range results {
		size += len(result)
	}
	if size > workflow.MaxValueBytes {
		return nil, fmt.Errorf("the rounds' results together are larger than the limit of %d MB", workflow.MaxValueBytes>>20)
	}
	return workflow.ArrayOf(results), nil
}
