package service

import (
	"encoding/json"
	"strings"

	"troupe/backend/workflow"
)

const runTitleRunes = 120

// runTitle tells a run from others of its workflow, by the first line of the first text input that is not at its default.
func runTitle(doc *workflow.Document, inputs workflow.Value) string {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(inputs, &given) // What is no text gives no title.
	for _, input := range doc.Inputs {
		var text, usual string
		_, _ = json.Unmarshal(given[input.Name], &text), json.Unmarshal(input.Default, &usual)
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		if line == "" || text == usual {
			continue
		}
		title := []rune(strings.Join(strings.Fields(line), " "))
		if len(title) > runTitleRunes {
			title = append(title[:runTitleRunes-1], '…')
		}
		return string(title)
	}
	return ""
}
