package agent

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"troupe/backend/llm"
	"troupe/backend/workflow"
)

const firstBackoff = 250 * time.Millisecond

func (l *loop) request(system string, messages []llm.Message, tools []llm.Tool) llm.Request {
	return llm.Request{
		Model: l.model.ID, Effort: l.Effort, MaxOutputTokens: l.MaxOutputTokens,
		System: system, Messages: messages, Tools: tools, Caller: l.Caller,
	}
}

// complete calls the model, again if the infrastructure fails. The request is of about that many tokens.
func (l *loop) complete(ctx context.Context, request llm.Request, tokens int, stream func(llm.Delta)) (llm.Reply, error) {
	backoff := firstBackoff
	for retries := 0; ; retries++ {
		reply, err := l.completeOnce(ctx, request, tokens, stream)
		if err == nil {
			return reply, nil
		}
		l.show(Live{Restart: true})
		if ctx.Err() != nil {
			return reply, ctx.Err()
		}
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || failure.Cause != llm.Transient || retries >= l.MaxRetries {
			return reply, err
		}
		// Jitter keeps the steps of a fan-out from all coming back at once.
		wait := max(failure.RetryAfter, backoff+rand.N(backoff/2))
		backoff *= 8
		l.notice("%s: %s. Trying again in %s.", l.model.Name, failure.Message, wait.Round(100*time.Millisecond))
		if err := l.sleep(ctx, wait); err != nil {
			return reply, err
		}
	}
}

func (l *loop) completeOnce(ctx context.Context, request llm.Request, tokens int, stream func(llm.Delta)) (reply llm.Reply, err error) {
	if l.Budget != nil {
		var cost float64
		if price := l.model.Client.Describe(ctx, l.model.ID).Price; price != nil {
			cost = float64(tokens) * price.Input / 1e6
		}
		done, err := l.Budget.Admit(ctx, tokens, cost)
		if err != nil {
			return reply, err
		}
		defer func() { done(reply.Usage, reply.CostUSD) }()
	}
	reply, err = l.model.Client.Complete(ctx, request, stream)
	// A call that failed before any token was counted cost nothing, and must not make the run's cost unknown.
	if err != nil && reply.Usage.Tokens() == 0 {
		return llm.Reply{}, err
	}
	reply.Usage.Calls = 1
	l.Journal.Spent(Call{Role: l.Role, Model: l.model.Name, Usage: reply.Usage, CostUSD: reply.CostUSD})
	l.unsynced = true
	return reply, err
}

func (l *loop) sleep(ctx context.Context, span time.Duration) error {
	if l.Sleep != nil {
		return l.Sleep(ctx, span)
	}
	select {
	case <-time.After(span):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// fallBackOrFail moves to the other model if this one is unavailable, and otherwise gives the step's error.
func (l *loop) fallBackOrFail(err error) error {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		return err
	}
	switch failure.Cause {
	case llm.Refused, llm.ContextFull:
		if failure.Blames(l.Effort) {
			return workflow.Fail(workflow.WorkFailure, "%s refused the effort %s; choose another, or leave it out: %s", l.model.Name, l.Effort, failure.Message)
		}
		return workflow.Fail(workflow.WorkFailure, "%s: %s", l.model.Name, failure.Message)
	case llm.Transient, llm.QuotaSpent, llm.BadAddress:
		if l.Fallback == nil || l.Fallback.Name == l.Model.Name || l.switched {
			break
		}
		other := *l.Fallback
		if l.model.Name == other.Name {
			other = l.Model
		}
		l.notice("%s: %s. Going on with %s.", l.model.Name, failure.Message, other.Name)
		l.switched = true
		l.use(other)
		return nil
	case llm.BadKey:
	}
	return workflow.Fail(workflow.InfrastructureFailure, "%s: %s", l.model.Name, failure.Message)
}
