package nodes

import "context"

// isolateTeam moves a team into its own worktree, or into that of the team above it. Leave is told whether the team has succeeded.
func (w *work) isolateTeam(ctx context.Context, state *agentState) (leave func(succeeded bool), err error) {
	if w.job().Isolation == "" {
		return func(bool) {}, w.joinWorktree(ctx, state)
	}
	return w.isolate(ctx, state)
}

// joinWorktree moves a team's task into its team's worktree, if that has one.
func (w *work) joinWorktree(ctx context.Context, state *agentState) error {
	given := w.assignment()
	if given == nil || w.run.Branch == nil {
		return nil
	}
	name, known := w.run.Branch.names.Load(given.Team)
	if !known {
		// A task that waited for a person can be taken up before its team is.
		team, err := w.run.Record.Step(given.Team)
		if err != nil {
			return cannot("read the team's record", err)
		}
		name = decoded[agentState](team.State).Worktree
	}
	if state.Worktree = name.(string); state.Worktree == "" {
		return nil
	}
	return w.enterWorktree(ctx, state.Worktree)
}
