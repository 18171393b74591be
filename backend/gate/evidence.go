package gate

import (
	"context"
	"slices"

	"troupe/backend/workflow"
)

// evidence is the round in progress, before its review.
func (p *passage) evidence(ctx context.Context) (workflow.Round, error) {
	if p.Evidence != nil {
		return *p.Evidence, nil
	}
	after, err := snapshot(ctx, p.Workspace)
	if err != nil {
		return workflow.Round{}, err
	}
	round := workflow.Round{Before: p.Before, After: after}
	if round.Findings, err = p.retest(ctx); err != nil {
		return round, err
	}
	return p.examine(ctx, round)
}

// examine adds what protect and the checks find to a round.
func (p *passage) examine(ctx context.Context, round workflow.Round) (workflow.Round, error) {
	if len(p.Protect)+len(p.Checks) == 0 {
		return round, nil
	}
	p.show(Checking)
	touched := touchedFiles{}
	if err := p.lookAtProtected(ctx, touched); err != nil {
		return round, err
	}
	checks, err := p.runChecks(ctx)
	if err == nil && len(checks) > 0 {
		err = p.lookAtProtected(ctx, touched)
	}
	round.Checks, round.Findings = rechecked(round.Checks, checks), slices.Concat(touched.findings(), checkFindings(checks), round.Findings)
	return round, err
}

// refresh makes sure that a pass does not rest on evidence from before the reviewer,
// or anyone while the step was interrupted, changed the workspace.
func (p *passage) refresh(ctx context.Context, round workflow.Round) (workflow.Round, error) {
	stale, err := p.stale(ctx, round)
	if err != nil {
		return round, err
	}
	if stale {
		return p.examine(ctx, round)
	}
	touched := touchedFiles{}
	err = p.lookAtProtected(ctx, touched)
	round.Findings = append(touched.findings(), round.Findings...)
	return round, err
}

func (p *passage) stale(ctx context.Context, round workflow.Round) (bool, error) {
	if len(round.Checks) == 0 || isOfAnswer(round.Checks[0]) {
		return false, nil
	}
	hash, err := snapshot(ctx, p.Workspace)
	return hash != round.Checks[0].Hash, err
}

// Recheck runs the checks of a step that passed again, calls no model, and saves the outcome.
// If they pass, they take the place of the old ones. If not, they are a new round that blocks,
// and a Run from the returned state sends it to the worker. Work that a person accepted stands.
func (g *Gate) Recheck(ctx context.Context, state State) (_ State, passed bool, err error) {
	p := g.enter(state)
	if !p.passed() {
		return state, state.Overridden, nil
	}
	if err := p.recheck(ctx); err != nil {
		return state, false, err
	}
	return p.State, p.passed(), nil
}

func (p *passage) passed() bool { return p.Judged && p.last().Verdict == workflow.Pass }

func (p *passage) recheckIfStale(ctx context.Context) error {
	if !p.passed() {
		return nil
	}
	if stale, err := p.stale(ctx, *p.last()); err != nil || !stale {
		return err
	}
	return p.recheck(ctx)
}

func (p *passage) recheck(ctx context.Context) error {
	if len(p.Checks) == 0 {
		return nil
	}
	p.show(Checking)
	checks, err := p.runChecks(ctx)
	if err != nil {
		return err
	}
	findings := checkFindings(checks)
	if len(findings) == 0 {
		p.last().Checks = rechecked(p.last().Checks, checks)
		return p.save()
	}
	// What others have done to the workspace since the pass is not this worker's doing.
	if p.Baseline, err = TakeBaseline(ctx, p.Workspace, p.Protect); err != nil {
		return err
	}
	p.record(workflow.Round{Findings: findings, Checks: checks})
	return p.save()
}
