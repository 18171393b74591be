package service

import (
	"errors"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	mostChildren = 1000
	firstCards   = 50
)

// Cards gives the steps of one graph ("" is the top, "*" is all) that changed after a version.
func (r *Runs) Cards(id, graph string, since int) (Cards, error) {
	run, err := r.findRun(id)
	if err != nil {
		return Cards{}, err
	}
	r.follow(run)
	cards := Cards{Cards: []Card{}, Version: since}
	err = r.db.EachStepIn(run, graph, since, func(step *store.Step) {
		cards.Cards, cards.Version = append(cards.Cards, cardOf(*step)), max(cards.Version, step.Version)
	})
	if err != nil {
		return Cards{}, err
	}
	return cards, nil
}

// FirstCards gives a page of a run's top steps, to show while Cards reads thousands.
func (r *Runs) FirstCards(id string) ([]Card, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	steps, err := r.db.FirstSteps(run, "", firstCards)
	return listOf(steps, cardOf), err
}

func cardOf(step store.Step) Card {
	card := Card{
		Path: step.Path, Node: step.Node, Title: step.Title, Status: step.Status, Port: step.Port, Why: step.Why, Error: step.Error,
		Rounds: len(step.Rounds), Overridden: step.Overridden, Reused: step.Reused, Children: step.Children, Settled: step.Settled,
		StartedAt: step.StartedAt, EndedAt: step.EndedAt, Usage: step.Usage, CostUSD: step.CostUSD, Preview: step.Preview,
		Disabled: step.Disabled, Pinned: step.Pinned,
	}
	if step.Status == workflow.Running {
		card.Phase = step.Phase
	}
	if step.RanWith != nil {
		card.Model = step.RanWith.Model
	}
	if card.Rounds > 0 {
		card.Verdict = step.Rounds[card.Rounds-1].Verdict
	}
	return card
}

// Children pages through a loop's rounds. With a status, it gives only those in it.
func (r *Runs) Children(id, path, status string, offset, limit int) ([]Child, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	if limit <= 0 || limit > mostChildren {
		limit = mostChildren
	}
	children, err := r.db.Children(run, path, workflow.Status(status), offset, limit)
	return listOf(children, func(child store.Child) Child {
		return Child{path + child.Suffix, child.Index, child.Status, child.Preview}
	}), err
}

// Step gives one step's record and its input. A step that has not begun is pending.
func (r *Runs) Step(id, path string) (StepDetail, error) {
	run, err := r.findRun(id)
	if err != nil {
		return StepDetail{}, err
	}
	snapshot, err := r.db.Snapshot(run)
	if err != nil {
		return StepDetail{}, err
	}
	at, err := r.locate(run, snapshot, path)
	if err != nil {
		return StepDetail{}, err
	}
	stored, err := r.db.Step(run, path)
	if errors.Is(err, store.ErrNotFound) {
		return StepDetail{Step: pending(path, at.node.Kind)}, nil
	} else if err != nil {
		return StepDetail{}, err
	}
	detail := StepDetail{Step: r.entryOf(run, stored.Step, r.presentOf(run))}
	undone, err := r.db.Undone(run)
	if detail.Undone = slices.Contains(undone, path); err == nil && !stored.StartedAt.IsZero() && !at.task {
		detail.Input, err = r.inputOf(run, at.graph, path)
	}
	return detail, err
}

// inputOf works a step's input out again from the stored outputs, which spares storing it twice.
func (c *core) inputOf(run *store.Run, graph []workflow.Node, path string) (input workflow.Value, err error) {
	graphPath, id := workflow.SplitPath(path)
	plan := workflow.NewPlan(graph)
	i, known := plan.Index(id)
	if !known || len(plan.Needs[i]) == 0 {
		return c.startValueOf(run, graphPath)
	}
	input = plan.Combine(plan.Needs[i], func(edge workflow.Edge) workflow.Value {
		from, failure := c.db.Step(run, engine.PathOf(graphPath, plan.Nodes[edge.From].ID))
		switch {
		case failure != nil && !errors.Is(failure, store.ErrNotFound):
			err = failure
		case failure != nil:
		case from.Status == workflow.Failed:
			return workflow.Null
		case from.Port == edge.Port:
			return from.Output
		}
		return nil
	})
	return input, err
}

// startValueOf is the run's inputs, a round's item, or a called workflow's inputs.
func (c *core) startValueOf(run *store.Run, graphPath string) (workflow.Value, error) {
	if graphPath == "" {
		return c.db.Inputs(run)
	}
	parent, index := workflow.SplitRound(graphPath)
	child, err := c.db.Child(run, parent, index)
	if err != nil {
		return nil, err
	}
	return child.Item, nil
}

// Transcript gives a step's conversations after one row, and what is being written now.
func (r *Runs) Transcript(id, path string, after int) (Transcript, error) {
	run, err := r.findRun(id)
	if err != nil {
		return Transcript{}, err
	}
	transcript := Transcript{Lines: []Line{}, Streams: orEmpty(r.follow(run)[path])}
	if active := r.activeRun(id); active != nil {
		// A stream ends when its row is written, which must then be there to read.
		transcript.Streams = active.live.of(path)
		_ = active.journal.Sync()
	}
	lines, err := r.db.Lines(run, path, after)
	for _, line := range lines {
		if line.Message.Native = nil; !line.Restated {
			transcript.Lines = append(transcript.Lines, Line(line))
		}
	}
	return transcript, err
}
