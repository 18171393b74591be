package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

const (
	maxResultBytes = 50 << 10
	maxCallsAtOnce = 16
)

// runCalls settles the next pending call, or all the next ones that only read.
func (l *loop) runCalls(ctx context.Context) error {
	first := l.pending[0]
	keyed := l.writes(first) && l.tool(first).Keyed
	if l.started && !keyed {
		l.add(resultEntry(first, tools.Result{}, errors.New(unknownOutcomePrompt)))
		return nil
	}
	var answer *workflow.Answer
	if l.asked {
		answer, l.Answer = l.Answer, nil
	}
	batch := l.pending
	if writer := slices.IndexFunc(batch, l.writes); writer == 0 {
		batch = batch[:1]
		intent := Entry{Kind: IntentEntry, Message: llm.Message{CallID: first.ID}}
		if keyed {
			intent.Message.Text = rand.Text()
		}
		if !l.started {
			l.add(intent)
		}
	} else if writer > 0 {
		batch = batch[:writer]
	}
	if slices.ContainsFunc(batch, func(call llm.ToolCall) bool { return l.tool(call) != nil }) {
		if err := l.sync(); err != nil {
			return err
		}
	}

	results, interruptions := make([]Entry, len(batch)), make([]error, len(batch))
	var group errgroup.Group
	group.SetLimit(maxCallsAtOnce)
	for i, call := range batch {
		own := answer
		answer = nil
		group.Go(func() error {
			results[i], interruptions[i] = l.runCall(ctx, call, own)
			return nil
		})
	}
	_ = group.Wait() // Each call's error is in its own slot.

	for i, call := range batch {
		if question, ok := errors.AsType[*workflow.Question](interruptions[i]); ok {
			l.add(Entry{Kind: QuestionEntry, Message: llm.Message{CallID: call.ID, Text: question.Message}})
		}
		if interruptions[i] != nil {
			return interruptions[i]
		}
		results[i].Message = l.legible(ctx, results[i].Message)
		l.add(results[i])
	}
	return nil
}

// runCall gives the call's result, failures included. Its error means that there is no result yet.
func (l *loop) runCall(ctx context.Context, call llm.ToolCall, answer *workflow.Answer) (Entry, error) {
	if l.submits(call) {
		return l.submitted(call), nil
	}
	tool := l.tool(call)
	if tool == nil {
		return resultEntry(call, tools.Result{}, l.noSuchTool(call)), nil
	}
	arguments, err := argumentsOf(call)
	if err != nil {
		return resultEntry(call, tools.Result{}, err), nil
	}
	if ctx.Err() != nil {
		return Entry{}, ctx.Err()
	}
	progress := func(tail string) { l.show(Live{CallID: call.ID, Output: tail}) }
	result, err := tool.Run(ctx, tools.Call{Arguments: arguments, Key: l.key, Answer: answer, Progress: progress})
	if question, ok := errors.AsType[*workflow.Question](err); ok {
		return Entry{}, question
	}
	if err != nil && ctx.Err() != nil {
		return Entry{}, ctx.Err()
	}
	return resultEntry(call, result, err), nil
}

func (l *loop) tool(call llm.ToolCall) *tools.Tool {
	if i := slices.IndexFunc(l.Tools, func(tool tools.Tool) bool { return tool.Name == call.Name }); i >= 0 {
		return &l.Tools[i]
	}
	return nil
}

func (l *loop) writes(call llm.ToolCall) bool {
	tool := l.tool(call)
	return tool != nil && !tool.ReadOnly
}

// offered lists the tools as a model sees them.
func (a *Agent) offered() []llm.Tool {
	var offered []llm.Tool
	for _, tool := range a.Tools {
		offered = append(offered, tool.Tool)
	}
	if a.Submit != nil {
		final := a.Submit.Tool
		final.Final = true
		offered = append(offered, final)
	}
	return offered
}

// checkToolUse keeps a model that cannot call tools from "finishing" work that needs them.
func (l *loop) checkToolUse(ctx context.Context) error {
	if len(l.Tools) == 0 {
		return nil
	}
	if able := l.model.Client.Describe(ctx, l.model.ID).Tools; able == nil || *able {
		return nil
	}
	if slices.ContainsFunc(l.Tools, func(tool tools.Tool) bool { return !tool.ReadOnly && !tool.Dispensable }) {
		return workflow.Fail(workflow.WorkFailure, "%s cannot call tools; choose another model, or set the role's tools to none", l.model.Name)
	}
	if len(l.messages) == 1 {
		l.notice("%s cannot call tools, so it answers from the prompt alone.", l.model.Name)
	}
	return nil
}

func (l *loop) noSuchTool(call llm.ToolCall) error {
	var names []string
	for _, tool := range l.offered() {
		names = append(names, tool.Name)
	}
	return fmt.Errorf("refused: this role has no tool %q (its tools setting decides). It has: %s",
		call.Name, cmp.Or(strings.Join(names, ", "), "none"))
}

func argumentsOf(call llm.ToolCall) (workflow.Value, error) {
	arguments := workflow.Value(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
	if err := json.Unmarshal(arguments, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if arguments[0] != '{' {
		return nil, errors.New("the arguments must be a JSON object")
	}
	return arguments, nil
}

func resultEntry(call llm.ToolCall, result tools.Result, err error) Entry {
	text := result.Text
	if err != nil {
		text = plaintext.Paragraphs(text, err.Error())
	}
	// Valid text is the same after a trip through the journal, so a replayed request is too.
	text = plaintext.Clip(strings.ToValidUTF8(text, "\uFFFD"), maxResultBytes)
	return Entry{Kind: MessageEntry, Diff: result.Diff, Seen: result.Seen, Message: llm.Message{
		Author: llm.ToolResult, CallID: call.ID, Text: text, Images: result.Images, Failed: err != nil,
	}}
}

// legible puts a refusal in place of images that the model is known not to read.
func (l *loop) legible(ctx context.Context, message llm.Message) llm.Message {
	if len(message.Images) == 0 {
		return message
	}
	if vision := l.model.Client.Describe(ctx, l.model.ID).Vision; vision != nil && !*vision {
		message.Text = plaintext.Paragraphs(message.Text, fmt.Sprintf(noVisionPrompt, l.model.Name))
		message.Images, message.Failed = nil, true
	}
	return message
}
