package store

import (
	"slices"
	"time"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/workflow"
)

type step struct {
	Run     int    `gorm:"primaryKey"`
	Graph   string `gorm:"primaryKey"`
	Node    string `gorm:"primaryKey"`
	Kind    string
	Version int
	Status  workflow.Status
	Record  string
	Output  string
	Listing listing `gorm:"embedded"`
}

type child struct {
	Run      int    `gorm:"primaryKey"`
	Parent   string `gorm:"primaryKey"`
	Position int    `gorm:"primaryKey"`
	Status   workflow.Status
	Stamp    int64
	Spec     string
	Item     string
}

// batch is one commit's worth. A step or child that changes twice in it is written once.
type batch struct {
	due *time.Timer
	// worked, if set, goes with the commit, so that a crash does not give a run its time back.
	worked time.Duration
	steps  []engine.Record
	// stepAt finds each in steps, by its path.
	stepAt map[string]int
	added  []engine.ChildRecord
	// moved holds the latest status of each child that has changed.
	moved   map[childKey]workflow.Status
	asked   []engine.Asked
	closed  []string
	entries []seatedEntry
	calls   []call
}

func newBatch(due *time.Timer) *batch {
	return &batch{due: due, stepAt: map[string]int{}, moved: map[childKey]workflow.Status{}}
}

type childKey struct {
	parent string
	index  int
}

type seatedEntry struct {
	path, seat string
	agent.Entry
}

func (b *batch) take(changes engine.Changes) {
	for _, record := range changes.Steps {
		if at, known := b.stepAt[record.Path]; known {
			b.steps[at] = record
		} else {
			b.stepAt[record.Path], b.steps = len(b.steps), append(b.steps, record)
		}
	}
	// A long loop's rounds come all at once, and are not worth copying.
	if b.added == nil {
		b.added = slices.Clip(changes.Added)
	} else {
		b.added = append(b.added, changes.Added...)
	}
	for _, record := range changes.Children {
		b.moved[childKey{record.Parent, record.Index}] = record.Status
	}
	b.asked, b.closed = append(b.asked, changes.Asked...), append(b.closed, changes.Closed...)
}

func (b *batch) size() int { return len(b.steps) + len(b.added) + len(b.moved) + len(b.entries) }
