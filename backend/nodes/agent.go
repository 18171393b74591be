package nodes

import (
	"context"
	"fmt"
	"slices"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/gate"
	"troupe/backend/plaintext"
	"troupe/backend/script"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// Agent is the keys of an agent node.
type Agent struct {
	Job
	Schema workflow.Value `json:"schema,omitempty" ts_type:"unknown" doc:"A JSON Schema that the output must fit."`
}

var agentKind = kind{
	Kind: workflow.Kind{
		Name: "agent", Keys: Agent{}, Required: "prompt", CallsModels: true, StaysEnabled: jobStaysEnabled,
		Validate: func(n *workflow.Node, faults workflow.Faults) {
			validateJob(n, faults)
			faults.Mapping("schema", workflow.KeysOf[Agent](n).Schema)
		},
		Guide: "prompt, role, model, effort, schema (JSON Schema of its output); checks [{run, minTests}], protect (globs), review {role, criteria} (a second agent that can send the work back), maxRework.",
	},
	run:     runAgent,
	traits:  agentTraits,
	sources: sourcesIn((*Agent).sources),
	check: func(n *workflow.Node) (field string, err error) {
		if schema := workflow.KeysOf[Agent](n).Schema; schema != nil {
			_, err = agent.ResultSchema(schema)
		}
		return "schema", err
	},
	needs:        agentNeeds,
	abilities:    agentAbilities,
	effects:      agentEffects,
	reusesItself: true,
}

// agentState is what an agent step keeps beside its conversations.
type agentState struct {
	gate.State
	// Terms is set where a placeholder gave any of them, so that they stay as they were when the step started.
	Terms *terms `json:"terms,omitempty"`
	// Disturbances is the run's count of them when the step last looked at the workspace.
	Disturbances int `json:"disturbances,omitempty"`
	// Worktree names an isolated step's.
	Worktree string `json:"worktree,omitempty"`
	// Team is a team's board. Anew is set once its captain has spoken in this run.
	Team *team.Board `json:"team,omitempty"`
	Anew bool        `json:"anew,omitempty"`
}

func runAgent(ctx context.Context, w *work) (outcome engine.Outcome, err error) {
	state, err := w.takeUp()
	if err != nil {
		return fails(err)
	}
	if w.succeededEarlier() && (!w.job().checked() || !w.run.disturbedSince(state)) {
		return w.reuse(), nil
	}
	release, err := w.claimWorkspace(ctx, &state)
	if err != nil {
		return fails(err)
	}
	defer func() { release(outcome.Output != nil) }()
	state.Disturbances = w.run.Notes.Disturbances
	passage, _, err := w.gate(ctx, &state)
	if err != nil {
		return fails(err)
	}
	if w.succeededEarlier() {
		var stands bool
		if state.State, stands, err = w.recheck(ctx, passage, state.State); err != nil {
			return fails(err)
		} else if stands {
			w.keepAgentState(state)
			return engine.Outcome{Output: w.earlier.Output, Reused: true}, nil
		}
	}
	first := w.Detail.Before == ""
	if err := w.beginChanges(ctx); err != nil {
		return fails(err)
	}
	defer w.endChanges(ctx)
	if first && w.holding.Load() && w.job().gated() {
		passage.Held = w.Detail.Before
	}
	if err := w.beginWork(state); err != nil {
		return fails(err)
	}
	output, err := passage.Run(ctx, state.State)
	w.Detail.Phase = ""
	return gives(output, err)
}

// takeUp gives the step's state: its own, an earlier run's, or a new one.
func (w *work) takeUp() (agentState, error) {
	if w.earlier != nil {
		w.State, w.Detail = w.earlier.State, w.earlier.Detail
		return stateOf[agentState](w), cannot("read the earlier conversation", w.run.Record.Inherit(w.Path, w.earlier.Run))
	}
	state := stateOf[agentState](w)
	if w.State == nil {
		// Starting afresh must not make a file that the last try tampered with the original.
		state.Touched = decoded[agentState](w.run.Unfinished[w.Path]).Touched
	}
	return state, nil
}

// recheck runs a reused step's checks again, unless the workspace is as they saw it.
func (w *work) recheck(ctx context.Context, passage *gate.Gate, state gate.State) (_ gate.State, stands bool, err error) {
	now, err := w.history().Snapshot(ctx)
	if err != nil || gate.AssuranceOf(state.Rounds, state.Overridden, now) != gate.Stale {
		return state, true, cannot("record the workspace", err)
	}
	if w.own == nil {
		defer w.run.leave(ctx)
	}
	return passage.Recheck(ctx, state)
}

// beginWork records what the step runs with. That, and all that the run did before, is on disk before a model is paid.
func (w *work) beginWork(state agentState) error {
	if w.Detail.RanWith == nil {
		worker, _ := workerOf(w.Document, w.Node)
		w.Detail.RanWith = new(w.ranWith(worker))
	}
	w.Detail.Phase = gate.Working
	w.keepAgentState(state)
	return w.Save(true)
}

func (w *work) keepAgentState(state agentState) {
	w.Detail.Rounds, w.Detail.Overridden, w.State = state.Rounds, state.Overridden, workflow.ValueOf(state)
}

// task is the prompt, followed by the dependencies' outputs unless the prompt picks from them itself.
func (w *work) task(ctx context.Context) (string, error) {
	template := w.job().Prompt
	prompt, err := w.text(ctx, "prompt", template)
	picks := slices.ContainsFunc(script.References(template, script.Template), func(reference script.Reference) bool {
		return reference.Name == "input" || reference.Name == "nodes"
	})
	if err != nil || picks {
		return prompt, err
	}
	parts := []string{prompt}
	for _, source := range w.Sources {
		// A trigger has nothing to say in a run without inputs.
		if string(source.Value) != "{}" || !w.isTrigger(source.Key) {
			parts = append(parts, plaintext.Tagged(fmt.Sprintf("output of=%q", source.Key), workflow.TextOf(source.Value)))
		}
	}
	return plaintext.Paragraphs(parts...), nil
}

func (w *work) isTrigger(id string) bool {
	step, _ := w.Scope.Ancestor(id) // It is a dependency.
	return workflow.KindOf(step.Kind).Starts
}
