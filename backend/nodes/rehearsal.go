package nodes

import (
	"context"
	"sync"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Prospect is what a resumed run will do with a step.
type Prospect int

// The prospects.
const (
	Reuses Prospect = iota + 1
	Rechecks
	CarriesOn
	AsksFirst
	Runs
)

// Rehearsal is a resumed run that does nothing: it takes over what it can, and stops at each step that would work.
type Rehearsal struct {
	run       *Run
	mutex     sync.Mutex
	Prospects map[string]Prospect
}

// Rehearse looks at the workspace as Begin would, and stores nothing.
func (r *Run) Rehearse(ctx context.Context) (*Rehearsal, error) {
	_, err := r.look(ctx)
	return &Rehearsal{run: r, Prospects: map[string]Prospect{}}, err
}

// Traits are those of the real run.
func (r *Rehearsal) Traits(doc *workflow.Document, node *workflow.Node) engine.Traits {
	return r.run.Traits(doc, node)
}

// Run notes a step's prospect. The kinds that only hand out children run as they really would.
func (r *Rehearsal) Run(ctx context.Context, step *engine.Step) engine.Outcome {
	if _, given := r.run.Snapshot.GivenTo(step.Document, step.Node); given || step.Node.Disabled || kinds[step.Node.Kind].onlyChildren {
		return r.run.Run(ctx, step)
	}
	prospect, outcome := Runs, engine.Outcome{Err: &workflow.Question{}}
	switch earlier := step.Earlier; {
	case r.run.lostOutcome(step.Path):
		prospect = AsksFirst
	case earlier == nil:
	case earlier.Status == workflow.Succeeded && len(earlier.Children) > 0 && step.Results == nil:
		prospect, outcome = CarriesOn, r.run.rehearseTasks(step)
	case earlier.Status == workflow.Succeeded:
		prospect, outcome = Reuses, engine.Outcome{Output: earlier.Output, Port: earlier.Port, Reused: true}
		if JobOf(step.Node).checked() && r.run.disturbedSince(decoded[agentState](earlier.State)) {
			prospect = Rechecks
		}
		step.Detail = earlier.Detail
	case step.Node.CallsModels():
		prospect = CarriesOn
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.Prospects[step.Path] = prospect
	return outcome
}
