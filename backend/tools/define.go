package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"troupe/backend/llm"
	"troupe/backend/workflow"
)

// parameter is one argument of a built-in tool.
type parameter struct {
	name, kind string
	required   bool
}

func required(name string) parameter       { return parameter{name, "string", true} }
func optional(name, kind string) parameter { return parameter{name, kind, false} }

// define makes a tool whose arguments are checked and decoded into an A before it runs.
func define[A any](readOnly bool, parameters []parameter, run func(context.Context, A, Call) (Result, error)) Tool {
	var properties []workflow.Member
	needed := []string{}
	for _, p := range parameters {
		properties = append(properties, workflow.Member{Key: p.name, Value: workflow.ValueOf(map[string]string{"type": p.kind})})
		if p.required {
			needed = append(needed, p.name)
		}
	}
	schema := workflow.ValueOf(map[string]any{"type": "object", "properties": workflow.ObjectOf(properties), "required": needed})
	return Tool{Tool: llm.Tool{Parameters: schema}, ReadOnly: readOnly, Run: func(ctx context.Context, call Call) (Result, error) {
		var given map[string]workflow.Value
		if json.Unmarshal(call.Arguments, &given) != nil {
			return Result{}, errors.New("the arguments must be a JSON object")
		}
		for _, name := range needed {
			if value := given[name]; value == nil || string(value) == "null" {
				return Result{}, fmt.Errorf("the argument %q is missing", name)
			}
		}
		var arguments A
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(call.Arguments, &arguments)); ok {
			name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
			return Result{}, fmt.Errorf("the argument %q must be of type %s", strings.ToLower(name), wrong.Type)
		}
		result, err := run(ctx, arguments, call)
		result.Text = strings.ToValidUTF8(result.Text, "?")
		return result, err
	}}
}
