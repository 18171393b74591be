package service

import (
	"encoding/json"
	"strings"

	"troupe/backend/workflow"
)

const requestRunes = 120

// requestTitle tells a run from others of its workflow by the first line of its request, if it has one.
func requestTitle(inputs workflow.Value) string {
	var given struct{ Request string }
	_ = json.Unmarshal(inputs, &given) // A request that is no text gives no title.
	line, _, _ := strings.Cut(strings.TrimSpace(given.Request), "\n")
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) > requestRunes {
		title = append(title[:requestRunes-1], '…')
	}
	return string(title)
}
