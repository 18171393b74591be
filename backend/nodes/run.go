// Package nodes does the work of each kind of node, and says what a workflow needs before it runs.
package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/llm"
	"troupe/backend/mask"
	"troupe/backend/script"
	"troupe/backend/team"
	"troupe/backend/tools"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// Run is all that the steps of one run work with. It is the engine's Kinds.
type Run struct {
	ID       string
	Snapshot *workflow.Snapshot
	Scripts  *script.Runtime
	// Tools names the workspace, the sandbox and whether a person has consented to unconfined commands.
	Tools tools.Env
	// History records the workspace, and Hold shares it out.
	History *workspace.Workspace
	Hold    *Hold
	Notes   Notes
	// Branch is nil unless the workspace is a worktree of the run's own branch.
	Branch *Branch
	// Unfinished holds the State of each step that the runs before left unfinished, whether or not it has been edited since.
	Unfinished map[string]workflow.Value

	Clients map[string]llm.Client
	Secrets map[string]string
	Mask    *mask.Mask
	Budget  agent.Budget
	Record  Record
	// Watch is shown what a step is writing, from many goroutines at once.
	Watch func(path, seat string, live agent.Live)
	// Wake has the engine call the step at a path, whose children are at work.
	Wake func(path string)

	leases      sync.Map
	budgets     sync.Map
	remembering sync.Mutex
	noting      sync.Mutex
	// writing counts the commands and tool calls that may be changing the workspace. noting guards it.
	writing int
}

// Record is where a run keeps what the engine does not.
type Record interface {
	// Conversation is the journal of one agent of a step. With fresh, it is known to hold nothing yet.
	Conversation(path, seat string, fresh bool) agent.Journal
	// OutputIn and ConversationIn read a run that this one continues. They give nothing once that run has been deleted.
	OutputIn(run, path string) (workflow.Value, error)
	ConversationIn(run, path, seat string) ([]agent.Entry, error)
	// Inherit gives a step the conversations and the mail that it had in an earlier run.
	Inherit(path, earlierRun string) error
	// Step reads a step as it is recorded so far, with its usage.
	Step(path string) (engine.Record, error)
	// SpentAt adds up a step's calls in this run and in those that it continues.
	SpentAt(path string) (workflow.Usage, *float64, error)
	// SpentUnder adds up the calls of the steps within one, and the prices that are known.
	SpentUnder(path string) (workflow.Usage, float64, error)
	// Post is the mail of the team at a path.
	Post(path string) team.Post
	// SaveFile keeps a file with the run, under that name if it is free, and gives its path.
	SaveFile(name string, content []byte) (string, error)
	SaveNotes(notes workflow.Value) error
	State(workflowName string) ([]workflow.Member, error)
	// LockState keeps every other run from remembering anything for that workflow.
	LockState(ctx context.Context, workflowName string) (unlock func(), err error)
	Remember(workflowName, key string, value workflow.Value) error
}

// work is one call of a kind.
type work struct {
	*engine.Step
	run   *Run
	scope scope
	// earlier is the step in the run that this one continues, on the one call that may take it over.
	earlier *engine.Earlier
	// holding is set while the call has the workspace, which it must not ask for twice.
	holding atomic.Bool
	// mixed is set once another writer has been at work beside this one.
	mixed *atomic.Bool
	// own is set once an isolated step has its worktree.
	own *isolation
}

// Run does a step's work, or takes it over from an earlier run, and keeps secrets out of the outcome.
func (r *Run) Run(ctx context.Context, step *engine.Step) engine.Outcome {
	w := &work{Step: step, run: r}
	w.scope = scope{work: w, input: step.Input}
	outcome, err := w.do(ctx)
	outcome.Output = r.Mask.Value(outcome.Output)
	if question, asks := errors.AsType[*workflow.Question](err); asks {
		question.Message, question.Value = r.Mask.Text(question.Message), r.Mask.Value(question.Value)
		outcome.Err = question
	} else if err != nil {
		outcome.Err = &workflow.Failure{Kind: workflow.FailureOf(err).Kind, Message: r.Mask.Text(err.Error())}
	}
	return outcome
}

func (w *work) do(ctx context.Context) (outcome engine.Outcome, err error) {
	if given, found := w.run.Snapshot.GivenTo(w.Document, w.Node); found {
		w.Detail = given.Detail
		return engine.Outcome{Output: given.Output, Port: given.Port, Reused: !given.Detail.Pinned}, nil
	}
	if w.Node.Disabled {
		w.Detail.Disabled = true
		return engine.Outcome{Output: w.Input, Reused: w.Earlier != nil}, nil
	}
	kind := kinds[w.Node.Kind]
	if w.Fresh || w.Interrupted && w.State == nil {
		w.earlier = w.Earlier
		if w.Title, err = w.text(ctx, "title", w.Node.Title); err != nil {
			return outcome, err
		}
	}
	if w.succeededEarlier() && !kind.reusesItself {
		return w.reuse(), nil
	}
	return kind.run(ctx, w)
}

func (w *work) succeededEarlier() bool {
	return w.earlier != nil && w.earlier.Status == workflow.Succeeded
}

func (w *work) reuse() engine.Outcome {
	w.Detail = w.earlier.Detail
	return engine.Outcome{Output: w.earlier.Output, Port: w.earlier.Port, Reused: true}
}

// stateOf reads what the step's kind has saved. It is the zero S at first.
func stateOf[S any](w *work) S { return decoded[S](w.State) }

func decoded[T any](value workflow.Value) (data T) {
	if value != nil {
		_ = json.Unmarshal(value, &data) // This package wrote it from the same type.
	}
	return data
}

func gives(output workflow.Value, err error) (engine.Outcome, error) {
	if err != nil {
		return engine.Outcome{}, err
	}
	return engine.Outcome{Output: output}, nil
}

func fails(err error) (engine.Outcome, error) { return engine.Outcome{}, err }

func cannot(what string, err error) error {
	if err == nil {
		return nil
	}
	return workflow.Fail(workflow.InfrastructureFailure, "Troupe could not %s: %v", what, err)
}
