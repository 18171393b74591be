package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ResolveInputs checks the values given for a run and adds the defaults. The result is an object
// in the order in which the inputs are declared.
func (d *Document) ResolveInputs(given map[string]Value) (Value, []Problem) {
	var problems []Problem
	refuse := func(name, format string, args ...any) {
		problems = append(problems, Problem{Field: "inputs." + name, Message: fmt.Sprintf(format, args...)})
	}
	var members []Member
	var names []string
	unknown := maps.Clone(given)
	for _, input := range d.Inputs {
		names = append(names, input.Name)
		delete(unknown, input.Name)
		value := given[input.Name]
		if len(value) == 0 {
			value = input.Default
		}
		var compact bytes.Buffer
		switch {
		case len(value) == 0 && input.Description != "":
			refuse(input.Name, "the input %s is required: %s", input.Name, input.Description)
		case len(value) == 0:
			refuse(input.Name, "the input %s is required", input.Name)
		case len(value) > MaxValueBytes:
			refuse(input.Name, "the input %s is larger than the limit of %d MB", input.Name, MaxValueBytes>>20)
		case json.Compact(&compact, value) != nil || !input.accepts(value):
			refuse(input.Name, "the input %s must be %s, not %s", input.Name, input.wanted(), shown(value))
		default:
			members = append(members, Member{input.Name, compact.Bytes()})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		hint := "; it takes none"
		if len(names) > 0 {
			hint = "; its inputs are " + ListOf(names, "and")
		}
		refuse(name, "the workflow has no input %s%s", Quoted(name), hint)
	}
	return ObjectOf(members), problems
}

// FromText reads a value of the input's type as a person types it, on a command line or in a form.
func (in Input) FromText(text string) (Value, error) {
	trimmed := strings.TrimSpace(text)
	switch in.typeName() {
	case "string":
		return ValueOf(text), nil
	case "number":
		if number, ok := numberOf(trimmed); ok {
			if json.Valid([]byte(trimmed)) {
				return Value(trimmed), nil
			}
			return ValueOf(number), nil
		}
	case "boolean":
		if truth, ok := truthOf(trimmed); ok || trimmed == "0" || trimmed == "1" {
			return ValueOf(truth || trimmed == "1"), nil
		}
	default:
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(trimmed)); err != nil {
			return nil, fmt.Errorf(`the input %s must be JSON, such as ["a", "b"] or {"key": 1}: %w`, in.Name, err)
		}
		return compact.Bytes(), nil
	}
	return nil, fmt.Errorf("the input %s must be %s, not %s", in.Name, in.wanted(), Quoted(text))
}

func (in Input) typeName() string { return cmp.Or(in.Type, "string") }

// accepts lets null through where it is the default, which is how an input is made optional.
func (in Input) accepts(value Value) bool {
	given := typeOf(value)
	return in.Type == "json" || given == in.typeName() || given == "null" && typeOf(in.Default) == "null"
}

func (in Input) wanted() string {
	switch in.typeName() {
	case "string":
		return "text"
	case "number":
		return "a number such as 12 or 0.5"
	case "boolean":
		return "true or false"
	default:
		return "JSON"
	}
}

// typeOf is the narrowest input type that holds a value, "null", or nothing for an absent one.
func typeOf(value Value) string {
	value = bytes.TrimSpace(value)
	if len(value) == 0 {
		return ""
	}
	switch value[0] {
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	case '{', '[':
		return "json"
	default:
		return "number"
	}
}

func shown(value Value) string { return fmt.Sprintf("%.80s", value) }
