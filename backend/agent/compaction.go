package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

const (
	// oldResultBytes is what is kept of a tool's output once the model has acted on it.
	oldResultBytes = 240
	// The bounds of a summary.
	minSummaryTokens = 100
	maxSummaryTokens = 3000
)

// compact starts a segment in which everything but the prompts takes well under spare tokens.
// It cuts only before a model's turn, so a call and its result are kept or dropped together.
func (l *loop) compact(ctx context.Context, spare int) error {
	cut := len(l.messages) - 1
	for cut > 0 && l.messages[cut].Author != llm.Assistant {
		cut--
	}
	old := clipResults(l.messages[:cut], oldResultBytes)
	recent := clipResults(l.messages[cut:], spare/2*bytesPerToken/max(len(l.messages[cut].Calls), 1))
	// A quarter stays free, so that the next turn need not compact again.
	target := spare*3/4 + (len(l.task)+len(l.latest))/bytesPerToken + tokensPerMessage
	if trimmed := slices.Concat(old, recent); l.summary == "" && guessTokens(trimmed) <= target {
		l.notice("Tool output was trimmed to fit the context.")
		l.restate(ctx, trimmed)
		return nil
	}

	if guessTokens(recent) > spare*2/3 {
		old, recent = slices.Concat(old, recent), nil
	}
	summaryTokens := min(max(spare/4, minSummaryTokens), maxSummaryTokens)
	if l.summary == "" {
		if err := l.summarise(ctx, old, target, summaryTokens); err != nil {
			return err
		}
	}
	latest := l.latest
	if len(recent) > 0 && recent[len(recent)-1].Text == latest {
		latest = ""
	}
	opening := plaintext.Paragraphs(l.task, fmt.Sprintf(summaryPrompt, plaintext.Clip(l.summary, summaryTokens*bytesPerToken)), latest)
	l.restate(ctx, append([]llm.Message{{Author: llm.User, Text: opening}}, recent...))
	return nil
}

// clipResults shortens tool output, and drops reasoning, which no new segment carries.
func clipResults(messages []llm.Message, limit int) []llm.Message {
	clipped := slices.Clone(messages)
	for i := range clipped {
		message := &clipped[i]
		message.Reasoning = ""
		if message.Author != llm.ToolResult {
			continue
		}
		message.Text = plaintext.Clip(message.Text, limit)
		if len(message.Images)*tokensPerImage*bytesPerToken > limit {
			message.Text, message.Images = plaintext.Paragraphs(message.Text, "[image left out]"), nil
		}
	}
	return clipped
}

// summarise records a summary of about that many tokens, from a request that fits in inputTokens.
func (l *loop) summarise(ctx context.Context, messages []llm.Message, inputTokens, tokens int) error {
	var transcript strings.Builder
	for _, message := range messages {
		fmt.Fprintf(&transcript, "[%s] %s\n", message.Author, message.Text)
		for _, call := range message.Calls {
			fmt.Fprintf(&transcript, "%s(%s)\n", call.Name, plaintext.Clip(call.Arguments, 4*oldResultBytes))
		}
	}
	var reply llm.Reply
	var err error
	for range maxOverflows {
		asked := []llm.Message{{Author: llm.User, Text: plaintext.Clip(transcript.String(), inputTokens*bytesPerToken)}}
		reply, err = l.complete(ctx, l.request(fmt.Sprintf(summarisePrompt, tokens/2), asked, nil), guessTokens(asked), func(llm.Delta) {})
		if overflowOf(err) == nil {
			break
		}
		inputTokens = guessTokens(asked) / 2
	}
	if err != nil {
		return err
	}
	summary := strings.TrimSpace(withoutThinking(reply.Message.Text))
	if summary == "" {
		return workflow.Fail(workflow.WorkFailure, "the conversation has outgrown the context of %s, which gave an empty summary of it", l.model.Name)
	}
	l.add(Entry{Kind: SummaryEntry, Message: llm.Message{Author: llm.Assistant, Text: summary}, Model: l.model.Name})
	return l.sync()
}

// restate starts a segment for the current model. Reasoning stays behind: providers sign it
// against the exact history that it followed, and refuse it after any other.
func (l *loop) restate(ctx context.Context, messages []llm.Message) {
	l.beginSegment(ctx, Entry{Message: l.segment.Message, Restated: true}, messages)
}

func (l *loop) beginSegment(ctx context.Context, system Entry, messages []llm.Message) {
	system.Kind, system.Model, system.Restates = SystemEntry, l.model.Name, len(messages)
	entries := []Entry{system}
	for _, message := range messages {
		message.Reasoning, message.Native = "", nil
		entries = append(entries, Entry{Kind: MessageEntry, Message: l.legible(ctx, message), Restated: true})
	}
	l.add(entries...)
}
