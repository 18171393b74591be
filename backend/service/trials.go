package service

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"troupe/backend/edit"
	"troupe/backend/store"
	"troupe/backend/trial"
	"troupe/backend/workflow"
)

// Outputs are taken from this many of a workflow's last trials, and of its runs by hand and of its others.
const (
	recalledTrials = 20
	recalledRuns   = 3
)

// Trials tries parts of a workflow, and roles, from the editor.
type Trials struct {
	*core
	recalling sync.Mutex
	// recalled holds the outputs of the ended runs of the workflow that was last looked at.
	recalled map[string][]trial.Output
	// turns holds the *roleTurn of each reply under way.
	turns sync.Map
}

// bench is a stored workflow with all that a trial of it goes by.
type bench struct {
	*trial.Survey
	ready  *prepared
	stored *store.Workflow
	runs   []store.Run
	inputs workflow.Value
	// unfit says what is wrong with the inputs.
	unfit []workflow.Problem
}

// bench surveys a workflow for a trial of one node, if any is named, with typed inputs or else the last.
func (t *Trials) bench(id, node string, typed map[string]string) (*bench, error) {
	ready, stored, err := t.load(id, "")
	if err != nil {
		return nil, err
	}
	b, doc := &bench{ready: ready, stored: stored}, ready.snapshot.Document
	pins, pinsErr := t.db.Pins(stored.ID)
	b.runs, err = t.db.RunsToTryFrom(stored.ID, recalledTrials, recalledRuns)
	outputs, outputsErr := t.recall(b.runs)
	last, lastErr := t.lastInputs(b.runs)
	if err := errors.Join(pinsErr, err, outputsErr, lastErr); err != nil {
		return nil, err
	}
	if b.inputs, b.unfit = inputsFrom(doc, last); typed != nil {
		// A webhook's body may have brought members that no input declares.
		others := slices.DeleteFunc(workflow.MembersOf(b.inputs), func(each workflow.Member) bool { return edit.HasInput(doc, each.Key) })
		b.inputs, b.unfit = readInputs(doc, typed)
		b.inputs = workflow.ObjectOf(append(workflow.MembersOf(b.inputs), others...))
	}
	b.Survey = trial.NewSurvey(*ready.snapshot, pins, b.inputs, outputs, node)
	if standing := b.Standings[node]; node != "" && (standing == nil || standing.Node.IsNote()) {
		return nil, refuse(NotFound, "The workflow has no node %s that can run.", node)
	}
	return b, nil
}

// lastInputs prefers what a person last gave.
func (t *Trials) lastInputs(runs []store.Run) (workflow.Value, error) {
	if len(runs) == 0 {
		return workflow.ObjectOf(nil), nil
	}
	byHand := slices.IndexFunc(runs, func(run store.Run) bool { return run.ByHand() })
	return t.db.Inputs(&runs[max(byHand, 0)])
}

func (t *Trials) recall(runs []store.Run) (all []trial.Output, err error) {
	t.recalling.Lock()
	defer t.recalling.Unlock()
	recalled := map[string][]trial.Output{}
	for i := range runs {
		outputs, known := t.recalled[runs[i].ID]
		if !known {
			if outputs, err = t.outputsOf(&runs[i]); err != nil {
				return nil, err
			}
		}
		if all = append(all, outputs...); runs[i].Status.Settled() {
			recalled[runs[i].ID] = outputs
		}
	}
	t.recalled = recalled
	return all, nil
}

func (t *Trials) outputsOf(run *store.Run) ([]trial.Output, error) {
	order, err := t.db.Order(run)
	if err != nil {
		return nil, err
	}
	graphs := map[string]bool{}
	for _, path := range trial.FirstRounds(order.Snapshot.Document.Nodes) {
		graph, _ := workflow.SplitPath(path)
		graphs[graph] = true
	}
	steps, err := t.db.StepsOfGraphs(run, slices.Collect(maps.Keys(graphs)))
	past := trial.Past{ID: run.ID, Workspace: run.Workspace, Trigger: order.Trigger, Snapshot: order.Snapshot, Inputs: order.Inputs, Steps: map[string]workflow.Step{}}
	for _, step := range steps {
		past.Steps[step.Path] = step.Step
	}
	return past.Outputs(), err
}

func (t *Trials) stepBehind(output *trial.Output) (*store.Step, error) {
	run, err := t.findRun(output.Run)
	if err != nil {
		return nil, err
	}
	return t.db.Step(run, output.Path)
}

// valueOf is nil for a node that has neither a pin nor an output.
func (t *Trials) valueOf(standing *trial.Standing) (value workflow.Value, port string, err error) {
	if standing.Pin != nil {
		return standing.Pin.Output, standing.Pin.Port, nil
	} else if standing.Last == nil {
		return nil, "", nil
	}
	step, err := t.stepBehind(standing.Last)
	if err != nil {
		return nil, "", err
	}
	return step.Output, step.Port, nil
}

// Outputs gives what each node of the workflow with that id has to show.
func (t *Trials) Outputs(id string) (TrialOutputs, error) {
	outputs := TrialOutputs{Nodes: []NodeOutput{}}
	// The editor asks after every edit.
	if untried, err := t.db.Untried(id); untried || err != nil {
		return outputs, err
	}
	b, err := t.bench(id, "", nil)
	if err != nil {
		return outputs, err
	}
	for node := range workflow.Walk(b.ready.snapshot.Document.Nodes) {
		standing := b.Standings[node.ID]
		shown := NodeOutput{Node: node.ID, Stale: string(standing.Stale)}
		if pin := standing.Pin; pin != nil {
			shown.Pinned, shown.Preview, shown.Port, shown.At = true, trial.Preview(pin.Output), pin.Port, pin.Making.At
		} else if last := cmp.Or(standing.Failed, standing.Last); last != nil {
			shown.Preview, shown.Port, shown.At, shown.Error = last.Preview, last.Port, last.At, last.Error
			shown.Run, shown.Path, shown.Origin = last.Run, last.Path, last.Origin
		} else {
			continue
		}
		outputs.Nodes = append(outputs.Nodes, shown)
	}
	if i := slices.IndexFunc(b.runs, func(run store.Run) bool { return run.IsTrial() }); i >= 0 {
		// Reading it alone finds out whether its owner has died.
		run, err := t.findRun(b.runs[i].ID)
		if err != nil {
			return outputs, err
		}
		summaries, err := t.summaries(*run)
		outputs.Latest = &summaries[0]
		return outputs, err
	}
	return outputs, nil
}
