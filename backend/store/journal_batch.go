package store

import (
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
	worked   time.Duration
	steps    latest[string, engine.Record]
	children latest[childKey, engine.ChildRecord]
	asked    []engine.Asked
	closed   []string
	entries  []seatedEntry
	calls    []call
}

type childKey struct {
	parent string
	index  int
}

type seatedEntry struct {
	path, seat string
	agent.Entry
}

// latest keeps the last value for each key, in the order that the keys came.
type latest[K comparable, V any] struct {
	values []V
	at     map[K]int
}

func (l *latest[K, V]) slot(key K) *V {
	i, known := l.at[key]
	if !known {
		if l.at == nil {
			l.at = map[K]int{}
		}
		i = len(l.values)
		l.at[key], l.values = i, append(l.values, *new(V))
	}
	return &l.values[i]
}

func (b *batch) take(changes engine.Changes) {
	for _, record := range changes.Steps {
		*b.steps.slot(record.Path) = record
	}
	for _, record := range changes.Children {
		slot := b.children.slot(childKey{record.Parent, record.Index})
		record.Added = record.Added || slot.Added
		*slot = record
	}
	b.asked, b.closed = append(b.asked, changes.Asked...), append(b.closed, changes.Closed...)
}

func (b *batch) size() int { return len(b.steps.values) + len(b.children.values) + len(b.entries) }
