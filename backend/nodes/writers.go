package nodes

import (
	"context"
	"sync"
	"sync/atomic"

	"troupe/backend/workflow"
)

// writers knows which steps may be changing a workspace, so that each can tell whether what changed is its own doing.
type writers struct {
	mutex sync.Mutex
	// at maps each one's run and path to whether another has been at work beside it.
	at map[string]*atomic.Bool
}

// enter counts a step as a writer until it exits or its context ends. One that is counted already stays as it is.
func (w *work) enter(ctx context.Context) (mixed *atomic.Bool, entered bool) {
	all, key := &w.hold().writers, w.writerKey()
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if mixed = all.at[key]; mixed != nil {
		return mixed, false
	}
	mixed = &atomic.Bool{}
	for other, theirs := range all.at {
		if !workflow.IsUnder(key, other) && !workflow.IsUnder(other, key) {
			mixed.Store(true)
			theirs.Store(true)
		}
	}
	all.at[key] = mixed
	context.AfterFunc(ctx, func() { w.exit(mixed) })
	return mixed, true
}

func (w *work) exit(mixed *atomic.Bool) {
	all, key := &w.hold().writers, w.writerKey()
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.at[key] == mixed {
		delete(all.at, key)
	}
}

func (w *work) writerKey() string { return w.run.ID + " " + w.Path }

// beginChanges records the workspace before a step that can write. What anyone else changed
// while the step was stopped makes its changes Mixed.
func (w *work) beginChanges(ctx context.Context) error {
	if !writes(w.Document, w.Node) {
		return nil
	}
	var entered bool
	if w.mixed, entered = w.enter(ctx); !entered {
		return nil
	}
	now, err := w.history().Snapshot(ctx)
	if w.Detail.Before == "" {
		w.Detail.Before = now
	} else if now != w.Detail.After && now != w.Detail.Before {
		w.Detail.Mixed = true
	}
	w.Detail.After = ""
	return cannot("record the workspace", err)
}

func (w *work) endChanges(ctx context.Context) {
	if !watchesWorkspace(w.Document, w.Node) {
		return
	}
	if w.own != nil {
		w.own.record(ctx)
	} else if after := w.run.leave(ctx); w.mixed != nil {
		w.Detail.After = after
	}
	if w.mixed != nil {
		w.Detail.Mixed = w.Detail.Mixed || w.mixed.Load()
		w.exit(w.mixed)
	}
}

// checking keeps gated writers out while a step's checks run, and tells whether any other writer was at work meanwhile.
func (w *work) checking(ctx context.Context) (done func() (shared bool), err error) {
	release, err := w.shareWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	setAside, err := w.asideFromWork(ctx)
	if err != nil {
		release()
		return nil, err
	}
	mixed, entered := w.enter(ctx)
	return func() bool {
		defer release()
		setAside()
		if entered {
			w.exit(mixed)
		}
		return mixed.Load()
	}, nil
}
