package llm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

// portable rewrites the valid JSON Schema for which providers refuse a whole request. The
// result says less, so whoever takes the arguments still has to check them.
func portable(schema workflow.Value) workflow.Value {
	if bytes.Contains(schema, []byte(`Of"`)) {
		schema = flattened(gjson.ParseBytes(schema))
	}
	if bytes.Contains(schema, []byte(`"array"`)) {
		schema = withItems(gjson.ParseBytes(schema))
	}
	return schema
}

// flattened puts the properties of a top-level allOf, anyOf or oneOf in its place: Anthropic and OpenAI take none of those.
// A property that the branches describe differently may be any of those.
func flattened(schema gjson.Result) workflow.Value {
	branches := []gjson.Result{schema}
	var members []workflow.Member
	for key, value := range schema.ForEach {
		switch key.Str {
		case "allOf", "anyOf", "oneOf":
			branches = append(branches, value.Array()...)
		case "properties":
		default:
			members = append(members, workflow.Member{Key: key.Str, Value: workflow.Value(value.Raw)})
		}
	}
	if len(branches) == 1 {
		return workflow.Value(schema.Raw)
	}
	var properties []workflow.Member
	forms := map[string][]string{}
	for _, branch := range branches {
		if pointer, local := strings.CutPrefix(branch.Get("$ref").Str, "#/"); local {
			branch = schema
			for key := range strings.SplitSeq(pointer, "/") {
				branch = branch.Get(gjson.Escape(key))
			}
		}
		for name, form := range objectIn(branch.Get("properties")).ForEach {
			if forms[name.Str] == nil {
				properties = append(properties, workflow.Member{Key: name.Str})
			}
			if !slices.Contains(forms[name.Str], form.Raw) {
				forms[name.Str] = append(forms[name.Str], form.Raw)
			}
		}
	}
	for i, property := range properties {
		properties[i].Value = workflow.Value(strings.Join(forms[property.Key], ","))
		if len(forms[property.Key]) > 1 {
			properties[i].Value = workflow.Value(`{"anyOf":[` + string(properties[i].Value) + `]}`)
		}
	}
	return workflow.ObjectOf(append(members, workflow.Member{Key: "properties", Value: workflow.ObjectOf(properties)}))
}

// withItems says of each array that says nothing of its items that they may be anything, which OpenAI wants spelt out.
func withItems(schema gjson.Result) workflow.Value {
	if schema.IsArray() {
		schemas := []workflow.Value{}
		for _, each := range schema.Array() {
			schemas = append(schemas, withItems(each))
		}
		return workflow.ValueOf(schemas)
	} else if !schema.IsObject() || !strings.Contains(schema.Raw, `"array"`) {
		return workflow.Value(schema.Raw)
	}
	var members []workflow.Member
	for key, value := range schema.ForEach {
		member := workflow.Member{Key: key.Str, Value: workflow.Value(value.Raw)}
		switch key.Str {
		case "properties", "$defs", "definitions":
			var named []workflow.Member
			for name, each := range objectIn(value).ForEach {
				named = append(named, workflow.Member{Key: name.Str, Value: withItems(each)})
			}
			member.Value = workflow.ObjectOf(named)
		case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf":
			member.Value = withItems(value)
		}
		members = append(members, member)
	}
	if slices.Contains(stringsAt(schema, "type"), "array") && !schema.Get("items").Exists() {
		members = append(members, workflow.Member{Key: "items", Value: workflow.Value("{}")})
	}
	return workflow.ObjectOf(members)
}

// objectIn gives nothing for any other value, which ForEach would take for a list of one.
func objectIn(value gjson.Result) gjson.Result {
	if !value.IsObject() {
		return gjson.Result{}
	}
	return value
}
