package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"troupe/backend/llm"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

const (
	defaultMaxTurns = 100
	maxRepeats      = 5
)

// Model is one model of one provider.
type Model struct {
	// Name is provider/model; ID is the model as its provider knows it.
	Name   string
	ID     string
	Client llm.Client
}

// Agent holds one conversation. All that it knows is in its Journal, so another Agent
// with the same settings, in any process, can carry the conversation on.
type Agent struct {
	Role            string
	Model           Model
	Fallback        *Model
	Effort          string
	MaxOutputTokens int
	// System is read only when the conversation starts: from then on the journal's holds.
	System string
	// Tools is all that the agent can do. A call to any other is refused.
	Tools []tools.Tool
	// Submit, if set, is the only way to give a final answer.
	Submit *Submit
	// MaxTurns bounds the model's turns after each prompt. Zero means 100.
	MaxTurns int
	// MaxRetries bounds the retries in a row after an infrastructure failure. Zero means none.
	MaxRetries int
	Caller     string
	Journal    Journal
	// Answer goes to the tool call that the journal shows to be waiting for one.
	Answer *workflow.Answer

	// The rest are optional.

	Budget Budget
	// Unhurried lets Ask return an answer before it is on disk, for a caller that syncs before anything acts on it.
	Unhurried bool
	// Prior gives the messages that a new conversation starts from.
	Prior func() ([]llm.Message, error)
	// Mailboxes give rows to add before each of the model's turns. Storing a row marks its mail as read.
	Mailboxes []func() ([]Entry, error)
	// Live may be called from several goroutines at once.
	Live func(Live)
	// OnModel is told when the conversation is on another model than the one last named.
	OnModel func(name string)
	// Sleep waits between retries, or until the context ends.
	Sleep func(context.Context, time.Duration) error
}

// loop is the work of one Ask.
type loop struct {
	*Agent
	conversation
	model Model
	// switched keeps the loop from going back and forth between two models that are both down.
	switched bool
	// namedLimit is the context's size according to the model's own refusal.
	namedLimit int
	unsynced   bool
}

// Ask makes sure that prompt n (from 0) is in the conversation, and returns its final answer.
// What the journal already holds is never done again. The error is a *workflow.Failure,
// a *workflow.Question from a tool, or the context's.
func (a *Agent) Ask(ctx context.Context, n int, prompt string) (workflow.Value, error) {
	entries, err := a.Journal.Entries()
	if err != nil {
		return nil, workflow.Fail(workflow.InfrastructureFailure, "the conversation could not be read: %v", err)
	}
	l := &loop{Agent: a, model: a.Model}
	for _, entry := range entries {
		l.apply(entry)
		for _, tool := range a.Tools {
			if entry.Seen != nil && tool.Recall != nil {
				tool.Recall(entry.Seen)
			}
		}
	}
	if n > len(l.answers) {
		return nil, workflow.Fail(workflow.InfrastructureFailure, "the earlier part of the conversation is missing; run the step again from its start")
	}
	if a.Fallback != nil && l.segment.Model == a.Fallback.Name {
		l.use(*a.Fallback)
	}
	for err == nil && len(l.answers) <= n {
		err = l.step(ctx, n, prompt)
	}
	if err != nil || !a.Unhurried {
		err = cmp.Or(l.sync(), err)
	}
	if err != nil {
		return nil, err
	}
	return l.answers[n], nil
}

// step does the one thing that the conversation calls for next.
func (l *loop) step(ctx context.Context, n int, prompt string) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case l.segment.Kind == "":
		return l.open(ctx)
	case l.prompts <= n:
		l.add(Entry{Kind: MessageEntry, Message: llm.Message{Author: llm.User, Text: prompt}, Prompt: true})
	case len(l.pending) > 0:
		return l.runCalls(ctx)
	case l.Submit != nil && l.refusals > l.Submit.Repairs:
		return l.stop("no acceptable answer came through %s: %s", l.Submit.Name, l.refusal)
	case l.owesReminder:
		reminder := fmt.Sprintf(refusedPrompt, l.refusal, l.Submit.Name)
		l.add(Entry{Kind: MessageEntry, Message: llm.Message{Author: llm.User, Text: reminder}})
	case max(l.sameCalls.length, l.sameTurns.length) >= maxRepeats:
		return l.stop("the agent is stuck: it repeated the same call (%s) with the same result five times running", l.lastTool)
	case l.turns >= cmp.Or(l.MaxTurns, defaultMaxTurns):
		return l.stop("the agent had not finished after %d turns; raise maxTurns or narrow the task", l.turns)
	case l.segment.Model != l.model.Name:
		l.restate(ctx, l.messages)
	default:
		return l.takeTurn(ctx)
	}
	return nil
}

