// Package gate decides whether an agent's work is done: protected files, checks that Troupe runs
// itself, and a reviewer. Only a recorded pass or a person's answer opens it.
package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"troupe/backend/agent"
	"troupe/backend/mask"
	"troupe/backend/plaintext"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

// ReworkTopic is the topic of the question that a gate asks when rework has run out.
const ReworkTopic = "rework"

// The phases of a step.
const (
	Working   = "working"
	Checking  = "checking"
	Reviewing = "reviewing"
)

// Gate is one agent step. With no Protect, Checks, Faults or Reviewer it is just the Worker.
type Gate struct {
	Task   string
	Worker Worker

	Protect  []string
	AllowNew bool
	Checks   []workflow.Check
	// Faults, if set, lists what is wrong with the worker's answer.
	Faults func(ctx context.Context, output workflow.Value) ([]string, error)
	// Reviewer gives a round's reviewer, on a journal that belongs to that round (from 0) alone.
	// The gate sets its Submit.
	Reviewer        func(round int) *agent.Agent
	ReviewerRanWith workflow.RanWith
	Criteria        []string
	// Reproduce refuses a verdict with a finding that does not say how to see the fault, and how to see it fixed.
	Reproduce bool
	// ReviewTimeout, unless 0, bounds each review.
	ReviewTimeout time.Duration

	// StartAtGate judges Input first, against RunStart, and calls the Worker only if something blocks.
	StartAtGate bool
	Input       workflow.Value
	RunStart    *Baseline

	MaxRework         int
	FailWhenExhausted bool
	// TakeRework takes one rework from the run's allowance, if any is left.
	TakeRework func() bool
	// Answer is a person's decision on the round that the state waits at.
	Answer *workflow.Answer

	// Workspace may be nil if nothing can write, and there is no Protect and no check.
	Workspace Workspace
	// Held, if set, is a snapshot just taken of a Workspace that no other step can write to meanwhile. It spares the gate some looks.
	Held    string
	Sandbox *sandbox.Sandbox
	// CheckPolicy confines the checks. DetectPolicy is the reviewer's own, and nil if it has no shell.
	CheckPolicy  sandbox.Policy
	DetectPolicy *sandbox.Policy

	// Checking, if set, is called before the checks run. Its done says whether others may have written meanwhile.
	Checking func(context.Context) (done func() (shared bool), err error)
	Mask     *mask.Mask
	// Merger is set where Workspace is the step's own. Work then passes only once it has landed.
	Merger Merger

	// Save returns once the state is on disk. It is told of every change to Rounds and Overridden.
	Save  func(State) error
	Phase func(string)
}

// Worker is an agent, or a whole team. Ask gives its final answer to prompt n (from 0), and does no work twice.
type Worker interface {
	Ask(ctx context.Context, n int, prompt string) (workflow.Value, error)
}

// State is all that a gate needs, beside its agents' journals, to go on in another process.
// A step starts from the zero State.
type State struct {
	Rounds     []workflow.Round `json:"rounds,omitempty"`
	Overridden bool             `json:"overridden,omitempty"`
	// Reworks counts those taken from the allowances. A person's retry is not among them.
	Reworks int `json:"reworks,omitempty"`

	// Baseline is nil until the step has begun.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Touched is what the work has done to protected files. A step that starts afresh may be given an earlier one's.
	Touched map[string]Touch `json:"touched,omitempty"`
	// Prompts counts those that the worker has been given, and Before names the workspace at the last.
	Prompts int    `json:"prompts,omitempty"`
	Before  string `json:"before,omitempty"`
	// Feedback is the last prompt, unless that was the task alone.
	Feedback string `json:"feedback,omitempty"`
	// Evidence is the round in progress, once it waits only for its reviewer.
	Evidence *workflow.Round `json:"evidence,omitempty"`
	// Judged means that the last round is about the latest work; Asked, that a person is to decide on it.
	Judged bool `json:"judged,omitempty"`
	Asked  bool `json:"asked,omitempty"`
}

// Passed reports whether the gate is open to the latest work.
func (s State) Passed() bool {
	return s.Judged && (s.Overridden || s.Rounds[len(s.Rounds)-1].Verdict == workflow.Pass)
}

// Unjudged is the state once the worker has gone on, unprompted, from the work that was judged.
func (s State) Unjudged() State {
	s.Judged, s.Asked, s.Overridden, s.Evidence = false, false, false, nil
	return s
}

// passage is the work of one Run.
type passage struct {
	*Gate
	State
}

func (g *Gate) enter(state State) *passage {
	// The caller keeps its own state unchanged.
	state.Rounds = cloneRounds(state.Rounds)
	return &passage{g, state}
}

// Run carries the step on from a state, and gives its output. The error is a *workflow.Failure,
// a *workflow.Question or the context's. After a gate Failure, a Run from the last saved state
// puts the same work through the gate again.
func (g *Gate) Run(ctx context.Context, state State) (workflow.Value, error) {
	p := g.enter(state)
	if len(g.Protect)+len(g.Checks) == 0 && g.Faults == nil && g.Reviewer == nil && g.Merger == nil {
		if !g.StartAtGate {
			p.Prompts = 1
		}
		return p.work(ctx)
	}
	if err := p.begin(ctx); err != nil {
		return nil, err
	}
	for {
		output, err := p.work(ctx)
		if err == nil && !p.Judged {
			err = p.judge(ctx, output)
		}
		if err != nil {
			return nil, err
		}
		if p.Overridden || p.last().Verdict == workflow.Pass {
			if landed, err := p.merge(ctx); err != nil {
				return nil, err
			} else if landed {
				return output, nil
			}
		}
		if err := p.decide(ctx, output); err != nil {
			return nil, err
		}
	}
}

