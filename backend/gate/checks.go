package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"troupe/backend/plaintext"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

const (
	defaultCheckTimeout = 10 * time.Minute
	// How much of a command's output is stored, goes to the worker, and goes with a passed check or a detection.
	storedOutputBytes = 32 << 10
	failedOutputBytes = 8 << 10
	briefOutputBytes  = 1 << 10
)

// runChecks runs all of them, so that one rework can mend all that fail.
func (g *Gate) runChecks(ctx context.Context) ([]workflow.CheckResult, error) {
	if len(g.Checks) == 0 {
		return nil, nil
	}
	done := func() bool { return false }
	if g.Checking != nil {
		var err error
		if done, err = g.Checking(ctx); err != nil {
			return nil, err
		}
	}
	results := make([]workflow.CheckResult, len(g.Checks))
	var before string
	var err error
	if g.Held == "" {
		before, err = snapshot(ctx, g.Workspace)
	}
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = g.runCheck(ctx, g.Checks[i], g.CheckPolicy)
	}
	hash := before
	if err == nil {
		hash, err = snapshot(ctx, g.Workspace)
	}
	// What the checks themselves leave behind belongs to their evidence. What another step wrote, they may never have seen.
	if done() && g.Held == "" {
		hash = before
	}
	for i := range results {
		results[i].Hash = hash
	}
	return results, err
}

func (g *Gate) runCheck(ctx context.Context, check workflow.Check, policy sandbox.Policy) (workflow.CheckResult, error) {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(check.Timeout.Span(), defaultCheckTimeout))
	defer cancel()
	var counter testCounter
	output := plaintext.Clipped{Limit: storedOutputBytes}
	command := sandbox.Shell(check.Run, policy)
	// With one writer for both, they share a pipe and keep their order.
	masked := g.Mask.Writer(&output)
	command.Stdout = io.MultiWriter(masked, &counter)
	command.Stderr = command.Stdout
	started := time.Now()
	exit, err := g.Sandbox.Run(limited, command)
	masked.Flush()
	timedOut := ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded)
	if timedOut {
		exit.Code = -1
	} else if err != nil {
		return workflow.CheckResult{}, trouble(ctx, fmt.Sprintf("the check %q could not be run", check.Run), err)
	}
	tests := counter.total()
	return workflow.CheckResult{
		Run: check.Run, ExitCode: exit.Code, TimedOut: timedOut, Passed: exit.Code == 0 && tests.passed >= check.MinTests,
		Tests: tests.passed, FailedTests: tests.failed, MinTests: check.MinTests,
		Output: plaintext.Paragraphs(patterns().colour.ReplaceAllString(output.String(), ""), strings.Join(exit.Notes, "\n")), DurationMs: time.Since(started).Milliseconds(),
	}, nil
}

func checkFindings(results []workflow.CheckResult) (findings []workflow.Finding) {
	for _, result := range results {
		if !result.Passed {
			findings = append(findings, workflow.Finding{
				Source: workflow.FromCheck, Severity: "P0", Criterion: "A check failed: " + result.Run, Evidence: describeRun(result, failedOutputBytes),
			})
		}
	}
	return findings
}

// trouble is the error for something that kept the gate from looking, as against something that it saw.
func trouble(ctx context.Context, what string, err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or[error](ctx.Err(), workflow.Fail(workflow.InfrastructureFailure, "%s: %v", what, err))
}
