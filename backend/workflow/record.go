package workflow

import (
	"errors"
	"fmt"
)

// Status is the state of a run or of a step.
type Status string

// Pending, Skipped and Blocked are for steps only.
const (
	Pending     Status = "pending"
	Running     Status = "running"
	Waiting     Status = "waiting"
	Succeeded   Status = "succeeded"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted"
	Skipped     Status = "skipped"
	Blocked     Status = "blocked"
)

// Settled reports whether nothing more will happen in this state.
func (s Status) Settled() bool {
	return s == Succeeded || s == Failed || s == Cancelled || s == Skipped || s == Blocked
}

// FailureKind tells whose fault a failure is.
type FailureKind string

// The kinds of failure.
const (
	InfrastructureFailure FailureKind = "infrastructure"
	WorkFailure           FailureKind = "work"
	TimeoutFailure        FailureKind = "timeout"
	GateFailure           FailureKind = "gate"
	BudgetFailure         FailureKind = "budget"
)

// Failure is why a step failed, in words for a person.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Fail makes a Failure.
func Fail(kind FailureKind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// FailureOf keeps an error's words, and the kind of any Failure that it wraps. Other errors are the work's.
func FailureOf(err error) *Failure {
	kind := WorkFailure
	if failure, ok := errors.AsType[*Failure](err); ok {
		kind = failure.Kind
	}
	return &Failure{Kind: kind, Message: err.Error()}
}

// Usage counts tokens and model calls. Input holds only the tokens that missed the cache.
type Usage struct {
	Input      int `json:"input"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
	Output     int `json:"output"`
	Calls      int `json:"calls"`
}

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite, u.Output + v.Output, u.Calls + v.Calls}
}

// Billable is what limits.tokens counts.
func (u Usage) Billable() int { return u.Input + u.CacheWrite + u.Output }

// Sent counts all the tokens that models were given, cached or not.
func (u Usage) Sent() int { return u.Input + u.CacheRead + u.CacheWrite }

// Tokens counts all, in and out.
func (u Usage) Tokens() int { return u.Sent() + u.Output }

// RanWith is what an agent really ran with.
type RanWith struct {
	Role            string `json:"role"`
	Model           string `json:"model"`
	Effort          string `json:"effort"`
	MaxOutputTokens int    `json:"maxOutputTokens"`
	Persona         string `json:"persona"`
	Tools           Preset `json:"tools,omitempty"`
	Color           string `json:"color,omitempty"`
}

// Verdict is the end of one pass through a gate.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Rework       Verdict = "rework"
	VerdictError Verdict = "error"
)

// Round is one pass through a gate.
type Round struct {
	Verdict  Verdict       `json:"verdict"`
	Summary  string        `json:"summary,omitempty"`
	Findings []Finding     `json:"findings"`
	Checks   []CheckResult `json:"checks"`
	// Reviewer is nil when the round ended before the reviewer was called.
	Reviewer *RanWith `json:"reviewer,omitempty"`
	// Note is what a person wrote when deciding on this round.
	Note string `json:"note,omitempty"`
	// Before and After name the snapshots of the workspace around the round's work.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// FindingSource is the part of a gate that found a fault.
type FindingSource string

// The sources.
const (
	FromProtect FindingSource = "protect"
	FromCheck   FindingSource = "check"
	FromReview  FindingSource = "review"
	FromMerge   FindingSource = "merge"
)

// FindingState is what has become of a finding by now, whichever round lists it.
type FindingState string

// The states.
const (
	Open       FindingState = "open"
	Fixed      FindingState = "fixed"
	Overridden FindingState = "overridden"
)

// Finding is a fault that a gate found.
type Finding struct {
	// ID is the same in each round of a step that finds the same fault.
	ID        string `json:"id,omitempty"`
	Severity  string `json:"severity"`
	Criterion string `json:"criterion"`
	Evidence  string `json:"evidence"`
	Detect    string `json:"detect,omitempty"`
	PassWhen  string `json:"passWhen,omitempty"`

	Source FindingSource `json:"source,omitempty"`
	State  FindingState  `json:"state,omitempty"`
	// Detected is Troupe's run of Detect in this round, and Retested its run after the rework.
	Detected *CheckResult `json:"detected,omitempty"`
	Retested *CheckResult `json:"retested,omitempty"`
}

// Blocks reports whether the finding sends the work back. P3 is advice.
func (f Finding) Blocks() bool { return f.Severity != "P3" }

// CheckResult is Troupe's own record of running a check.
type CheckResult struct {
	Run      string `json:"run"`
	ExitCode int    `json:"exitCode"`
	Passed   bool   `json:"passed"`
	// Tests counts the passed tests.
	Tests       int    `json:"tests"`
	FailedTests int    `json:"failedTests"`
	Output      string `json:"output"`
	DurationMs  int64  `json:"durationMs"`
	MinTests    int    `json:"minTests,omitempty"`
	TimedOut    bool   `json:"timedOut,omitempty"`
	// Hash names the workspace's content as the checks left it. For any other content the result is stale.
	Hash string `json:"hash,omitempty"`
}

// Action is one way for a person to answer.
type Action string

// The actions.
const (
	Approve Action = "approve"
	Reject  Action = "reject"
	Retry   Action = "retry"
	Reply   Action = "reply"
)

// Question is what a step wants from a person. As an error, it ends the step's work for now:
// the step is called again with the Answer, perhaps by another process.
type Question struct {
	// Topic is approval, question, rework or unknown-outcome.
	Topic   string   `json:"topic"`
	Message string   `json:"message"`
	Actions []Action `json:"actions"`
	// Value is what is being decided on.
	Value    Value     `json:"value,omitempty" ts_type:"unknown"`
	Findings []Finding `json:"findings,omitempty"`
}

func (q *Question) Error() string { return "waiting for a person: " + q.Message }

// Answer is a person's reply to a Question on that Topic.
type Answer struct {
	Topic  string `json:"topic"`
	Action Action `json:"action"`
	Note   string `json:"note,omitempty"`
	// Value is the Question's, as the person has edited it.
	Value Value `json:"value,omitempty" ts_type:"unknown"`
}
