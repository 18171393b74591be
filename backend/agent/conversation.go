package agent

import (
	"crypto/sha256"
	"encoding/json"
	"strings"

	"troupe/backend/llm"
	"troupe/backend/workflow"
)

// conversation is what a journal's rows add up to. Live work and replay both go through apply,
// so they cannot disagree, and any prefix of the rows is a state to go on from.
type conversation struct {
	// segment is the system entry in force, and messages are what its model sees.
	segment  Entry
	messages []llm.Message
	// opening holds the rows of a segment that is not yet whole.
	opening []Entry
	// summary is paid for, but no segment starts from it yet.
	summary string
	measure measure

	prompts int
	// task is the first prompt, and latest the last one after it.
	task, latest string
	answers      []workflow.Value

	// pending lists the last turn's calls that have no result. Results follow in the same order,
	// so nothing relies on a model's call ids being unique.
	pending []llm.ToolCall
	// started and asked are about the first pending call.
	started, asked bool
	key            string
	thisTurn       turnSoFar
	refusal        string
	owesReminder   bool
	lastTool       string

	progress
}

// progress is what the limits are counted from, since the last prompt or stop.
type progress struct {
	turns, refusals      int
	sameCalls, sameTurns streak
}

type turnSoFar struct {
	calls   []llm.ToolCall
	result  workflow.Value
	refused bool
	mark    mark
}

type mark = [sha256.Size]byte

// streak counts how many times running the same thing has happened.
type streak struct {
	last   mark
	length int
}

func (s *streak) extend(next mark) {
	if next != s.last {
		*s = streak{last: next}
	}
	s.length++
}

func (c *conversation) apply(entry Entry) {
	switch {
	case entry.Kind == SystemEntry:
		c.opening = []Entry{entry}
		c.openIfWhole()
	case entry.Restated:
		c.opening = append(c.opening, entry)
		c.openIfWhole()
	case entry.Kind == IntentEntry:
		c.started, c.asked, c.key = true, false, entry.Message.Text
	case entry.Kind == QuestionEntry:
		c.started, c.asked = false, true
	case entry.Kind == SummaryEntry:
		c.summary = entry.Message.Text
	case entry.Kind == StopEntry:
		c.progress = progress{}
	case entry.Kind == MessageEntry && !entry.Unused:
		c.applyMessage(entry)
	}
}

func (c *conversation) openIfWhole() {
	if len(c.opening) <= c.opening[0].Restates {
		return
	}
	if c.opening[0].Model != c.segment.Model {
		c.measure = measure{}
	}
	c.segment, c.messages, c.summary = c.opening[0], nil, ""
	for _, entry := range c.opening[1:] {
		c.messages = append(c.messages, entry.Message)
	}
	c.opening = nil
}

func (c *conversation) applyMessage(entry Entry) {
	c.summary, c.owesReminder = "", false
	switch {
	case entry.Message.Author == llm.Assistant:
		c.applyTurn(entry)
	case entry.Message.Author == llm.ToolResult:
		c.applyResult(entry)
	case entry.Prompt && c.prompts == 0:
		c.prompts, c.task = 1, entry.Message.Text
	case entry.Prompt:
		c.prompts++
		c.latest, c.progress = entry.Message.Text, progress{}
	}
	c.messages = append(c.messages, entry.Message)
}

func (c *conversation) applyTurn(entry Entry) {
	c.turns++
	if entry.InputTokens > 0 {
		c.measure = measure{guessed: guessTokens(c.messages), counted: entry.InputTokens}
	}
	c.pending, c.thisTurn = entry.Message.Calls, turnSoFar{calls: entry.Message.Calls}
	switch {
	case len(c.pending) > 0:
	case entry.Refusal != "":
		c.refusals++
		c.refusal, c.owesReminder = entry.Refusal, true
	case entry.Result != nil:
		c.answers = append(c.answers, entry.Result)
	default:
		c.answers = append(c.answers, workflow.ValueOf(withoutThinking(entry.Message.Text)))
	}
}

func (c *conversation) applyResult(entry Entry) {
	call, turn := c.pending[0], &c.thisTurn
	c.pending, c.started, c.asked, c.lastTool = c.pending[1:], false, false, call.Name

	outcome := markOf(call, entry.Message)
	c.sameCalls.extend(outcome)
	turn.mark = sha256.Sum256(append(turn.mark[:], outcome[:]...))
	if entry.Result != nil {
		turn.result = entry.Result
	}
	if entry.Refusal != "" {
		turn.refused, c.refusal = true, entry.Refusal
	}
	if len(c.pending) > 0 {
		return
	}
	c.sameTurns.extend(turn.mark)
	if turn.refused {
		c.refusals++
	} else if turn.result != nil {
		c.answers = append(c.answers, turn.result)
	}
}

// markOf is equal for equal calls with equal results, however the arguments are spaced or ordered.
func markOf(call llm.ToolCall, result llm.Message) mark {
	var arguments any
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
		arguments = call.Arguments
	}
	return sha256.Sum256(workflow.ValueOf([]any{call.Name, arguments, result.Text, result.Images}))
}

// withoutThinking drops the reasoning that some servers leave at the start of a reply.
// Reasoning that never ends leaves nothing.
func withoutThinking(text string) string {
	for _, tag := range []string{"think>", "thinking>"} {
		if thought, ok := strings.CutPrefix(strings.TrimSpace(text), "<"+tag); ok {
			_, said, _ := strings.Cut(thought, "</"+tag)
			return strings.TrimSpace(said)
		}
	}
	return text
}
