package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/agent/agenttest"
	"troupe/backend/llm"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// folder is a real workspace, with real commands.
type folder struct {
	t    *testing.T
	path string
}

func newFolder(t *testing.T, namesAndContents ...string) folder {
	f := folder{t, t.TempDir()}
	f.write(namesAndContents...)
	return f
}

// write removes a file whose content is empty.
func (f folder) write(namesAndContents ...string) {
	for i := 0; i < len(namesAndContents); i += 2 {
		path, content := filepath.Join(f.path, namesAndContents[i]), namesAndContents[i+1]
		require.NoError(f.t, os.WriteFile(path, []byte(content), 0o600))
		if content == "" {
			require.NoError(f.t, os.Remove(path))
		}
	}
}

// edits is a model's turn that changes files on the way.
func (f folder) edits(then agenttest.Script, namesAndContents ...string) agenttest.Script {
	return func(request llm.Request) (llm.Reply, error) {
		f.write(namesAndContents...)
		return then(request)
	}
}

func (r *rig) in(f folder, checks ...string) *rig {
	r.Sandbox = sandbox.New(sandbox.Config{DataDir: r.t.TempDir(), CacheDir: r.t.TempDir()})
	r.Workspace = workspace.Open(f.path, r.t.TempDir(), r.Sandbox)
	r.CheckPolicy = sandbox.Policy{Workspace: f.path, Consented: true}
	for _, run := range checks {
		r.Checks = append(r.Checks, workflow.Check{Run: run})
	}
	return r
}

func (r *rig) assuranceNow() Assurance {
	hash, err := r.Workspace.Snapshot(r.t.Context())
	require.NoError(r.t, err)
	return AssuranceOf(r.state().Rounds, r.state().Overridden, hash)
}

func TestOnlyWorkThatPassesItsChecksReachesTheReviewerWithItsDiff(t *testing.T) {
	f := newFolder(t, "sum.txt", "wrong\n")
	r := newRig(t, say("All 12 tests pass."), f.edits(say("Fixed."), "sum.txt", "right\n")).reviewedBy(pass).
		in(f, "grep -q right sum.txt || { echo GOT-$((6 * 7)) >&2; exit 7; }", "true")
	assert.Equal(t, "Fixed.", r.succeeds())

	first := r.state().Rounds[0]
	assert.Equal(t, []any{workflow.Rework, 7, true}, []any{first.Verdict, first.Checks[0].ExitCode, first.Checks[1].Passed})
	assert.Equal(t, workflow.Fixed, first.Findings[0].State)
	assert.Contains(t, r.worker.Last(1).Text, "GOT-42")
	require.Len(t, r.reviewer.Requests, 1)
	assert.Contains(t, r.reviewer.Last(0).Text, "-wrong\n+right")
	assert.Contains(t, r.reviewer.Last(0).Text, "$ true\nExit code 0.")
	assert.Equal(t, ChecksPassed, r.assuranceNow())
}

func TestACheckNeedsItsTestsAndMustEndInTime(t *testing.T) {
	r := newRig(t, say("Done.")).in(newFolder(t))
	r.MaxRework, r.Checks = 0, []workflow.Check{
		{Run: "echo '--- PASS: TestA'", MinTests: 2},
		{Run: "echo '--- PASS: TestA'; yes | head -c 200000; echo; echo '--- PASS: TestB' >&2", MinTests: 2},
		{Run: "sleep 600", Timeout: "50ms"},
	}
	findings := r.asks().Findings
	require.Len(t, findings, 2)
	assert.Contains(t, findings[0].Evidence, "At least 2 must pass")
	assert.Contains(t, findings[1].Evidence, "timeout")
	long := r.state().Rounds[0].Checks[1]
	assert.Equal(t, 2, long.Tests)
	assert.Less(t, len(long.Output), storedOutputBytes+100)
	assert.Equal(t, Unchecked, r.assuranceNow())
	r.answer(workflow.Approve, "").succeeds()
	assert.Equal(t, Overridden, r.assuranceNow())
}

func TestProtectedFilesMustBeAsBeforeTheFirstRound(t *testing.T) {
	f := newFolder(t, "a.test", "a", "b.test", "b", ".gitignore", "b.test\nc.test\n")
	r := newRig(t,
		f.edits(say("1"), "a.test", "", "b.test", "easier", "c.test", "new"),
		say("2"),
		f.edits(say("3"), "a.test", "a", "b.test", "b", "c.test", "")).in(f)
	r.Protect = []string{"**/*.test"}
	assert.Equal(t, "3", r.succeeds())
	for _, round := range r.state().Rounds[:2] {
		assert.Contains(t, round.Findings[0].Evidence, "a.test was removed\nb.test was changed\nc.test was added")
		assert.Equal(t, "F1", round.Findings[0].ID)
	}
}

func TestProtectAllowsNewFilesIfAskedAndLooksAgainAfterTheChecks(t *testing.T) {
	f := newFolder(t, "a.test", "a")
	r := newRig(t, f.edits(say("Done."), "new.test", "new")).reviewedBy(pass).in(f, "echo tampered > a.test")
	r.Protect, r.AllowNew, r.MaxRework = []string{"*.test"}, true, 0
	assert.Equal(t, "a.test was changed\n"+protectedPrompt, r.asks().Findings[0].Evidence)
	assert.Empty(t, r.reviewer.Requests)
}

