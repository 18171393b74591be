package nodes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"troupe/backend/agent"
	"troupe/backend/gate"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

const defaultMaxRework = 2

// terms are what a gate holds the work to.
type terms struct {
	Protect  []string         `json:"protect,omitempty"`
	Checks   []workflow.Check `json:"checks,omitempty"`
	Criteria []string         `json:"criteria,omitempty"`
}

// gate sets the step's agents and gate up. Its saves keep state current.
func (w *work) gate(ctx context.Context, state *agentState) (*gate.Gate, *agent.Agent, error) {
	job, cast := w.job(), castOf(w.Document, w.Node)
	task, err := w.task(ctx)
	if err != nil {
		return nil, nil, err
	}
	held, err := w.terms(ctx, state)
	if err != nil {
		return nil, nil, err
	}
	worker, err := w.worker(ctx, cast[0])
	if err != nil {
		return nil, nil, err
	}
	w.Detail.Task = &workflow.Task{Assignee: job.Role, Attempt: 1, Reviewer: orDefault(job.Review, Review{}).Role, Criteria: held.Criteria}
	if given := w.assignment(); given != nil {
		w.Detail.Task.Assignee, w.Detail.Task.Attempt = given.Member, given.Attempt
		w.enlist(worker, given)
	}
	passage := &gate.Gate{
		Task: task, Worker: worker, Protect: held.Protect, AllowNew: job.AllowNew, Checks: held.Checks, Criteria: held.Criteria,
		StartAtGate: job.Start == "gate", Input: w.Input, RunStart: w.run.Notes.Start,
		MaxRework: orDefault(job.MaxRework, defaultMaxRework), FailWhenExhausted: job.OnExhausted == "fail",
		TakeRework: w.TakeRework, Answer: w.Answer, Sandbox: w.run.Tools.Sandbox, CheckPolicy: w.policy(cast[0]),
		Checking: w.checking, Mask: w.run.Mask,
		Save: func(saved gate.State) error {
			state.State = saved
			w.keepAgentState(*state)
			return w.Save(true)
		},
		Phase: func(phase string) {
			if phase != w.Detail.Phase {
				w.Detail.Phase = phase
				_ = w.Save(false) // Only a durable save can fail.
			}
		},
	}
	if watchesWorkspace(w.Document, w.Node) {
		passage.Workspace = w.history()
	}
	if job.Faults != "" {
		passage.Faults = w.faults
	}
	if job.Isolation != "" {
		passage.Merger = w.own
	}
	if job.Review != nil {
		err = w.addReviewer(ctx, passage, cast[1])
	}
	return passage, worker, err
}

func (w *work) faults(ctx context.Context, answer workflow.Value) (faults []string, err error) {
	scope := w.scope
	scope.input = answer
	value, err := w.run.Scripts.Eval(ctx, w.job().Faults, scope)
	if err != nil {
		return nil, in("faults", err)
	}
	// A condition that does not hold leaves false in the list.
	var listed []workflow.Value
	if !bytes.HasPrefix(value, []byte("[")) || json.Unmarshal(value, &listed) != nil {
		return nil, fmt.Errorf("faults must give a list of texts, not %s", brief(value))
	}
	for _, each := range listed {
		if !slices.Contains([]string{"false", "null", `""`, "0"}, string(each)) {
			faults = append(faults, workflow.TextOf(each))
		}
	}
	return faults, nil
}

func (w *work) worker(ctx context.Context, role workflow.Role) (*agent.Agent, error) {
	seated, err := w.agent(ctx, role)
	if err != nil {
		return nil, err
	}
	worker := seated("worker")
	worker.MaxTurns = w.job().MaxTurns
	worker.OnModel = func(model string) {
		role.Model = model
		w.Detail.RanWith = new(w.ranWith(role))
		_ = w.Save(false)
	}
	if schema := workflow.KeysOf[Agent](w.Node).Schema; schema != nil {
		worker.Submit, err = agent.ResultSchema(schema)
	}
	return worker, in("schema", err)
}

func (w *work) addReviewer(ctx context.Context, passage *gate.Gate, role workflow.Role) error {
	seated, err := w.agent(ctx, role)
	passage.ReviewerRanWith, passage.ReviewTimeout, passage.Reproduce = w.ranWith(role), role.Timeout.Span(), w.job().Review.Reproduce
	passage.Reviewer = func(round int) *agent.Agent { return seated("review " + strconv.Itoa(round+1)) }
	if role.Tools.RunsCommands() {
		passage.DetectPolicy = new(w.policy(role))
		passage.DetectPolicy.ReadOnly = !role.Tools.Writes()
	}
	return err
}

func (w *work) policy(role workflow.Role) sandbox.Policy {
	return sandbox.Policy{Workspace: w.tools().Workspace, Network: role.Network, SecretFiles: role.SecretFiles, Consented: w.run.Tools.Consented}
}

func (w *work) terms(ctx context.Context, state *agentState) (terms, error) {
	if state.Terms != nil {
		return *state.Terms, nil
	}
	job := w.job()
	review := orDefault(job.Review, Review{})
	held := terms{job.Protect, job.Checks, review.Criteria}
	if job.ProtectFrom+job.ChecksFrom+review.CriteriaFrom == "" {
		return held, nil
	}
	err := errors.Join(
		w.list(ctx, "protect", job.ProtectFrom, "globs", &held.Protect),
		w.list(ctx, "checks", job.ChecksFrom, "checks such as {run: go test ./...}", &held.Checks),
		w.list(ctx, "review.criteria", review.CriteriaFrom, "texts", &held.Criteria))
	if err != nil {
		return held, err
	}
	// What a placeholder gave is held to the rules for what a file may say.
	written := Job{Prompt: "Any", Protect: held.Protect, Checks: held.Checks}.Node(w.Node.ID, "")
	for _, problem := range workflow.Validate(&workflow.Document{Troupe: workflow.FormatVersion, Name: w.Document.Name, Nodes: []workflow.Node{written}}) {
		return held, errors.New(problem.Message)
	}
	state.Terms = &held
	return held, nil
}

// list reads the list that a placeholder gives, if there is one.
func (w *work) list(ctx context.Context, field, placeholder, of string, into any) error {
	if placeholder == "" {
		return nil
	}
	value, err := w.run.Scripts.Expand(ctx, placeholder, w.scope)
	if err != nil {
		return in(field, err)
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.DisallowUnknownFields()
	if value[0] != '[' || decoder.Decode(into) != nil {
		return fmt.Errorf("%s must give a list of %s, not %s", field, of, brief(value))
	}
	return nil
}

func orDefault[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
