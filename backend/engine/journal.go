package engine

import (
	"time"

	"troupe/backend/workflow"
)

// Journal keeps a run's record.
type Journal interface {
	// Write stores the changes all or not at all, after any written before. It does not wait for the disk.
	Write(changes Changes)
	// Sync waits until everything written is on disk.
	Sync() error
}

// Changes is what one turn of the coordinator did.
type Changes struct {
	Steps []Record
	// Added lists new children, and Children those whose Status has changed.
	Added, Children []ChildRecord
	Asked           []Asked
	// Closed lists the questions that were answered or are no longer asked.
	Closed []string
}

// Record is a step as stored: its entry in the report, and what it takes to carry it on.
type Record struct {
	workflow.Step
	Memory
}

// Memory is the part of a Record that only the engine and the step's kind read.
type Memory struct {
	State workflow.Value `json:"state,omitempty"`
	// Fingerprint covers all that the step's result depends on.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Stamp is drawn when a step that can write runs anew, and kept when it is reused. It goes into the
	// fingerprints of all that follows, as Within does for the stamps of the steps in its children.
	Stamp  uint64 `json:"stamp,omitempty"`
	Within uint64 `json:"within,omitempty"`
	// WithinPast is the part of Within that comes from the rounds that are past.
	WithinPast uint64 `json:"withinPast,omitempty"`
	// NewWithin means that a step of one of its children was not reused.
	NewWithin bool `json:"newWithin,omitempty"`
	// Question is the id of what the step waits on, and Reply an answer that its kind has yet to act on.
	Question string           `json:"question,omitempty"`
	Reply    *workflow.Answer `json:"reply,omitempty"`
	// Asking digests the last question that the step put.
	Asking string        `json:"asking,omitempty"`
	Worked time.Duration `json:"worked,omitempty"`
	// Reworks counts those that the step took from its graph's allowance, and ReworksWithin those
	// taken by the workflows that it called.
	Reworks       int `json:"reworks,omitempty"`
	ReworksWithin int `json:"reworksWithin,omitempty"`
	// Untouched means that the step has added nothing to its Earlier, which a later run goes by instead.
	Untouched bool `json:"untouched,omitempty"`
	// Culprit is the path of the innermost step that this one's failure comes from.
	Culprit     string `json:"culprit,omitempty"`
	Children    int    `json:"children,omitempty"`
	Settled     int    `json:"settled,omitempty"`
	Concurrency int    `json:"concurrency,omitempty"`
	Halted      bool   `json:"halted,omitempty"`
}

// ChildRecord is a child as stored. It counts as ended only once its step's kind has been told.
type ChildRecord struct {
	*Child
	Parent string
	Index  int
	Status workflow.Status
	// Stamp sums up the stamps of its step when the child was added.
	Stamp uint64
}

// Past reports whether the child is a round that has succeeded and that no other can name.
// A run that is carried on needs its steps only once all the rounds have ended.
func (c *ChildRecord) Past() bool {
	return c.Status == workflow.Succeeded && c.Workflow == "" && c.Document == nil && c.Key == ""
}

// Asked is a question put to a person.
type Asked struct {
	workflow.Question
	ID    string
	Path  string
	Title string
}

// Reply is a person's answer to the question with that ID.
type Reply struct {
	ID string
	workflow.Answer
}

// History is the stored record of a run, by path.
type History struct {
	Steps    map[string]Record
	Children map[string][]ChildRecord
	// Under, if set, reads the steps at any depth within one. Steps may then lack those of the rounds that are past.
	Under func(path string) (map[string]Record, error)
}

// Earlier is a step of a run that is being continued.
type Earlier struct {
	Record
	Run      string
	Children []Child
}
