package agent

import (
	"errors"
	"fmt"
	"slices"

	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// Submit is a tool through which an agent gives a structured final answer.
// The errors of its functions go back to the model, for it to try again.
type Submit struct {
	llm.Tool
	// FromCall reads the answer from the tool's arguments, a JSON object.
	FromCall func(arguments workflow.Value) (workflow.Value, error)
	// FromText reads it from a reply that made no call.
	FromText func(text string) (workflow.Value, error)
	// Repairs is how many refused answers the model may follow with another.
	Repairs int
	// RepairsSilence counts an empty or cut-off reply as a refused answer, not as the end.
	RepairsSilence bool
}

func (l *loop) submits(call llm.ToolCall) bool { return l.Submit != nil && call.Name == l.Submit.Name }

// submitted is the result of a call to the Submit tool.
func (l *loop) submitted(call llm.ToolCall) Entry {
	result, refusal := outcome(l.readSubmission(call))
	entry := resultEntry(call, tools.Result{Text: "Accepted."}, nil)
	if refusal != "" {
		entry = resultEntry(call, tools.Result{}, fmt.Errorf(refusedPrompt, refusal, l.Submit.Name))
	}
	entry.Result, entry.Refusal = result, refusal
	return entry
}

func (l *loop) readSubmission(call llm.ToolCall) (workflow.Value, error) {
	differs := func(other llm.ToolCall) bool { return l.submits(other) && other.Arguments != call.Arguments }
	if slices.ContainsFunc(l.thisTurn.calls, differs) {
		return nil, errors.New("one turn gave different answers; give one")
	}
	arguments, err := argumentsOf(call)
	if err != nil {
		return nil, err
	}
	return l.Submit.FromCall(arguments)
}

func outcome(result workflow.Value, err error) (_ workflow.Value, refusal string) {
	if err != nil {
		return nil, plaintext.Clip(err.Error(), 2000)
	}
	return result, ""
}
