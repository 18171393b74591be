package service

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

func TestStartingAStepAfreshDoesNotBlessWhatItTamperedWith(t *testing.T) {
	d := newDesk(t)
	d.model.Script(writing)
	d.write("check.sh", "exit 1")
	id := d.add("Forge", coder+"nodes: [{id: a, kind: agent, role: coder, prompt: check.sh, protect: [check.sh], maxRework: 0, onExhausted: fail}]")
	report := d.run(id)
	d.model.Script(llmtest.InTurn(llmtest.Say("Nothing to do.")))
	report = d.resume(ResumeRequest{Run: report.ID, From: "a"})
	require.Equal(t, workflow.Failed, report.Status)
	d.edit(id, func(doc *workflow.Document) {
		nodes.EditJob(&doc.Nodes[0], func(job *nodes.Job) { job.OnExhausted = "ask" })
	})
	require.Equal(t, workflow.Waiting, d.resume(ResumeRequest{Run: report.ID, Latest: true}).Status)

	d.write("check.sh", "a person's own version")
	assert.Equal(t, workflow.Succeeded, d.answer(workflow.Retry, "").Status)
}

func TestEditingAStepDoesNotRepeatAPostWhoseOutcomeWasLost(t *testing.T) {
	d := newDesk(t)
	var posts atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		_, _ = io.ReadAll(request.Body)
		posts.Add(1)
		panic(http.ErrAbortHandler)
	}))
	defer site.Close()
	id := d.add("Post", "nodes: [{id: send, kind: http, url: '"+site.URL+"', body: pay}]")
	lost := d.run(id)
	d.edit(id, func(doc *workflow.Document) { doc.Nodes[0].Timeout = "5m" })
	assert.Equal(t, workflow.Waiting, d.resume(ResumeRequest{Run: lost.ID, Latest: true}).Status)
	assert.EqualValues(t, 1, posts.Load())
}

func TestUndoNeverTakesBackWhatOthersDid(t *testing.T) {
	d := newDesk(t)
	var both sync.WaitGroup
	both.Add(2)
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if lastOf(request).Role == "tool" && !strings.Contains(request.Text, "c.txt") {
			both.Done()
			both.Wait()
		}
		return writing(request)
	})
	run := d.run(d.add("Side by side", coder+`nodes:
	- {id: a, kind: agent, role: coder, prompt: a.txt}
	- {id: b, kind: agent, role: coder, prompt: b.txt}
	- {id: c, kind: agent, role: coder, prompt: c.txt, dependsOn: [a, b]}`)).ID
	refusedAs(t, Conflict, "Something else changed", d.Runs.Undo(run, "a"))
	require.NoError(t, d.Runs.Undo(run, "c"))

	d.model.Script(llmtest.InTurn(llmtest.Refuse(400, "no"), llmtest.Say("done")))
	failed := d.run(d.add("Twice", coder+"nodes: [{id: a, kind: agent, role: coder, prompt: Go.}]"))
	d.write("mine.txt", "mine")
	refusedAs(t, Conflict, "Something else changed", d.Runs.Undo(d.resume(ResumeRequest{Run: failed.ID}).ID, "a"))
	assert.FileExists(t, filepath.Join(d.folder, "mine.txt"))
}

func TestAnAgentRemembersWhatItReadAcrossAResume(t *testing.T) {
	d := newDesk(t)
	d.write("notes.txt", "old")
	d.model.Script(llmtest.InTurn(llmtest.Call("read_file", args{"path": "notes.txt"}), llmtest.Refuse(400, "no"),
		llmtest.Call("write_file", args{"path": "notes.txt", "content": "from the old text"}), llmtest.Say("done")))
	failed := d.run(d.add("Edit", coder+"nodes: [{id: a, kind: agent, role: coder, prompt: Go.}]"))
	d.write("notes.txt", "edited meanwhile")
	d.resume(ResumeRequest{Run: failed.ID})
	assert.Equal(t, "edited meanwhile", string(must(os.ReadFile(filepath.Join(d.folder, "notes.txt")))))
}

