package nodes

import (
	"context"
	"sync/atomic"
)

// lease is the whole workspace, held for a gated team and all its tasks while any of them works.
type lease struct {
	// within shares the workspace out among them.
	within *Hold
	// turn lets one of them wait for the workspace, on behalf of all.
	turn chan struct{}
	held atomic.Bool
}

// leasePath is the path of the team under whose hold the step works, or none. A team with a worktree of its own needs no hold.
func (w *work) leasePath() string {
	if given := w.assignment(); given != nil && given.Lease != "" {
		return given.Lease
	}
	if w.Node.Kind == "team" && w.job().Isolation == "" && w.job().gated() && writes(w.Document, w.Node) {
		return w.Path
	}
	return ""
}

func (r *Run) lease(path string) *lease {
	held, _ := r.leases.LoadOrStore(path, &lease{within: NewHold(""), turn: make(chan struct{}, 1)})
	return held.(*lease)
}

// joinLease does nothing for a step that works under none. The lease ends when the team does, or when it only waits for a person.
func (w *work) joinLease(ctx context.Context) (err error) {
	if path := w.leasePath(); path != "" && !w.run.lease(path).held.Load() {
		w.OffTheClock(func() { err = w.takeLease(ctx, path) })
	}
	return err
}

func (w *work) takeLease(ctx context.Context, path string) error {
	l := w.run.lease(path)
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-l.turn }()
	if l.held.Load() {
		return nil
	}
	release, err := w.hold().Take(ctx, true)
	if err != nil {
		return err
	}
	l.held.Store(true)
	w.WhenIdle(path, func() {
		l.held.Store(false)
		release()
	})
	return nil
}
