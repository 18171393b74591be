package service

import (
	"cmp"
	"time"

	"troupe/backend/agent"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// RunSummary is a run as lists show it.
type RunSummary struct {
	ID       string `json:"id"`
	Workflow string `json:"workflow"`
	// WorkflowID is empty for a run of a file. The workflow may since have been deleted.
	WorkflowID string `json:"workflowId,omitempty"`
	// Title says what the run is about, where its workflow's name does not.
	Title  string          `json:"title,omitempty"`
	Status workflow.Status `json:"status"`
	// Trigger says what started the run: manual, schedule or webhook.
	Trigger string `json:"trigger"`
	// Via is set for a manual run that is a trial, or that the assistant started.
	Via         string         `json:"via,omitempty"`
	ResumedFrom *string        `json:"resumedFrom"`
	ContinuedAs string         `json:"continuedAs,omitempty"`
	StartedAt   time.Time      `json:"startedAt" ts_type:"string"`
	EndedAt     time.Time      `json:"endedAt,omitzero" ts_type:"string"`
	Usage       workflow.Usage `json:"usage"`
	CostUSD     *float64       `json:"costUsd"`
	// Error is why the run failed, and FailedStep the path of the step at fault.
	Error      *workflow.Failure `json:"error"`
	FailedStep string            `json:"failedStep,omitempty"`
	// Undeletable is the reason why the run cannot be deleted now.
	Undeletable string `json:"undeletable,omitempty"`
}

// StartedBy is Via or, without one, Trigger.
func (r RunSummary) StartedBy() string { return cmp.Or(r.Via, r.Trigger) }

// RunQuery picks runs, newest first. Zero fields do not filter.
type RunQuery struct {
	WorkflowID string          `json:"workflowId,omitempty"`
	Status     workflow.Status `json:"status,omitempty"`
	// Before is the id of the last run of the previous page.
	Before string `json:"before,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// RunDetail is what a run was given and what came of it.
type RunDetail struct {
	RunSummary
	Inputs    workflow.Value `json:"inputs" ts_type:"Record<string, unknown>"`
	Output    workflow.Value `json:"output" ts_type:"unknown"`
	Workspace string         `json:"workspace"`
	// Files holds the full paths of what output nodes saved, and of a failed delivery's account.
	Files []string `json:"files"`
	// Roles breaks the run's usage down, reviewers included.
	Roles []RoleUsage `json:"roles"`
}

// RoleUsage is what one role spent on one model.
type RoleUsage struct {
	Role    string         `json:"role"`
	Model   string         `json:"model"`
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
}

// Report is the whole record of a run.
type Report struct {
	RunDetail
	Steps []workflow.Step `json:"steps"`
}

// Card is the little that the canvas shows of a step. A node without one is pending.
type Card struct {
	Path   string          `json:"path"`
	Node   string          `json:"node"`
	Title  string          `json:"title,omitempty"`
	Status workflow.Status `json:"status"`
	// Port is the one that a branching node took.
	Port  string            `json:"port,omitempty"`
	Why   string            `json:"why,omitempty"`
	Error *workflow.Failure `json:"error,omitempty"`
	// Phase is working, checking or reviewing while an agent runs.
	Phase string `json:"phase,omitempty"`
	Model string `json:"model,omitempty"`
	// Verdict is that of the last of Rounds passes through the gate.
	Verdict    workflow.Verdict `json:"verdict,omitempty"`
	Rounds     int              `json:"rounds,omitempty"`
	Overridden bool             `json:"overridden,omitempty"`
	Reused     bool             `json:"reused,omitempty"`
	// Disabled and Pinned mean that the node did not run.
	Disabled bool `json:"disabled,omitempty"`
	Pinned   bool `json:"pinned,omitempty"`
	// Children counts a loop's rounds so far, and Settled those that have ended.
	Children  int            `json:"children,omitempty"`
	Settled   int            `json:"settled,omitempty"`
	StartedAt time.Time      `json:"startedAt,omitzero" ts_type:"string"`
	EndedAt   time.Time      `json:"endedAt,omitzero" ts_type:"string"`
	Usage     workflow.Usage `json:"usage"`
	CostUSD   *float64       `json:"costUsd,omitempty"`
	// Preview is the start of the output.
	Preview string `json:"preview,omitempty"`
}

// Cards are the steps that changed after some version, and the version to ask from next.
type Cards struct {
	Cards   []Card `json:"cards"`
	Version int    `json:"version"`
}

// Child is one round of a loop, or the one call of a sub-workflow.
type Child struct {
	// Graph is the path that its steps are under: outer[2], or call.
	Graph  string          `json:"graph"`
	Index  int             `json:"index"`
	Status workflow.Status `json:"status"`
	// Preview is the start of its item.
	Preview string `json:"preview"`
}

// StepDetail is all that the inspector shows of a step, but for its transcript.
type StepDetail struct {
	workflow.Step
	Input workflow.Value `json:"input,omitempty" ts_type:"unknown"`
	// Undone is set once a person has undone the step's changes to the workspace.
	Undone bool `json:"undone,omitempty"`
}

// Transcript is a step's conversations from some row on.
type Transcript struct {
	Lines []Line `json:"lines"`
	// Streams are the turns and tool calls now in progress, whole so far.
	Streams []Stream `json:"streams"`
}

// Line is one stored row of a conversation.
type Line struct {
	agent.Entry
	ID int `json:"id"`
	// Seat is "worker", or "review 1", "review 2" and so on.
	Seat string `json:"seat"`
}

// Stream is a turn, or with CallID a tool call's output, that is not stored yet.
type Stream struct {
	Seat      string `json:"seat"`
	CallID    string `json:"callId,omitempty"`
	Text      string `json:"text"`
	Reasoning string `json:"reasoning,omitempty"`
}

// Preflight is what a person should see before a workflow runs.
type Preflight struct {
	Problems []workflow.Problem `json:"problems"`
	// Workspace is the folder that the workflow remembers; empty gives each run its own.
	Workspace string `json:"workspace"`
	// UsesWorkspace is false when nothing in the workflow touches files.
	UsesWorkspace bool      `json:"usesWorkspace"`
	Abilities     []Ability `json:"abilities"`
	// Imported is set until the first run of an imported workflow: show Abilities, then start it with Accept.
	Imported bool `json:"imported"`
	// Unconfined, when set, says why its commands cannot be confined here. Starting it then takes Accept too.
	Unconfined string `json:"unconfined,omitempty"`
	// LastInputs are the last run's, as text for the form.
	LastInputs map[string]string `json:"lastInputs"`
}

// Ability is something with consequences that a workflow may do.
type Ability struct {
	// Kind is commands, files, network, secrets or schedule.
	Kind string `json:"kind"`
	Node string `json:"node"`
	Text string `json:"text"`
}

// StartRequest starts a run by hand.
type StartRequest struct {
	// Workflow is a stored workflow's id or name. In its place, File is a path.
	Workflow string `json:"workflow,omitempty"`
	File     string `json:"file,omitempty"`
	// Inputs are as typed; each is read by its declared type. One left out takes its default.
	Inputs    map[string]string `json:"inputs,omitempty"`
	Workspace string            `json:"workspace,omitempty"`
	// Accept is a person's yes to what Preflight showed.
	Accept bool `json:"accept,omitempty"`
}

// InboxItem is something that waits for a person.
type InboxItem struct {
	workflow.Question
	ID       string    `json:"id"`
	Run      string    `json:"run"`
	Workflow string    `json:"workflow"`
	Step     string    `json:"step"`
	Title    string    `json:"title,omitempty"`
	AskedAt  time.Time `json:"askedAt" ts_type:"string"`
	Trial    bool      `json:"trial,omitempty"`
}

// StepAssurance says what stands behind one agent step's work, as the workspace is now.
type StepAssurance struct {
	Path string `json:"path"`
	// Assurance is "checks passed", "reviewed only", "overridden", "unchecked" or "stale".
	Assurance string `json:"assurance"`
	CheckedBy string `json:"checkedBy,omitempty"`
}

// ResumeRequest continues a run as a new one.
type ResumeRequest struct {
	Run string `json:"run"`
	// From is a step to run again, with all that follows it. It also works on a run that succeeded.
	From string `json:"from,omitempty"`
	// Latest takes the stored workflow and roles as they are now, and File a file, in place of those that the run had.
	Latest bool   `json:"latest,omitempty"`
	File   string `json:"file,omitempty"`
	// Limits raise the budget: tokens, costUsd, calls, time or rework, as typed.
	Limits map[string]string `json:"limits,omitempty"`
	Accept bool              `json:"accept,omitempty"`
	// followUp stores mail for a team with the new run, which may then continue one that succeeded.
	followUp func(*store.Store, *store.Run) error
}

// ResumePlan is what continuing a run would do.
type ResumePlan struct {
	Steps []PlannedStep `json:"steps"`
	// Edited is set when the stored workflow or its roles have changed since the run.
	Edited   bool               `json:"edited"`
	Problems []workflow.Problem `json:"problems"`
	// Limits is the whole budget; Spent and CostUSD are what this run and those that it continues have used of it.
	Limits  workflow.Limits `json:"limits"`
	Spent   workflow.Usage  `json:"spent"`
	CostUSD *float64        `json:"costUsd"`
	// Unconfined is as in Preflight.
	Unconfined string `json:"unconfined,omitempty"`
}

// PlannedStep is what will become of one top-level node.
type PlannedStep struct {
	Path  string `json:"path"`
	Title string `json:"title,omitempty"`
	// Plan is reuse, skip, continue (from its last recorded turn or round), run, or depends (reused if its input stays the same).
	Plan string `json:"plan"`
	Why  string `json:"why"`
}
