package service

import (
	"time"

	"troupe/backend/workflow"
)

// WorkflowSummary is a workflow as lists show it.
type WorkflowSummary struct {
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Inputs      []workflow.Input `json:"inputs"`
	Nodes       int              `json:"nodes"`
	Roles       []string         `json:"roles"`
	// CalledBy names the workflows that call this one.
	CalledBy  []string    `json:"calledBy"`
	UpdatedAt time.Time   `json:"updatedAt" ts_type:"string"`
	LastRun   *RunSummary `json:"lastRun,omitempty"`
}

// Workflow is a stored document. Revision goes up with each save.
type Workflow struct {
	ID        string             `json:"id"`
	Revision  int                `json:"revision"`
	Document  *workflow.Document `json:"document"`
	Workspace string             `json:"workspace"`
}

// Saved is the outcome of a save. A draft is saved whatever its problems.
type Saved struct {
	Revision int                `json:"revision"`
	Problems []workflow.Problem `json:"problems"`
}

// Version is an entry of a workflow's history.
type Version struct {
	Revision int       `json:"revision"`
	At       time.Time `json:"at" ts_type:"string"`
	// KeptBefore is import, assistant, restore or overwrite, or empty for an ordinary edit.
	KeptBefore string `json:"keptBefore,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Template is a built-in workflow to start from.
type Template struct {
	ID       string             `json:"id"`
	Document *workflow.Document `json:"document"`
}

// Samples are what a node's expressions saw in the last run, cut short, for completion.
type Samples struct {
	// Scope has input, inputs, nodes, state and, in a loop, item and index. An ancestor that has not run is null.
	Scope workflow.Value `json:"scope" ts_type:"Record<string, unknown>"`
}

// ImportRequest names a file or a pack's folder by Path, or brings the Files themselves.
type ImportRequest struct {
	Path  string `json:"path,omitempty"`
	Files []File `json:"files,omitempty"`
	// KeepBoth gives a workflow whose name is taken a free name, in place of a new version.
	KeepBoth bool `json:"keepBoth,omitempty"`
	// Preview reports what would happen, and stores nothing.
	Preview bool `json:"preview,omitempty"`
}

// File is a file's name, which in a pack is its path, and its bytes.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data" ts_type:"string"`
}

// Imported is what an import added to the library.
type Imported struct {
	// Name is the first workflow's.
	Name      string             `json:"name"`
	Warnings  []string           `json:"warnings"`
	Workflows []ImportedWorkflow `json:"workflows"`
	Roles     []string           `json:"roles"`
}

// ImportedWorkflow is one workflow of an import.
type ImportedWorkflow struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Replaces is set when it becomes a new version of one already there.
	Replaces  bool      `json:"replaces"`
	Abilities []Ability `json:"abilities"`
}

// Exported is a workflow as a file.
type Exported struct {
	FileName string `json:"fileName"`
	Text     string `json:"text"`
}

// StateEntry is one thing that a workflow remembers.
type StateEntry struct {
	Key   string         `json:"key"`
	Value workflow.Value `json:"value" ts_type:"unknown"`
}