func TestAGateThatStartsFirstProtectsFromTheRunsStart(t *testing.T) {
	f := newFolder(t, "a.test", "a", "other", "x")
	r := newRig(t, f.edits(say("Restored."), "a.test", "a")).in(f)
	r.Protect, r.StartAtGate, r.Input = []string{"*.test"}, true, workflow.Null
	var err error
	r.RunStart, err = TakeBaseline(t.Context(), r.Workspace, []string{"**"})
	require.NoError(t, err)
	f.write("a.test", "easier", "other", "")
	assert.Equal(t, "Restored.", r.succeeds())
	assert.Equal(t, "a.test was changed\n"+protectedPrompt, r.state().Rounds[0].Findings[0].Evidence)
}

func TestAPassDoesNotRestOnChecksFromBeforeTheReviewerChangedTheWorkspace(t *testing.T) {
	f := newFolder(t, "ok", "yes")
	r := newRig(t, say("Done.")).reviewedBy(f.edits(pass, "ok", "")).in(f, "test -f ok")
	r.MaxRework = 0
	assert.Equal(t, workflow.FromCheck, r.asks().Findings[0].Source)
}

func TestStaleChecksRunAgainAndSendBrokenWorkBack(t *testing.T) {
	f := newFolder(t, "ok", "yes")
	r := newRig(t, say("Done."), f.edits(say("Again."), "ok", "yes")).in(f, "test -f ok")
	r.succeeds()

	f.write("unrelated", "x")
	assert.Equal(t, Stale, r.assuranceNow())
	_, passed, err := r.Recheck(t.Context(), r.state())
	require.NoError(t, err)
	assert.True(t, passed)
	assert.Equal(t, ChecksPassed, r.assuranceNow())
	assert.Len(t, r.worker.Requests, 1)

	f.write("ok", "")
	assert.Equal(t, "Again.", r.succeeds())
	assert.Len(t, r.state().Rounds, 3)
}

func detectable(detect string) workflow.Finding {
	finding := fault("It crashes.")
	finding.Detect = detect
	return finding
}

func TestAConfirmedFaultBlocksUntilItsCommandPasses(t *testing.T) {
	f := newFolder(t)
	r := newRig(t, say("1"), say("2"), f.edits(say("3"), "fixed", "yes")).reviewedBy(rework(detectable("test -f fixed")), pass).in(f)
	r.DetectPolicy = &r.CheckPolicy
	assert.Equal(t, "3", r.succeeds())
	assert.Len(t, r.reviewer.Requests, 2, "a fault that is still there needs no reviewer")
	again := r.state().Rounds[1].Findings[0]
	assert.Equal(t, []any{"F1", workflow.Fixed, false, true}, []any{again.ID, again.State, again.Detected.Passed, again.Retested.Passed})
	assert.Equal(t, ReviewedOnly, r.assuranceNow())
}

func TestADetectCommandThatProvesNothingLeavesItToTheReviewer(t *testing.T) {
	f := newFolder(t)
	r := newRig(t, say("1"), say("2")).reviewedBy(rework(detectable("Read-it and see"), detectable("it's wrong")), pass).in(f)
	r.DetectPolicy = &r.CheckPolicy
	assert.Equal(t, "2", r.succeeds())
}

func TestAReviewerWithoutAShellHasNoCommandRun(t *testing.T) {
	f := newFolder(t)
	r := newRig(t, say("1"), say("2")).reviewedBy(rework(detectable("touch ran")), pass).in(f)
	r.succeeds()
	assert.NoFileExists(t, filepath.Join(f.path, "ran"))
}

func TestPassWhenKnowsExitCodesAndOutput(t *testing.T) {
	result := workflow.CheckResult{ExitCode: 1, Output: "total: 42\n"}
	for passWhen, want := range map[string]bool{
		"": false, "exit 1": true, "Exits with code 0.": false, `prints "total: 42"`: true, "prints 43": false, "prints nothing": false, "it looks right": false,
	} {
		assert.Equal(t, want, meets(result, passWhen), passWhen)
	}
}

func TestALargeBaselineIsSavedOnceAndStillProtects(t *testing.T) {
	f := newFolder(t)
	for i := range 2 * maxListedFiles {
		f.write(fmt.Sprint(i, ".test"), "hard")
	}
	r := newRig(t, f.edits(say("1"), "7.test", "easy"), say("2")).in(f)
	r.Protect, r.MaxRework = []string{"*.test"}, 0
	r.asks()
	assert.Empty(t, r.state().Baseline.Files)
	r.Answer = &workflow.Answer{Topic: ReworkTopic, Action: workflow.Reject}
	_, err := r.Run(t.Context(), r.state())
	require.ErrorContains(t, err, "rejected")
	r.Answer = nil
	assert.Equal(t, "7.test was changed\n"+protectedPrompt, r.asks().Findings[0].Evidence)
}

func TestWhatWasFoundOfTheAnswerOutlivesASecondRunOfTheChecks(t *testing.T) {
	f := newFolder(t)
	r := newRig(t, say("Done.")).reviewedBy(f.edits(pass, "note", "by the reviewer")).in(f, "true")
	r.Faults = func(context.Context, workflow.Value) ([]string, error) { return nil, nil }
	r.succeeds()
	f.write("note", "by a person")
	r.succeeds()
	checks := r.state().Rounds[0].Checks
	require.Len(t, checks, 2)
	assert.Equal(t, []any{faultsCheck, ChecksPassed}, []any{checks[1].Run, r.assuranceNow()})
}
