package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"troupe/backend/script/jsworker"
	"troupe/backend/workflow"
)

// expressionTimeLimit applies whatever the step's own timeout, since a condition or title often has none.
const expressionTimeLimit = 10 * time.Second

const javaScriptMemory = 512 << 20

// Eval gives an expression's value, nil for undefined.
func (r *Runtime) Eval(ctx context.Context, expression string, scope Scope) (workflow.Value, error) {
	p, err := compiled(Expression, expression)
	if err != nil {
		return nil, err
	}
	if value := p.readPlainly(scope); value != nil {
		return value, nil
	}
	return r.evaluate(ctx, p, jsworker.Job{Mode: jsworker.ForValue}, scope)
}

// Test reports whether an expression is truthy.
func (r *Runtime) Test(ctx context.Context, expression string, scope Scope) (bool, error) {
	p, err := compiled(Expression, expression)
	if err != nil {
		return false, err
	}
	value := p.readPlainly(scope)
	if value == nil {
		if value, err = r.evaluate(ctx, p, jsworker.Job{Mode: jsworker.ForTruth}, scope); err != nil {
			return false, err
		}
	}
	return !slices.Contains([]string{"false", "null", "0", `""`}, string(value)), nil
}

// EvalEach evaluates an expression for each item, as item and index. Undefined is nil.
func (r *Runtime) EvalEach(ctx context.Context, expression string, items []workflow.Value, scope Scope) ([]workflow.Value, error) {
	p, err := compiled(Expression, expression)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	values := make([]workflow.Value, 0, len(items))
	if len(p.path) > 0 && p.path[0] == "item" {
		for _, item := range items {
			value := lookUp(item, p.path[1:])
			if value == nil {
				break
			}
			values = append(values, value)
		}
		if len(values) == len(items) {
			return values, nil
		}
	}
	lines, err := r.evaluate(ctx, p, jsworker.Job{Mode: jsworker.ForEach, Items: workflow.ArrayOf(items)}, scope)
	if err != nil {
		return nil, err
	}
	values = values[:0]
	for line := range bytes.SplitSeq(lines, []byte("\n")) {
		if len(line) == 0 {
			line = nil
		}
		values = append(values, slices.Clip(line))
	}
	return values, nil
}

func (r *Runtime) evaluate(ctx context.Context, p *program, job jsworker.Job, scope Scope) (workflow.Value, error) {
	job.TimeLimit = r.expressionTimeLimit
	value, err := r.runJavaScript(ctx, p, job, scope, io.Discard)
	if errors.Is(err, jsworker.ErrOutOfTime) {
		return nil, workflow.Fail(workflow.TimeoutFailure, "%s took more than %v: move long work to a code node",
			quoted(p.source), r.expressionTimeLimit)
	}
	return value, err
}

func (r *Runtime) runTypeScript(ctx context.Context, code Code, scope Scope) (workflow.Value, error) {
	p, err := compiled(TypeScript, code.Source)
	if err != nil {
		return nil, err
	}
	job := jsworker.Job{Mode: jsworker.ForOutput, Env: code.Env, Network: code.Policy.Network}
	return r.runJavaScript(ctx, p, job, scope, code.Log)
}

func (r *Runtime) runJavaScript(ctx context.Context, p *program, job jsworker.Job, scope Scope, log io.Writer) (workflow.Value, error) {
	host := scopeHost{scope, log}
	job.Memory, job.Intl, job.Known = r.javaScriptMemory, p.intl, host.readAhead(p.references)
	attempt := func(bytecode []byte, err error) (workflow.Value, error) {
		if job.Bytecode = bytecode; err != nil {
			return nil, err
		}
		return r.pool.Run(ctx, job, host)
	}
	job.Shared = p.shared
	value, err := attempt(p.firstTry())
	if errors.Is(err, jsworker.ErrNeedsOwnRealm) {
		job.Shared = false
		value, err = attempt(p.bytecode(false))
	}
	if thrown, ok := errors.AsType[*jsworker.Thrown](err); ok {
		return nil, p.explain(thrown)
	}
	return value, err
}

// scopeHost answers a running script's questions.
type scopeHost struct {
	scope Scope
	io.Writer
}

func (h scopeHost) Read(name jsworker.Name) (workflow.Value, error) {
	switch {
	case name.Keys:
		return workflow.ValueOf(append([]string{}, h.scope.Keys(name.Root)...)), nil
	case slices.Contains(valueNames, name.Root):
		return h.scope.Value(name.Root)
	case slices.Contains(memberNames, name.Root):
		return h.scope.Member(name.Root, name.Key)
	}
	return nil, fmt.Errorf("%s is not defined", name.Root)
}

// readAhead saves a trip for each value that the source names. One that fails is left for the
// script to ask for, since it may never get that far.
func (h scopeHost) readAhead(references []Reference) []jsworker.Known {
	var known []jsworker.Known
	seen := map[jsworker.Name]bool{}
	for _, reference := range references {
		name := jsworker.Name{Root: reference.Name}
		if slices.Contains(memberNames, name.Root) {
			if name.Key = reference.Key; name.Key == "" {
				continue
			}
		}
		if seen[name] {
			continue
		}
		seen[name] = true
		if value, err := h.Read(name); err == nil {
			known = append(known, jsworker.Known{Name: name, Value: value})
		}
	}
	return known
}