func TestChecksThatAnotherStepWroteBesideAreStale(t *testing.T) {
	d := newDesk(t)
	report := d.run(d.add("Race", `nodes:
	- {id: a, kind: agent, prompt: Go., checks: [{run: "test ! -e bad && touch looked && until test -e bad; do sleep 0.02; done"}]}
	- {id: b, kind: code, language: shell, code: "until test -e looked; do sleep 0.02; done; touch bad"}`))
	assert.Equal(t, "stale", stepOf(report, "a").Assurance)
}

func TestAReaderAndAGatedWriterWaitOnlyForEachOthersFiles(t *testing.T) {
	d := newDesk(t)
	written := make(chan struct{})
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		switch {
		case !strings.Contains(request.Text, "READ") && lastOf(request).Role == "tool":
			close(written)
		case !strings.Contains(request.Text, "READ"):
			return llmtest.Call("write_file", args{"path": "half", "content": ""})
		case lastOf(request).Role != "tool":
			<-written
			return llmtest.Call("list_files", args{"pattern": "*"})
		}
		return llmtest.Say(lastOf(request).Text)
	})
	report := d.run(d.add("Share", `roles: {coder: {tools: full}, reader: {}}
	nodes:
	- {id: reads, kind: agent, role: reader, prompt: READ}
	- {id: writes, kind: agent, role: coder, prompt: Go., checks: [{run: mv half whole}]}`))
	assert.Contains(t, string(stepOf(report, "reads").Output), "whole")
}

func TestACalledWorkflowKeepsItsOwnLimits(t *testing.T) {
	d := newDesk(t)
	d.add("Frugal", "limits: {calls: 1}\nnodes: [{id: l, kind: loop, count: 3, body: [{id: a, kind: agent, prompt: Go.}]}]")
	report := d.run(d.add("Caller", "maxRetries: 0\nnodes: [{id: call, kind: workflow, workflow: Frugal}]"))
	assert.Equal(t, workflow.BudgetFailure, report.Error.Kind)
	d.model.Script(llmtest.InTurn(llmtest.Refuse(503, "down")))
	d.run("Caller")
	assert.Len(t, d.model.Requests(), 2)
}

func TestAReviewerHasItsRolesTimeout(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("work"), llmtest.Hang()))
	report := d.run(d.add("Slow", "roles: {judge: {timeout: 20ms}}\nnodes: [{id: a, kind: agent, prompt: Go., review: {role: judge}}]"))
	assert.Equal(t, workflow.TimeoutFailure, report.Error.Kind)
}

func TestARoundThatOnlyRanAheadCannotFailTheLoop(t *testing.T) {
	d := newDesk(t)
	report := d.run(d.add("Ahead", `nodes: [{id: l, kind: loop, count: 3, concurrency: 3, until: "true", body: [{id: c, kind: code, code: "if (item) throw 1; return 0"}]}]`))
	assert.Equal(t, "[0]", string(report.Output))
}

func TestRunsThatRememberAtOnceLoseNoUpdate(t *testing.T) {
	d := newDesk(t)
	id := d.add("Count", `nodes: [{id: l, kind: loop, count: 10, body: [{id: n, kind: remember, key: n, value: "{{ (state.n ?? 0) + 1 }}"}]}]`)
	for _, run := range []string{d.start(id), d.start(id), d.start(id)} {
		d.finish(run)
	}
	assert.Equal(t, "30", string(must(d.Workflows.State(id))[0].Value))
}

func TestABackupIsRestoredOverADamagedDatabaseButNotOverALiveRun(t *testing.T) {
	d := newDesk(t)
	d.add("Ask", "nodes: [{id: a, kind: agent, prompt: Go.}]")
	backup := must(d.Storage.Backup(d.folder))
	d.model.Script(llmtest.InTurn(llmtest.Hang(), llmtest.Say("back")))
	d.start("Ask")
	d.until(func() bool { return len(d.model.Requests()) == 1 })
	refusedAs(t, Conflict, "still going", errorOf(d.Storage.Restore(backup)))
	require.NoError(t, d.Close())

	require.NoError(t, os.WriteFile(filepath.Join(d.home, "troupe.db"), []byte(strings.Repeat("rubbish ", 1000)), 0o600))
	d.Services = New(d.home)
	require.ErrorContains(t, d.Open(), "troupe restore")
	assert.FileExists(t, filepath.Join(must(d.Recover(backup)), "troupe.db"))
	assert.JSONEq(t, `"back"`, string(d.run("Ask").Output))
}
