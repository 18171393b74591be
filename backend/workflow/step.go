package workflow

import (
	"time"
)

// Step is the record of one node in one run: its entry in the report.
type Step struct {
	Path   string   `json:"path"`
	Kind   string   `json:"kind"`
	Title  string   `json:"title,omitempty"`
	Status Status   `json:"status"`
	Output Value    `json:"output" ts_type:"unknown"`
	Error  *Failure `json:"error"`
	// Port is the one that a branching node took.
	Port string `json:"port,omitempty"`
	// Why says what made the step run, or kept it from running.
	Why       string    `json:"why,omitempty"`
	Reused    bool      `json:"reused"`
	StartedAt time.Time `json:"startedAt,omitzero" ts_type:"string"`
	EndedAt   time.Time `json:"endedAt,omitzero" ts_type:"string"`
	Usage     Usage     `json:"usage"`
	CostUSD   *float64  `json:"costUsd"`
	// Assurance says what stands behind an agent's finished work, as the workspace is when the record is read.
	Assurance string `json:"assurance,omitempty"`
	// CheckedBy names the step that passed this one's checks again, where only its results are of the workspace as it is.
	CheckedBy string `json:"checkedBy,omitempty"`
	Detail
}

// Detail is the part of a step's record that its kind writes.
type Detail struct {
	RanWith    *RanWith `json:"ranWith"`
	Rounds     []Round  `json:"rounds"`
	Overridden bool     `json:"overridden"`
	// Disabled means that the node did nothing, and handed its input on.
	Disabled bool `json:"disabled,omitempty"`
	// Pinned means that in this trial the node did not run: a person chose its output.
	Pinned bool `json:"pinned,omitempty"`
	// KeptFrom is the run whose output this trial took, in place of running the node.
	KeptFrom string `json:"keptFrom,omitempty"`
	// Phase is what a running agent is at: working, checking or reviewing.
	Phase string `json:"phase,omitempty"`
	// Task is an agent's or a team's work as the Board shows it.
	Task *Task `json:"task,omitempty"`
	// Log is what code printed.
	Log string `json:"log,omitempty"`
	// File is the full path of what an output node saved.
	File string `json:"file,omitempty"`
	// Answer is what a person said to an approval or a question.
	Answer *Answer `json:"answer,omitempty"`
	// Before and After name the snapshots of the workspace around an agent that can write.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Mixed means that they may also hold what others changed meanwhile, so that they cannot be undone.
	Mixed bool `json:"mixed,omitempty"`
}

// Task says who does a step's work, and who judges it by what.
type Task struct {
	// Assignee is a team's member, or else the role.
	Assignee string   `json:"assignee"`
	Attempt  int      `json:"attempt"`
	Reviewer string   `json:"reviewer,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
}

// Snapshot is all that a run needs of the library, as it stood when the run began.
type Snapshot struct {
	// Document and each of Called, the workflows that it calls, hold every role that they use.
	Document *Document   `json:"document"`
	Called   []*Document `json:"called"`
	// DefaultModel is for the agents whose node and role name none.
	DefaultModel string `json:"defaultModel"`
	// Trial is nil in every other run.
	Trial *Trial `json:"trial,omitempty"`
}

// Documents lists the workflow and those that it calls.
func (s *Snapshot) Documents() []*Document { return append([]*Document{s.Document}, s.Called...) }

// Callee finds a called workflow by name.
func (s *Snapshot) Callee(name string) *Document {
	for _, doc := range s.Called {
		if doc.Name == name {
			return doc
		}
	}
	return nil
}
