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

// Loop is the keys of a loop node.
type Loop struct {
	Items           string `json:"items,omitempty" doc:"A JavaScript expression that gives an array."`
	Count           *int   `json:"count,omitempty" doc:"In place of items: 0 to count-1."`
	Concurrency     int    `json:"concurrency,omitempty" doc:"Rounds at once. Default: 1."`
	ConcurrencyFrom string `json:"concurrencyFrom,omitempty" file:"concurrency,placeholder"`
	Until           string `json:"until,omitempty" doc:"An expression over a round's result: true ends the loop."`
	Key             string `json:"key,omitempty" doc:"An expression that names the item."`
	After           string `json:"after,omitempty" doc:"An expression that lists the keys that a round waits for."`
	Locks           string `json:"locks,omitempty" doc:"An expression that lists names; rounds that share one never overlap."`
}

var loopKind = kind{
	Kind: workflow.Kind{
		Name: "loop", Keys: Loop{}, Validate: validateLoop, HasBody: true,
		Guide: "items (an expression) or count, body (nodes), concurrency, until.",
	},
	run: runLoop,
	sources: sourcesIn(func(keys *Loop, r rewriter) {
		r.expression("items", &keys.Items)
		r.template("concurrency", &keys.ConcurrencyFrom)
		r.ofResult().expression("until", &keys.Until)
		r.expression("key", &keys.Key)
		r.expression("after", &keys.After)
		r.expression("locks", &keys.Locks)
	}),
	reusesItself: true,
	onlyChildren: true,
}

func validateLoop(node *workflow.Node, faults workflow.Faults) {
	switch keys := workflow.KeysOf[Loop](node); {
	case workflow.IsBlank(keys.Items) && keys.Count == nil:
		faults.Report("items", "a loop needs items (an expression that gives an array) or count")
	case keys.Items != "" && keys.Count != nil:
		faults.Report("count", "a loop takes items or count, not both")
	case keys.Count != nil:
		validateRounds(faults, "count", *keys.Count)
	}
}

func validateRounds(faults workflow.Faults, key string, rounds int) {
	if rounds > workflow.MaxRounds {
		faults.Report(key, "%s is past the limit of %d rounds", key, workflow.MaxRounds)
	}
}

func (w *work) loop() Loop { return workflow.KeysOf[Loop](w.Node) }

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
		if state.Last != nil && w.loop().After == "" {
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
	if ended.Failure != nil || w.loop().Until == "" {
		return false, failureOf(ended)
	}
	done, err := w.run.Scripts.Test(ctx, w.loop().Until, w.scope.inRound(ended.Result, ended.Item, ended.Index))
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
	outcome.Children = make([]engine.Child, len(items))
	for i, item := range items {
		outcome.Children[i] = roundOf(i, item)
	}
	if err := w.order(ctx, items, outcome.Children); err != nil {
		return fails(err)
	}
	return outcome, nil
}

func (w *work) concurrency(ctx context.Context) (int, error) {
	if w.loop().ConcurrencyFrom == "" {
		return w.loop().Concurrency, nil
	}
	text, err := w.text(ctx, "concurrency", w.loop().ConcurrencyFrom)
	number, _ := strconv.Atoi(text)
	if err == nil && number < 1 {
		err = fmt.Errorf("concurrency must be a whole number from 1, not %.40s", text)
	}
	return number, err
}

func (w *work) items(ctx context.Context) (items []workflow.Value, err error) {
	if w.loop().Count != nil {
		for i := range *w.loop().Count {
			items = append(items, strconv.AppendInt(nil, int64(i), 10))
		}
		return items, nil
	}
	value, err := w.run.Scripts.Eval(ctx, w.loop().Items, w.scope)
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
