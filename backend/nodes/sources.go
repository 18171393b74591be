package nodes

import (
	"bytes"
	"encoding/json"
	"strings"

	"troupe/backend/script"
	"troupe/backend/workflow"
)

// source is one piece of a node that holds code or placeholders.
type source struct {
	// field is its key in a file.
	field, text string
	form        script.Form
	// takesSecrets is set where placeholders may read secrets.
	takesSecrets bool
}

// rewriteSources hands each of a node's sources to a function, and keeps any text that it gives in its place.
// A function that changes nothing may be used on a node that others are reading.
func rewriteSources(node *workflow.Node, rewrite func(source) string) {
	one := func(field string, text *string, form script.Form) {
		if *text == "" || form == script.Template && !strings.Contains(*text, "{{") {
			return
		}
		if next := rewrite(source{field, *text, form, field == "url"}); next != *text {
			*text = next
		}
	}
	deep := func(field string, value *workflow.Value, takesSecrets bool) {
		if !bytes.Contains(*value, []byte("{{")) {
			return
		}
		next := rewriteStrings(*value, func(text string) string { return rewrite(source{field, text, script.Template, takesSecrets}) })
		if !bytes.Equal(next, *value) {
			*value = next
		}
	}
	if node.Kind == "note" {
		return
	}
	one("title", &node.Title, script.Template)
	one("text", &node.Text, script.Template)
	one("prompt", &node.Prompt, script.Template)
	one("protect", &node.ProtectFrom, script.Template)
	one("checks", &node.ChecksFrom, script.Template)
	one("faults", &node.Faults, script.Expression)
	if node.Review != nil {
		one("review.criteria", &node.Review.CriteriaFrom, script.Template)
	}
	one("code", &node.Code, script.Form(node.Language))
	one("command", &node.Command, script.Template)
	one("url", &node.URL, script.Template)
	one("condition", &node.Condition, script.Expression)
	one("select", &node.Select, script.Expression)
	one("items", &node.Items, script.Expression)
	one("concurrency", &node.ConcurrencyFrom, script.Template)
	one("until", &node.Until, script.Expression)
	if node.Kind == "loop" {
		one("key", &node.Key, script.Expression)
	}
	one("after", &node.After, script.Expression)
	one("locks", &node.Locks, script.Expression)
	one("message", &node.Message, script.Template)
	one("file", &node.File, script.Template)
	deep("env", &node.Env, true)
	deep("headers", &node.Headers, true)
	deep("body", &node.RequestBody, true)
	deep("with", &node.With, false)
	deep("value", &node.Value, false)
}

func eachSource(node *workflow.Node, visit func(source)) {
	rewriteSources(node, func(each source) string {
		visit(each)
		return each.text
	})
}

// rewriteStrings changes the strings in a value, but not its keys.
func rewriteStrings(value workflow.Value, rewrite func(string) string) workflow.Value {
	var items []workflow.Value
	changed := false
	within := func(part *workflow.Value) {
		next := rewriteStrings(*part, rewrite)
		changed, *part = changed || !bytes.Equal(next, *part), next
	}
	switch value = bytes.TrimSpace(value); value[0] {
	case '"':
		if text := workflow.TextOf(value); strings.Contains(text, "{{") {
			if next := rewrite(text); next != text {
				return workflow.ValueOf(next)
			}
		}
	case '{':
		members := workflow.MembersOf(value)
		for i := range members {
			within(&members[i].Value)
		}
		if changed {
			return workflow.ObjectOf(members)
		}
	case '[':
		_ = json.Unmarshal(value, &items) // Validation reports a value that is not JSON.
		for i := range items {
			within(&items[i])
		}
		if changed {
			return workflow.ArrayOf(items)
		}
	}
	return value
}
