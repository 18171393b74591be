package llm

import (
	"strings"

	"troupe/backend/plaintext"
)

// Blames reports whether a call was refused for its effort. Each model takes its own few, and no table has them right.
func (e *Error) Blames(effort string) bool {
	words := strings.ToLower(e.Message)
	named := plaintext.ContainsAny(words, "effort", "reasoning value", "reasoning is mandatory", "not support thinking", "thinking level", "thinking.type")
	// Gemini gives no reason when a model cannot stop thinking.
	implied := (effort == "none" || effort == "minimal") && strings.Contains(words, "contains an invalid argument")
	return e.Cause == Refused && effort != "" && (named || implied)
}