// begin records what the work is measured against. For a step that has begun,
// it makes sure that a recorded pass still speaks of this workspace.
func (p *passage) begin(ctx context.Context) (err error) {
	if p.Baseline != nil {
		if err := p.readBaseline(ctx); err != nil {
			return err
		}
		return p.recheckIfStale(ctx)
	}
	if p.StartAtGate {
		if p.RunStart == nil && len(p.Protect) > 0 {
			return workflow.Fail(workflow.GateFailure, "protect has no record of the run's start to compare with")
		}
		p.Baseline = p.RunStart.narrowed(p.Protect)
	} else {
		p.Prompts = 1
	}
	if p.Baseline == nil {
		if p.Baseline, err = baselineFrom(ctx, p.Held, p.Workspace, p.Protect); err != nil {
			return err
		}
		p.Baseline.Files = p.originals(p.Baseline.Files)
	}
	p.Before = p.Baseline.Snapshot
	if p.Workspace == nil {
		return nil
	}
	return p.save()
}

// work gives the latest work: from the worker's journal if it is already done.
func (p *passage) work(ctx context.Context) (workflow.Value, error) {
	if p.Prompts == 0 {
		return p.Input, nil
	}
	if !p.Judged && p.Evidence == nil {
		p.show(Working)
	}
	prompt := p.Feedback
	if p.Prompts == 1 {
		prompt = plaintext.Paragraphs(p.Task, p.Feedback)
	}
	return p.Worker.Ask(ctx, p.Prompts-1, prompt)
}

// judge adds a round.
func (p *passage) judge(ctx context.Context, output workflow.Value) error {
	round, err := p.evidence(ctx)
	if err == nil {
		round, err = p.lookAtAnswer(ctx, round, output)
	}
	if err != nil {
		return err
	}
	if p.Reviewer != nil && !blocks(round.Findings) {
		if round, err = p.review(ctx, round, output); err != nil {
			return err
		}
	}
	p.record(round)
	if round.Verdict == workflow.VerdictError {
		return p.fail("the review gave no verdict: %s", round.Summary)
	}
	return p.save()
}

// decide settles what follows a round that blocks.
func (p *passage) decide(ctx context.Context, output workflow.Value) error {
	if p.Asked && p.Answer != nil && p.Answer.Topic == ReworkTopic {
		p.last().Note = p.Answer.Note
		switch p.Answer.Action {
		case workflow.Approve:
			p.Overridden, p.Asked = true, false
			p.settleFindings(workflow.Overridden, workflow.Finding.Blocks)
			return p.save()
		case workflow.Retry:
			if err := p.acceptOthersChanges(ctx); err != nil {
				return err
			}
			return p.sendBack(ctx)
		case workflow.Reject:
			return p.fail("%s", plaintext.Paragraphs("a person rejected the work: "+p.faults(), p.Answer.Note))
		case workflow.Reply:
		}
	}
	if p.Reworks < p.MaxRework && (p.TakeRework == nil || p.TakeRework()) {
		p.Reworks++
		return p.sendBack(ctx)
	}
	spent := "it may not be sent back again"
	if p.Reworks < p.MaxRework {
		spent = "the run may send no more work back (limits.rework)"
	}
	if p.FailWhenExhausted {
		return p.fail("the work did not pass in round %d, and %s: %s", len(p.Rounds), spent, p.faults())
	}
	p.Asked = true
	if err := p.save(); err != nil {
		return err
	}
	return &workflow.Question{
		Topic:    ReworkTopic,
		Message:  fmt.Sprintf("The work did not pass in round %d, and %s: %s", len(p.Rounds), spent, p.faults()),
		Actions:  []workflow.Action{workflow.Approve, workflow.Retry, workflow.Reject},
		Value:    output,
		Findings: slices.Clone(p.last().Findings),
	}
}

func (p *passage) sendBack(ctx context.Context) (err error) {
	if p.Before, err = snapshot(ctx, p.Workspace); err != nil {
		return err
	}
	p.Prompts++
	p.Feedback, p.Judged, p.Asked = reworkMessage(*p.last()), false, false
	return p.save()
}

// fail leaves the work unjudged, so that a resumed step goes through the gate again.
func (p *passage) fail(format string, args ...any) error {
	p.Judged, p.Asked = false, false
	if err := p.save(); err != nil {
		return err
	}
	return workflow.Fail(workflow.GateFailure, format, args...)
}

func (p *passage) last() *workflow.Round { return &p.Rounds[len(p.Rounds)-1] }

func (p *passage) save() error {
	state, err := p.stored()
	if err == nil {
		err = p.Save(state)
	}
	if err != nil {
		return workflow.Fail(workflow.InfrastructureFailure, "the gate's record could not be saved: %v", err)
	}
	return nil
}

func (g *Gate) show(phase string) {
	if g.Phase != nil {
		g.Phase(phase)
	}
}

func cloneRounds(rounds []workflow.Round) []workflow.Round {
	rounds = slices.Clone(rounds)
	for i := range rounds {
		rounds[i].Findings = slices.Clone(rounds[i].Findings)
	}
	return rounds
}
