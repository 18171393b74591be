package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/llm"
	"troupe/backend/workflow"
)

// Declaration is what models are told of one of Troupe's own tools.
type Declaration struct {
	llm.Tool
	Required []string
}

// Describe reads a tool's Markdown: its description, and then a json block for Parameters. It omits those named in without.
func Describe(name, markdown string, without ...string) Declaration {
	text, block, _ := strings.Cut(markdown, "```json")
	block, _, _ = strings.Cut(block, "```")
	schema, required := objectSchema(gjson.Parse(block), without)
	return Declaration{llm.Tool{Name: name, Description: strings.TrimSpace(text), Parameters: schema}, required}
}

// Parameters spells a JSON object of parameters out as a JSON Schema. A required one has * after its name.
// Each is the name of a type, a schema, or a list: ["string"] of a type, [{…}] of objects with these parameters.
func Parameters(short string) workflow.Value {
	schema, _ := objectSchema(gjson.Parse(short), nil)
	return schema
}

func objectSchema(parameters gjson.Result, without []string) (schema workflow.Value, required []string) {
	var properties []workflow.Member
	for key, short := range parameters.ForEach {
		name, needed := strings.CutSuffix(key.Str, "*")
		if slices.Contains(without, name) {
			continue
		}
		if properties = append(properties, workflow.Member{Key: name, Value: schemaOf(short)}); needed {
			required = append(required, name)
		}
	}
	return workflow.ValueOf(struct {
		Type       string         `json:"type"`
		Properties workflow.Value `json:"properties"`
		Required   []string       `json:"required,omitempty"`
	}{"object", workflow.ObjectOf(properties), required}), required
}

func schemaOf(short gjson.Result) workflow.Value {
	switch {
	case short.IsObject():
		return workflow.Value(short.Raw)
	case !short.IsArray():
		return workflow.Value(`{"type":` + short.Raw + `}`)
	}
	item := short.Get("0")
	items := schemaOf(item)
	if item.IsObject() {
		items = Parameters(item.Raw)
	}
	return workflow.Value(`{"type":"array","items":` + string(items) + `}`)
}

// Read decodes a call's arguments, and names one that is missing or of the wrong type.
func (d Declaration) Read(arguments workflow.Value, into any) error {
	var given map[string]workflow.Value
	if json.Unmarshal(arguments, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	for _, name := range d.Required {
		if value := given[name]; value == nil || string(value) == "null" {
			return fmt.Errorf("the argument %q is missing", name)
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(arguments, into)); ok {
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return fmt.Errorf("the argument %q must be of type %s", strings.ToLower(name), wrong.Type)
	}
	return nil
}
