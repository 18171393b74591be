package service

import (
	"fmt"
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/trial"
	"troupe/backend/workflow"
)

// attempt is a trial before it is stored.
type attempt struct {
	*bench
	steps     []trial.Step
	part      *prepared
	workspace string
}

func (t *Trials) attempt(request TrialRequest) (*attempt, error) {
	mode := trial.Mode(request.Mode)
	if mode != trial.Only && mode != trial.UpTo && mode != trial.From || request.Node == "" {
		return nil, refuse(Invalid, "A trial needs a node, and the mode only, to or from.")
	}
	b, err := t.bench(request.Workflow, request.Node, request.Inputs)
	if err != nil {
		return nil, err
	}
	a := &attempt{bench: b}
	var unusable error
	a.workspace, unusable = t.workspaceFor(b)
	target, _ := b.Top(request.Node)
	a.steps = b.Plan(target, mode, func(output *trial.Output) bool { return t.holdsFilesOf(a.workspace, output) })
	if a.part, err = t.prepare(b.Part(a.steps)); err != nil {
		return nil, err
	}
	if unusable != nil {
		a.part.problems = append(a.part.problems, workflow.Problem{Message: unusable.Error()})
	}
	if fault := a.fault(b.Nodes[target].ID, request.Node, mode); fault != "" {
		a.part.problems = append(a.part.problems, workflow.Problem{Node: request.Node, Message: fault})
	}
	return a, nil
}

// workspaceFor is the workflow's own or else the one that its trials share, so that none changes the files of a real run.
func (t *Trials) workspaceFor(b *bench) (string, error) {
	if b.stored.Workspace != "" || isolated(b.ready.snapshot) {
		return t.checkWorkspace(b.stored.Workspace)
	}
	if i := slices.IndexFunc(b.runs, func(run store.Run) bool { return run.IsTrial() && t.db.IsWorkFolder(run.Workspace) }); i >= 0 {
		return b.runs[i].Workspace, nil
	}
	return "", nil
}

func (t *Trials) holdsFilesOf(workspace string, output *trial.Output) bool {
	if workspace == "" || output.Workspace != workspace {
		return false
	}
	origin, err := t.db.Run(output.Origin)
	if err != nil {
		return true // The files outlast the run's record.
	}
	undone, err := t.db.Undone(origin)
	return err == nil && !slices.ContainsFunc(undone, func(path string) bool { return workflow.TopOf(path) == output.Path })
}

// fault says why the trial would be of no use, or must not run.
func (a *attempt) fault(top, chosen string, mode trial.Mode) string {
	for _, step := range a.steps {
		switch {
		case step.Works() && step.Commits:
			return fmt.Sprintf("a trial never commits, and %s would; run the whole workflow", step.Node.ID)
		case step.Node.ID == top && step.Fate == trial.Skipped:
			return fmt.Sprintf("%s would be skipped. %s Pin the branch before it to the other port.", top, step.Why)
		}
	}
	for _, id := range []string{top, chosen} {
		if mode != trial.From && a.Standings[id].Pin != nil {
			return fmt.Sprintf("%s is pinned, so it would not run; unpin it first", id)
		}
	}
	if !slices.ContainsFunc(a.steps, trial.Step.Works) {
		return "nothing would run: all from here on is pinned or skipped"
	}
	return ""
}

// whole is what consent is asked for: all of the workflow, since a yes holds for its ordinary runs too.
func (a *attempt) whole() *prepared {
	whole := *a.ready
	whole.needs, whole.problems = a.part.needs, a.part.problems
	return &whole
}

