package nodes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// order gives the rounds their keys, what they wait for and their locks, and refuses an order that cannot be kept.
func (w *work) order(ctx context.Context, items []workflow.Value, rounds []engine.Child) error {
	for _, field := range []struct {
		name, expression string
		set              func(*engine.Child, []string)
	}{
		{"key", w.loop().Key, func(round *engine.Child, names []string) { round.Key = strings.Join(names, ",") }},
		{"after", w.loop().After, func(round *engine.Child, names []string) { round.After = names }},
		{"locks", w.loop().Locks, func(round *engine.Child, names []string) { round.Locks = names }},
	} {
		if field.expression == "" {
			continue
		}
		values, err := w.run.Scripts.EvalEach(ctx, field.expression, items, w.scope)
		if err != nil {
			return in(field.name, err)
		}
		for i, value := range values {
			field.set(&rounds[i], namesIn(value))
		}
	}
	if w.loop().Key+w.loop().After == "" {
		return nil
	}
	return checkOrder(rounds)
}

// namesIn reads a list of names, one name, or nothing.
func namesIn(value workflow.Value) (names []string) {
	var list []workflow.Value
	if value != nil && json.Unmarshal(value, &list) != nil {
		list = []workflow.Value{value}
	}
	seen := make(map[string]bool, len(list))
	for _, each := range list {
		if name := workflow.TextOf(each); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names
}

func checkOrder(rounds []engine.Child) error {
	byKey := make(map[string]int, len(rounds))
	for i, round := range rounds {
		if round.Key == "" {
			return fmt.Errorf("key: item %d has no key", i)
		}
		if other, taken := byKey[round.Key]; taken {
			return fmt.Errorf("key: items %d and %d both have the key %q", other, i, round.Key)
		}
		byKey[round.Key] = i
	}
	const onTrail, cleared = 1, 2
	marks := make([]int, len(rounds))
	var trail []string
	var visit func(int) error
	visit = func(i int) error {
		key := rounds[i].Key
		switch marks[i] {
		case cleared:
			return nil
		case onTrail:
			return fmt.Errorf("after: these items wait for each other in a cycle: %.300s", strings.Join(append(trail[slices.Index(trail, key):], key), " → "))
		}
		marks[i], trail = onTrail, append(trail, key)
		for _, awaited := range rounds[i].After {
			before, known := byKey[awaited]
			if !known {
				return fmt.Errorf("after: %q waits for %q, which is no item's key", key, awaited)
			}
			if err := visit(before); err != nil {
				return err
			}
		}
		marks[i], trail = cleared, trail[:len(trail)-1]
		return nil
	}
	for i := range rounds {
		if err := visit(i); err != nil {
			return err
		}
	}
	return nil
}
