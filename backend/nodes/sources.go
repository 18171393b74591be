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
	// seesResult is set where input is a round's value or an agent's answer, and not the node's own input.
	seesResult bool
}

// rewriteSources hands each of a node's sources to a function, and keeps any text that it gives in its place.
// A function that changes nothing may be used on a node that others are reading.
func rewriteSources(node *workflow.Node, rewrite func(source) string) {
	if node.IsNote() {
		return
	}
	r := rewriter{rewrite: rewrite}
	r.template("title", &node.Title)
	if sources := kinds[node.Kind].sources; sources != nil {
		sources(node, r)
	}
}

// sourcesIn shows a copy of a node's keys, which takes their place only if a source in it has changed.
func sourcesIn[K any](show func(*K, rewriter)) func(*workflow.Node, rewriter) {
	return func(node *workflow.Node, r rewriter) {
		keys, rewrite, changed := workflow.KeysOf[K](node), r.rewrite, false
		r.rewrite = func(each source) string {
			next := rewrite(each)
			changed = changed || next != each.text
			return next
		}
		if show(&keys, r); changed {
			node.Keys = keys
		}
	}
}

// rewriter is what a kind shows its sources to.
type rewriter struct {
	rewrite                  func(source) string
	takesSecrets, seesResult bool
}

func (r rewriter) withSecrets() rewriter {
	r.takesSecrets = true
	return r
}

func (r rewriter) ofResult() rewriter {
	r.seesResult = true
	return r
}

func (r rewriter) template(field string, text *string) { r.text(field, text, script.Template) }

func (r rewriter) expression(field string, text *string) { r.text(field, text, script.Expression) }

func (r rewriter) text(field string, text *string, form script.Form) {
	if *text == "" || form == script.Template && !strings.Contains(*text, "{{") {
		return
	}
	if next := r.rewrite(source{field, *text, form, r.takesSecrets, r.seesResult}); next != *text {
		*text = next
	}
}

// value is JSON whose strings may hold placeholders.
func (r rewriter) value(field string, value *workflow.Value) {
	if !bytes.Contains(*value, []byte("{{")) {
		return
	}
	next := rewriteStrings(*value, func(text string) string {
		r.template(field, &text)
		return text
	})
	if !bytes.Equal(next, *value) {
		*value = next
	}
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
