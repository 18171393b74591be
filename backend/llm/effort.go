package llm

import "strings"

// EffortInstead reports whether a call was refused for its effort, and gives the next one to try: a step
// towards the middle, and from there none at all. Each model takes its own few, and no table has them right.
func (e *Error) EffortInstead(effort string) (next string, refused bool) {
	words := strings.ToLower(e.Message)
	named := containsAny(words, "effort", "reasoning value", "reasoning is mandatory", "not support thinking", "thinking level", "thinking.type")
	// Gemini gives no reason when a model cannot stop thinking.
	implied := (effort == "none" || effort == "minimal") && strings.Contains(words, "contains an invalid argument")
	if e.Cause != Refused || effort == "" || !named && !implied {
		return "", false
	}
	return map[string]string{"none": "low", "minimal": "low", "xhigh": "high", "max": "xhigh"}[effort], true
}
