package llm

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

// function is a tool as both of OpenAI's formats describe it.
type function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Parameters  workflow.Value `json:"parameters"`
}

func functionOf(tool Tool) function {
	if len(tool.Parameters) == 0 {
		tool.Parameters = workflow.Value(`{"type":"object","properties":{}}`)
	}
	return function{tool.Name, tool.Description, portable(tool.Parameters)}
}

func (i Image) dataURL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// replayable is the arguments as a server will take them back: many refuse anything but a JSON object.
func (c ToolCall) replayable() string {
	if !gjson.Valid(c.Arguments) || !gjson.Parse(c.Arguments).IsObject() {
		return "{}"
	}
	return c.Arguments
}

// addCall makes sure that a call has arguments, and an id that its result can name without doubt.
func (m *Message) addCall(call ToolCall) {
	if call.ID == "" || slices.ContainsFunc(m.Calls, func(earlier ToolCall) bool { return earlier.ID == call.ID }) {
		call.ID = "call_" + rand.Text()[:12]
	}
	call.Arguments = cmp.Or(strings.TrimSpace(call.Arguments), "{}")
	m.Calls = append(m.Calls, call)
}

// splitUsage takes the cached tokens out of an input total that includes them, as OpenAI's formats do.
func splitUsage(input, cacheRead, cacheWrite, output int64) workflow.Usage {
	return workflow.Usage{
		Input: int(max(input-cacheRead-cacheWrite, 0)), CacheRead: int(cacheRead), CacheWrite: int(cacheWrite), Output: int(output),
	}
}

func declined(words string) *Error {
	return failf(Refused, "the model declined to answer: %s", cmp.Or(words, "it gave no reason"))
}

var errFiltered = &Error{Cause: Refused, Message: "its content filter stopped the reply"}

// firstOf gives the first of these paths that holds something other than null.
func firstOf(document gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := document.Get(path); value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

func stringsAt(document gjson.Result, path string) []string {
	var texts []string
	for _, item := range document.Get(path).Array() {
		texts = append(texts, item.Str)
	}
	return texts
}
