package service

import (
	"time"

	"troupe/backend/workflow"
)

// TrialOutputs is what the editor shows of a workflow's runs and pins.
type TrialOutputs struct {
	Nodes []NodeOutput `json:"nodes"`
	// Latest is the newest trial.
	Latest *RunSummary `json:"latest,omitempty"`
}

// NodeOutput is the output that a trial would take for a node. In a loop it is the first round's.
type NodeOutput struct {
	Node    string `json:"node"`
	Pinned  bool   `json:"pinned,omitempty"`
	Preview string `json:"preview"`
	Port    string `json:"port,omitempty"`
	// Stale is edited, input, upstream or files.
	Stale string    `json:"stale,omitempty"`
	At    time.Time `json:"at" ts_type:"string"`
	// Error is set where the node's last try failed.
	Error *workflow.Failure `json:"error,omitempty"`
	// Run and Path name the step that it comes from.
	Run  string `json:"run,omitempty"`
	Path string `json:"path,omitempty"`
	// Origin is the run that did the work, and so has the verdict. Run may have only kept its output.
	Origin string `json:"origin,omitempty"`
}

// NodeValues is what a node would be given now, and what it last gave. Either is absent if it is not known.
type NodeValues struct {
	Input  workflow.Value `json:"input,omitempty" ts_type:"unknown"`
	Output workflow.Value `json:"output,omitempty" ts_type:"unknown"`
	// Text is the output as it is edited: a text as it is, or with JSON set, anything else.
	Text string `json:"text"`
	JSON bool   `json:"json"`
	// Missing lists the nodes before it that have no output yet.
	Missing []string `json:"missing"`
}

// PinRequest pins a node's last output or, with Typed, another.
type PinRequest struct {
	Workflow string `json:"workflow"`
	Node     string `json:"node"`
	Typed    bool   `json:"typed,omitempty"`
	Text     string `json:"text,omitempty"`
	JSON     bool   `json:"json,omitempty"`
	// Port is the one that a branch is to take.
	Port string `json:"port,omitempty"`
}

// TrialRequest tries a part of a stored workflow.
type TrialRequest struct {
	Workflow string `json:"workflow"`
	Node     string `json:"node"`
	// Mode is only, to or from.
	Mode string `json:"mode"`
	// Inputs are as in StartRequest. Absent, they are those of the last trial or run.
	Inputs map[string]string `json:"inputs,omitempty"`
	Accept bool              `json:"accept,omitempty"`
}

// TrialPlan is what a trial would do.
type TrialPlan struct {
	Preflight Preflight   `json:"preflight"`
	Steps     []TrialStep `json:"steps"`
	// InputProblems keep it from starting with these inputs.
	InputProblems []workflow.Problem `json:"inputProblems"`
	// AtOnce is set where it runs the chosen node alone, and there is nothing to ask or to warn of.
	AtOnce bool `json:"atOnce"`
}

// TrialStep is what a trial would do with one top-level node.
type TrialStep struct {
	Node string `json:"node"`
	// Fate is run, maybe, pin, keep or skip. Why is chosen, failed, new, stale, follows, files or asks; for skip, a sentence.
	Fate  string `json:"fate"`
	Why   string `json:"why,omitempty"`
	Stale bool   `json:"stale,omitempty"`
	// Pays, Writes and Sends say that it calls a model, changes files, or reaches the network.
	Pays   bool `json:"pays,omitempty"`
	Writes bool `json:"writes,omitempty"`
	Sends  bool `json:"sends,omitempty"`
	// Repeats marks a loop. Rounds is set for the chosen one, if their number is known beforehand.
	Repeats bool `json:"repeats,omitempty"`
	Rounds  int  `json:"rounds,omitempty"`
	// Usage and CostUSD are what it took last time, with all the steps beneath it.
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd,omitempty"`
}

// Prompt is the first request that a node's agent would send.
type Prompt struct {
	RanWith workflow.RanWith `json:"ranWith"`
	System  string           `json:"system"`
	Message string           `json:"message"`
	Tools   []PromptTool     `json:"tools"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
	// Missing lists the nodes before it that have no output yet. A mark stands in for each.
	Missing []string `json:"missing"`
}

// PromptTool is a tool as a model is told of it.
type PromptTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  workflow.Value `json:"parameters" ts_type:"unknown"`
}

// RoleChat is a quick conversation with a role, which need not be saved.
type RoleChat struct {
	// ID is the caller's name for the turn, for Saying and Hush.
	ID   string        `json:"id"`
	Role workflow.Role `json:"role"`
	// Turns are the person's and the role's by turns, ending with the person's.
	Turns []string `json:"turns"`
}

// RoleReply is a role's turn. One that was stopped holds what had come by then.
type RoleReply struct {
	Text    string         `json:"text"`
	Model   string         `json:"model"`
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
	Stopped bool           `json:"stopped,omitempty"`
}
