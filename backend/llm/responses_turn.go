package llm

import (
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

type responsesTurn struct {
	stream  func(Delta)
	history seal

	// items are as they were when done; only then is their encrypted reasoning whole.
	items []gjson.Result
	// ending is the response object of the last event.
	ending gjson.Result
}

func (t *responsesTurn) take(event gjson.Result) (bool, error) {
	switch event.Get("type").Str {
	case "response.output_text.delta":
		t.stream(Delta{Text: event.Get("delta").Str})
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		t.stream(Delta{Reasoning: event.Get("delta").Str})
	case "response.output_item.done":
		if item := event.Get("item"); item.IsObject() {
			t.items = append(t.items, item)
		}
	case "response.completed", "response.incomplete":
		t.ending = event.Get("response")
		if len(t.items) == 0 { // Some gateways announce no items.
			t.items = t.ending.Get("output").Array()
		}
		return true, nil
	case "response.failed":
		t.ending = event.Get("response")
		return true, streamFailure(firstOf(t.ending, "error", "status"))
	case "error":
		return true, streamFailure(firstOf(event, "error", "@this"))
	case "":
		if failure := firstOf(event, "error"); failure.Exists() {
			return true, streamFailure(failure)
		}
	}
	return false, nil
}

func (t *responsesTurn) bill() bill {
	count := func(path string) int64 { return t.ending.Get("usage." + path).Int() }
	return bill{usage: splitUsage(count("input_tokens"), count("input_tokens_details.cached_tokens"),
		count("input_tokens_details.cache_write_tokens"), count("output_tokens"))}
}

func (t *responsesTurn) reply() (Reply, error) {
	message := Message{Author: Assistant}
	var texts, thoughts, refusals []string
	var parts []workflow.Value
	for _, item := range t.items {
		parts = append(parts, workflow.Value(item.Raw))
		switch item.Get("type").Str {
		case "message":
			texts = append(texts, strings.Join(stringsAt(item, "content.#.text"), ""))
			refusals = append(refusals, stringsAt(item, "content.#.refusal")...)
		case "reasoning":
			thoughts = append(thoughts, stringsAt(item, "[summary.#.text,content.#.text].@flatten")...)
		case "function_call":
			message.addCall(ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").Str})
		}
	}
	message.Text, message.Reasoning = strings.Join(texts, "\n\n"), strings.Join(thoughts, "\n\n")
	incomplete := t.ending.Get("status").Str == "incomplete"
	// Reasoning that led to nothing is refused if sent back.
	if !incomplete && (message.Text != "" || len(message.Calls) > 0) {
		message.Native = t.history.close(message, parts)
	}
	reply := Reply{Message: message, CutOff: incomplete}
	switch {
	case !t.ending.Exists():
		return reply, errCutShort
	case t.ending.Get("incomplete_details.reason").Str == "content_filter":
		return reply, errFiltered
	case len(refusals) > 0:
		return reply, declined(strings.Join(refusals, " "))
	}
	return reply, nil
}