func (l *loop) open(ctx context.Context) (err error) {
	var prior []llm.Message
	if l.Prior != nil {
		if prior, err = l.Prior(); err != nil {
			return workflow.Fail(workflow.InfrastructureFailure, "the conversation to start from could not be read: %v", err)
		}
	}
	l.beginSegment(ctx, Entry{Message: llm.Message{Text: l.System}}, prior)
	return nil
}

// Recall gives the messages that a conversation's rows add up to, less a last turn whose calls are unanswered.
func Recall(entries []Entry) []llm.Message {
	var c conversation
	for _, entry := range entries {
		c.apply(entry)
	}
	if len(c.pending) > 0 {
		return c.messages[:len(c.messages)-1-len(c.thisTurn.calls)+len(c.pending)]
	}
	return c.messages
}

func (l *loop) readMail() error {
	for _, mailbox := range l.Mailboxes {
		entries, err := mailbox()
		if err != nil {
			return workflow.Fail(workflow.InfrastructureFailure, "the mail could not be read: %v", err)
		}
		if len(entries) > 0 {
			l.add(entries...)
		}
	}
	return nil
}

// takeTurn gets the model's next turn and records it.
func (l *loop) takeTurn(ctx context.Context) error {
	if err := l.checkToolUse(ctx); err != nil {
		return err
	}
	if err := l.readMail(); err != nil {
		return err
	}
	if len(l.messages) > 1 {
		if err := l.sync(); err != nil {
			return err
		}
	}
	reply, err := l.replyWithinContext(ctx)
	if err != nil {
		return l.fallBackOrFail(err)
	}
	turn := Entry{Kind: MessageEntry, Message: reply.Message, Model: l.model.Name, InputTokens: reply.Usage.Sent()}
	turn.Message.Author = llm.Assistant
	said := withoutThinking(turn.Message.Text)
	var fault string
	switch {
	case reply.CutOff:
		fault = "the reply was cut off by the output cap; raise maxOutputTokens or ask for less"
	case len(turn.Message.Calls) > 0:
	case strings.TrimSpace(said) == "":
		fault = "the reply was empty"
	case l.Submit != nil:
		turn.Result, turn.Refusal = outcome(l.Submit.FromText(said))
	}
	switch {
	case fault == "":
	case l.Submit != nil && l.Submit.RepairsSilence:
		turn.Message, turn.Refusal = llm.Message{Author: llm.Assistant, Text: strings.TrimSpace(said + " […]")}, fault
	default:
		turn.Unused = true
		l.add(turn)
		return l.stop("%s: %s", l.model.Name, fault)
	}
	l.add(turn)
	return nil
}

func (l *loop) use(model Model) {
	l.model, l.namedLimit = model, 0
	if l.OnModel != nil {
		l.OnModel(model.Name)
	}
}

func (l *loop) add(entries ...Entry) {
	l.Journal.Append(entries...)
	l.unsynced = true
	for _, entry := range entries {
		l.apply(entry)
	}
}

func (l *loop) notice(format string, args ...any) {
	l.add(Entry{Kind: NoticeEntry, Message: llm.Message{Text: fmt.Sprintf(format, args...)}})
}

func (l *loop) stop(format string, args ...any) error {
	failure := workflow.Fail(workflow.WorkFailure, format, args...)
	l.add(Entry{Kind: StopEntry, Message: llm.Message{Text: failure.Message}})
	return failure
}

func (l *loop) sync() error {
	if !l.unsynced {
		return nil
	}
	if err := l.Journal.Sync(); err != nil {
		return workflow.Fail(workflow.InfrastructureFailure, "the conversation could not be saved: %v", err)
	}
	l.unsynced = false
	return nil
}

func (l *loop) show(live Live) {
	if l.Live != nil {
		l.Live(live)
	}
}
