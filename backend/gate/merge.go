package gate

import (
	"context"
	_ "embed"
	"maps"
	"strings"

	"troupe/backend/workflow"
)

//go:embed prompts/conflict.md
var conflictPrompt string

// Merger takes work from a workspace of its own back to the shared one.
type Merger interface {
	// Lock keeps the shared workspace as it is, and gives it.
	Lock(ctx context.Context) (shared Workspace, unlock func(), err error)
	// CatchUp brings what the shared workspace has gained into the gate's, and names the files that are still in conflict.
	CatchUp(ctx context.Context, turn int) (conflicts []string, err error)
	// Land makes the gate's workspace the shared one's content.
	Land(ctx context.Context) error
}

// merge lands work that has passed, once it has been checked together with all that landed before it.
// If it cannot, it adds a round that says why.
func (p *passage) merge(ctx context.Context) (landed bool, err error) {
	if p.Merger == nil {
		return true, nil
	}
	shared, unlock, err := p.Merger.Lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	conflicts, err := p.Merger.CatchUp(ctx, p.Prompts)
	if err != nil {
		return false, trouble(ctx, "the work could not be merged", err)
	}
	if err := p.rebase(ctx, shared); err != nil {
		return false, err
	}
	round, err := p.examineMerged(ctx, conflicts)
	if err != nil {
		return false, err
	}
	if blocks(round.Findings) {
		// A person's approval was for the work, and not for a conflict in it.
		p.Overridden, p.Answer = false, nil
		p.record(round)
		return false, p.save()
	}
	if len(round.Checks) > 0 {
		p.last().Checks = rechecked(p.last().Checks, round.Checks)
	}
	if err := p.save(); err != nil {
		return false, err
	}
	return true, trouble(ctx, "the work could not be merged", p.Merger.Land(ctx))
}

func (p *passage) examineMerged(ctx context.Context, conflicts []string) (round workflow.Round, err error) {
	if len(conflicts) > 0 {
		round.Findings = []workflow.Finding{{
			Source: workflow.FromMerge, Severity: "P0", Criterion: "The work must merge with the run's branch",
			Evidence: "Conflicts in " + strings.Join(conflicts[:min(len(conflicts), maxListedFiles)], ", ") + "\n" + conflictPrompt,
		}}
		return round, p.lookAtProtected(ctx, touchedFiles{})
	}
	if stale, err := p.stale(ctx, *p.last()); err != nil || !stale || p.Overridden {
		return round, err
	}
	round.Summary = "The checks ran again, on the work merged with what others finished meanwhile."
	return p.examine(ctx, round)
}

// rebase keeps what has come from the shared workspace from counting as this worker's doing.
func (p *passage) rebase(ctx context.Context, shared Workspace) error {
	theirs, err := TakeBaseline(ctx, shared, p.Protect)
	if err != nil {
		return err
	}
	ours, err := TakeBaseline(ctx, p.Workspace, p.Protect)
	if err != nil {
		return err
	}
	next := Baseline{Snapshot: theirs.Snapshot, Files: maps.Collect(maps.All(p.Baseline.Files))}
	if p.StartAtGate {
		next.Snapshot = p.Baseline.Snapshot
	}
	maps.DeleteFunc(next.Files, func(path, _ string) bool { return theirs.Files[path]+ours.Files[path] == "" })
	for path, hash := range theirs.Files {
		if ours.Files[path] == hash {
			next.Files[path] = hash
		}
	}
	p.Baseline = &next
	return nil
}

// Survey runs the checks before any work. Its findings are the checks that failed without a single test
// passing, which points at the environment rather than the code.
func (g *Gate) Survey(ctx context.Context) (workflow.Round, error) {
	checks, err := g.runChecks(ctx)
	round := workflow.Round{Verdict: workflow.Pass, Findings: []workflow.Finding{}, Checks: append([]workflow.CheckResult{}, checks...)}
	for i, check := range checks {
		if check.Tests == 0 && !check.Passed {
			round.Verdict, round.Findings = workflow.Rework, append(round.Findings, checkFindings(checks[i:i+1])...)
		}
	}
	return round, err
}