// Plan says what Start would run, and what it would take from pins and earlier runs.
func (t *Trials) Plan(request TrialRequest) (TrialPlan, error) {
	a, err := t.attempt(request)
	if err != nil {
		return TrialPlan{}, err
	}
	costs, err := t.lastCosts(a.steps)
	if err != nil {
		return TrialPlan{}, err
	}
	top, _ := a.Top(request.Node)
	flight := t.preflight(a.whole(), a.stored)
	flight.LastInputs = inputTexts(a.stored.Document, a.inputs)
	plan := TrialPlan{Preflight: flight, Steps: []TrialStep{}, InputProblems: orEmpty(a.unfit)}
	plan.AtOnce = len(flight.Problems)+len(a.unfit) == 0 && !flight.Imported && flight.Unconfined == "" && request.Mode == string(trial.Only)
	for _, step := range a.steps {
		if step.Fate == trial.LeftOut || step.Node.Disabled {
			continue
		}
		shown := TrialStep{
			Node: step.Node.ID, Fate: string(step.Fate), Why: step.Why, Stale: step.Stale != "", Pays: step.Pays, Writes: step.Writes, Sends: step.Sends,
			Repeats: len(step.Node.Body) > 0,
		}
		if cost := costs[step.Node.ID]; cost.Usage.Calls > 0 {
			shown.Usage, shown.CostUSD = cost.Usage, cost.CostUSD()
		}
		if shown.Repeats && step.Node == a.Nodes[top] {
			shown.Rounds = t.roundsOf(a, step.Node)
		}
		plan.Steps = append(plan.Steps, shown)
		surprises := step.Node.ID != request.Node && !step.Node.IsTrigger() || step.Writes || step.UsesWorkspace && a.workspace == "" ||
			shown.Repeats && (step.Pays || step.Sends)
		plan.AtOnce = plan.AtOnce && (!step.Works() || !surprises)
	}
	return plan, nil
}

// Start begins a trial, and gives its run's id.
func (t *Trials) Start(request TrialRequest) (string, error) {
	a, err := t.attempt(request)
	if err != nil {
		return "", err
	}
	doc := a.part.snapshot.Document
	if len(a.part.problems) > 0 {
		return "", refuseProblems("The trial cannot run.", a.part.problems)
	} else if len(a.unfit) > 0 {
		return "", refuseProblems("The trial cannot run with these inputs.", a.unfit)
	}
	if a.part.snapshot.Trial, err = t.given(a); err != nil {
		return "", err
	}
	order := &store.Order{Snapshot: a.part.snapshot, Inputs: a.inputs, Limits: doc.Limits.Over(a.part.budget), Trigger: a.Trigger}
	if order.Consented, err = t.consent(a.whole(), a.stored, request.Accept); err != nil {
		return "", err
	}
	run := &store.Run{Workflow: doc.Name, WorkflowID: a.stored.ID, Trigger: store.TrialTrigger, Workspace: a.workspace}
	for node := range workflow.Walk(doc.Nodes) {
		if node.ID == request.Node {
			run.Title = node.Caption()
		}
	}
	if has(a.part.needs, nodes.NeedsWorkspace) {
		if i := slices.IndexFunc(a.runs, func(other store.Run) bool { return other.IsTrial() && isLive(&other) && t.activeRun(other.ID) != nil }); i >= 0 {
			return "", refuse(Conflict, "The trial %s is still running in the same workspace. Let it end, or stop it first.", a.runs[i].ID)
		}
	}
	if err := t.create(run, order, nil); err != nil {
		return "", err
	}
	return run.ID, nil
}

// given copies into the trial all that it takes from elsewhere, so that it can be resumed whatever becomes of that.
func (t *Trials) given(a *attempt) (*workflow.Trial, error) {
	given := map[string]workflow.Given{}
	for _, step := range a.steps {
		switch {
		case step.Fate == trial.Pinned:
			given[step.Node.ID] = *step.Pin
		case step.Fate == trial.Kept:
			kept, err := t.stepBehind(step.Last)
			if err != nil {
				return nil, err
			}
			given[step.Node.ID] = workflow.Given{Output: kept.Output, Port: kept.Port, Making: step.Last.Making, Detail: keptDetail(kept.Detail, step.Last.Origin)}
		case step.Works():
			for inner := range workflow.Walk(step.Node.Body) {
				if pin := a.Standings[inner.ID].Pin; pin != nil {
					given[inner.ID] = *pin
				}
			}
		}
	}
	return &workflow.Trial{Given: given}, nil
}

// keptDetail holds what later nodes may read of a step. Its files and diffs stay with the run that made them.
func keptDetail(detail workflow.Detail, origin string) workflow.Detail {
	for i := range detail.Rounds {
		detail.Rounds[i].Before, detail.Rounds[i].After = "", ""
	}
	return workflow.Detail{KeptFrom: origin, RanWith: detail.RanWith, Rounds: detail.Rounds, Overridden: detail.Overridden, Answer: detail.Answer}
}
