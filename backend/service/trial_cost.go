package service

import (
	"context"
	"errors"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/trial"
	"troupe/backend/workflow"
)

// lastCosts gives what each node that would call a model took when it last ran, with all the steps beneath it.
func (t *Trials) lastCosts(steps []trial.Step) (map[string]store.Total, error) {
	costs, byRun := map[string]store.Total{}, map[string]map[string]store.Total{}
	for _, step := range steps {
		if !step.Pays || step.Last == nil {
			continue
		}
		origin := step.Last.Origin
		if _, read := byRun[origin]; !read {
			run, err := t.db.Run(origin)
			if errors.Is(err, store.ErrNotFound) {
				continue
			} else if err == nil {
				byRun[origin], err = t.db.TopTotals(run)
			}
			if err != nil {
				return nil, err
			}
		}
		costs[step.Node.ID] = byRun[origin][step.Last.Path]
	}
	return costs, nil
}

// roundsOf counts the rounds that the trial would give a top-level loop. It is 0 where only running can tell.
func (t *Trials) roundsOf(a *attempt, loop *workflow.Node) (rounds int) {
	keys := workflow.KeysOf[nodes.Loop](loop)
	if keys.Count != nil {
		return *keys.Count
	}
	uses := a.Uses(loop.ID)
	for _, step := range a.steps {
		if uses[step.Node.ID] && step.Works() && !step.Node.IsTrigger() {
			return 0
		}
	}
	if p, err := t.peekOn(a.bench, loop.ID); err == nil && keys.Items != "" {
		// Items that cannot be worked out fail the trial itself, with their reason.
		_ = p.visit(func(ctx context.Context, step *engine.Step) error {
			rounds = len(p.run.Run(ctx, step).Children)
			return nil
		})
	}
	return rounds
}
