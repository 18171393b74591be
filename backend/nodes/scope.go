package nodes

import (
	"context"
	"errors"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// scope gives a step's expressions their names.
type scope struct {
	*work
	input workflow.Value
	// item and index, when set, are those of the step's own round, in place of the enclosing loop's.
	item, index workflow.Value
	withSecrets bool
}

var errSecretsMisplaced = errors.New("secrets can be used only in placeholders of url, headers, body and env")

func (s scope) Value(name string) (workflow.Value, error) {
	item, index, deps := s.Scope.Round()
	if s.index != nil {
		item, index = s.item, s.index
	}
	switch name {
	case "input":
		return s.input, nil
	case "inputs":
		return s.Scope.Inputs(), nil
	case "state":
		members, err := s.run.Record.State(s.Document.Name)
		return workflow.ObjectOf(members), cannot("read the workflow's state", err)
	case "item":
		return item, nil
	case "index":
		return index, nil
	case "deps":
		return deps, nil
	}
	return nil, nil
}

func (s scope) Member(name, key string) (workflow.Value, error) {
	if name == "secrets" {
		secret, known := s.run.Secrets[key]
		switch {
		case !s.withSecrets:
			return nil, errSecretsMisplaced
		case !known:
			return nil, fmt.Errorf("the secret %s is not set", key)
		}
		return workflow.ValueOf(secret), nil
	}
	step, err := s.Scope.Ancestor(key)
	if err != nil || name == "nodes" {
		return step.Output, err
	}
	if step.Rounds == nil {
		step.Rounds = []workflow.Round{}
	}
	total := spending{CostUSD: new(0.0)}
	if step.CostUSD = new(0.0); step.RanWith != nil {
		var stored engine.Record
		if stored, err = s.run.Record.Step(step.Path); err == nil {
			total.Usage, total.CostUSD, err = s.run.Record.SpentAt(step.Path)
		}
		step.Usage, step.CostUSD = stored.Usage, stored.CostUSD
	}
	return workflow.ValueOf(struct {
		workflow.Step
		Total spending `json:"total"`
	}{step, total}), cannot("read the step's usage", err)
}

// spending is a step's, in the run and in those that it continues.
type spending struct {
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
}

func (s scope) Keys(name string) []string {
	if name == "secrets" {
		return nil
	}
	return s.Scope.Ancestors()
}

func (s scope) secret() scope {
	s.withSecrets = true
	return s
}

func (s scope) inRound(input, item workflow.Value, index int) scope {
	s.input, s.item, s.index = input, item, workflow.ValueOf(index)
	return s
}

func (w *work) text(ctx context.Context, field, template string) (string, error) {
	text, err := w.run.Scripts.ExpandText(ctx, template, w.scope)
	return text, in(field, err)
}

// valueOrInput is the node's value field or, without one, its input.
func (w *work) valueOrInput(ctx context.Context, written workflow.Value) (workflow.Value, error) {
	if written == nil {
		return w.Input, nil
	}
	value, err := w.run.Scripts.ExpandDeep(ctx, written, w.scope)
	return value, in("value", err)
}

// in names the field that an error comes from.
func in(field string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", field, err)
}

func brief(value workflow.Value) string {
	if value == nil {
		return "undefined"
	}
	return fmt.Sprintf("%.120s", value)
}
