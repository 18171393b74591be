package nodes

import (
	"context"
	"errors"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/llm"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// Preview is the first request of a step's agent.
type Preview struct {
	llm.Request
	RanWith workflow.RanWith
	// Tokens is the estimate that budgets go by.
	Tokens int
}

var errPreviewed = errors.New("the request was only looked at")

// Preview seats a step's agent as its run would, and stops it at its first request. Nothing is sent or stored.
func (r *Run) Preview(ctx context.Context, step *engine.Step) (Preview, error) {
	w := &work{Step: step, run: r}
	w.scope = scope{work: w, input: step.Input}
	role, _ := workerOf(w.Document, w.Node)
	seen := &lookingGlass{Preview: Preview{RanWith: w.ranWith(role)}}
	w.Detail.RanWith = &seen.RanWith
	task, first, err := w.firstToSpeak(ctx)
	if err != nil {
		return Preview{}, err
	}
	first.Model.Client, first.Budget, first.Journal, first.Live = maskedClient{seen, r.Mask}, seen, &scratchJournal{}, nil
	if _, err = first.Ask(ctx, 0, task); !errors.Is(err, errPreviewed) {
		return Preview{}, err
	}
	return seen.Preview, nil
}

func (w *work) firstToSpeak(ctx context.Context) (task string, first *agent.Agent, err error) {
	state := &agentState{Team: &team.Board{}}
	if w.Node.Kind == "team" {
		crew := &crew{work: w, state: state}
		passage, err := crew.assemble(ctx)
		if err != nil {
			return "", nil, err
		}
		return passage.Task, crew.team.Captain, nil
	}
	passage, worker, err := w.gate(ctx, state)
	if err != nil {
		return "", nil, err
	}
	return passage.Task, worker, nil
}

// lookingGlass is a provider and a budget that only note what they are asked.
type lookingGlass struct {
	llm.Client
	Preview
}

func (l *lookingGlass) Describe(context.Context, string) llm.ModelInfo { return llm.ModelInfo{} }

func (l *lookingGlass) Complete(_ context.Context, request llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	l.Request = request
	return llm.Reply{}, errPreviewed
}

func (l *lookingGlass) Admit(_ context.Context, tokens int, _ float64) (func(workflow.Usage, *float64), error) {
	l.Tokens = tokens
	return func(workflow.Usage, *float64) {}, nil
}

// scratchJournal is a conversation that is not kept.
type scratchJournal struct{ calls []agent.Call }

func (*scratchJournal) Entries() ([]agent.Entry, error) { return nil, nil }
func (*scratchJournal) Append(...agent.Entry)           {}
func (*scratchJournal) Sync() error                     { return nil }
func (j *scratchJournal) Spent(call agent.Call)         { j.calls = append(j.calls, call) }

// Chat gives a role's next turn in a conversation outside any run, and the calls that it took. The role has no tools there.
func (r *Run) Chat(ctx context.Context, role workflow.Role, prior []llm.Message, text string, live func(agent.Live)) (string, []agent.Call, error) {
	journal, seated := &scratchJournal{}, r.agentOf(role, "")
	seated.Journal, seated.Live, seated.MaxRetries = journal, live, defaultRetries
	seated.Prior = func() ([]llm.Message, error) { return prior, nil }
	// Nothing can come of a tool call, so a model that insists is not paid for long.
	seated.MaxTurns = 3
	answer, err := seated.Ask(ctx, 0, text)
	if err != nil {
		return "", journal.calls, err
	}
	return workflow.TextOf(answer), journal.calls, nil
}
