package store

import (
	"sync"
	"time"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

const (
	// What nobody waits for is committed this long after it was written, with all that came meanwhile.
	commitDelay = 20 * time.Millisecond
	// Past this many rows a writer commits them itself, so that memory cannot outrun the disk.
	mostPending = 1500
)

// Journal writes the record of a run that this process owns, committing in groups.
type Journal struct {
	store *Store
	run   *Run
	// began is when the run would have begun, had it worked without a break.
	began time.Time
	// failed is called once, when a write fails. Nothing is stored after that.
	failed func(*workflow.Failure)

	mutex   sync.Mutex
	pending *batch
	// commitLatest commits the newest batch, once, however many call it.
	commitLatest func() error

	committing sync.Mutex
	failure    error
	// worked is the run's time as last stored. Commits that follow each other at once need not all store it.
	worked time.Duration

	saving sync.Mutex
	// copies counts the files saved under each name.
	copies map[string]int
}

// Journal starts writing a run's record. Sync it last of all.
func (s *Store) Journal(run *Run, failed func(*workflow.Failure)) *Journal {
	return &Journal{store: s, run: run, began: time.Now().Add(-run.Worked), failed: failed}
}

// Write adds one turn of the engine.
func (j *Journal) Write(changes engine.Changes) {
	j.add(func(b *batch) { b.take(changes) })
}

func (j *Journal) add(change func(*batch)) {
	j.mutex.Lock()
	if j.pending == nil {
		commit := sync.OnceValue(j.commitPending)
		j.pending, j.commitLatest = newBatch(time.AfterFunc(commitDelay, func() { _ = commit() })), commit
	}
	change(j.pending)
	full := j.pending.size() > mostPending
	j.mutex.Unlock()
	if full {
		_ = j.Sync()
	}
}

// Sync waits until all that has been written is committed, and for nothing that others write meanwhile.
// Those who arrive during a commit share the next one.
func (j *Journal) Sync() error {
	j.mutex.Lock()
	commit := j.commitLatest
	j.mutex.Unlock()
	if commit == nil {
		return nil
	}
	return commit()
}

func (j *Journal) commitPending() error {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.mutex.Lock()
	group := j.pending
	j.pending = nil
	j.mutex.Unlock()
	if j.failure != nil {
		return j.failure
	}
	group.due.Stop()
	if worked := time.Since(j.began); worked-j.worked >= commitDelay {
		group.worked, j.worked = worked, worked
	}
	if err := j.store.commit(j.run, group); err != nil {
		failure := WriteFailure(j.store.folder, err)
		j.failure = failure
		j.failed(failure)
	}
	return j.failure
}

// WriteFailure explains a write that failed.
func WriteFailure(folder string, err error) *workflow.Failure {
	return workflow.Fail(workflow.InfrastructureFailure,
		"Troupe stopped the run because it could not write to %s: %v. What was recorded before is safe. Mend that (is the disk full?), then continue the run.", folder, err)
}
