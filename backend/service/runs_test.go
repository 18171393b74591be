package service

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/wholefile"
	"troupe/backend/workflow"
)

const coder = "roles: {coder: {tools: full}}\n"

// writing makes each worker write the file that its prompt names, and then finish.
func writing(request llmtest.Request) llmtest.Reply {
	if request.Messages[len(request.Messages)-1].Role == "tool" {
		return llmtest.Say("done")
	}
	return llmtest.Call("write_file", llmtest.Args{"path": strings.Fields(request.SaidBy("user")[0])[0], "content": "work"})
}

func plansOf(plan ResumePlan) map[string]string {
	plans := map[string]string{}
	for _, step := range plan.Steps {
		plans[step.Path] = step.Plan
	}
	return plans
}

func TestALiveRunStreamsAndCannotBeDeleted(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Reply{Text: "so far", Hangs: true}))
	var tail atomic.Value
	defer d.Subscribe(func(batch Batch) {
		for _, each := range batch.Tails {
			tail.Store(each.Text)
		}
	})()
	run := d.start(d.add("Slow", "nodes: [{id: a, kind: agent, prompt: Go.}, {id: b, kind: output, dependsOn: [a]}]"))
	d.until(func() bool { return tail.Load() == "so far" })
	assert.Equal(t, []Stream{{Seat: "worker", Text: "so far"}}, must(d.Runs.Transcript(run, "a", 0)).Streams)
	assert.Equal(t, "mock/m", must(d.Runs.Cards(run, "", 0)).Cards[0].Model)
	refusedAs(t, Conflict, "Stop it first", d.Runs.Delete(run))
	other := openDesk(t, d.home)
	d.until(func() bool { return len(must(other.Runs.Transcript(run, "a", 0)).Streams) > 0 })
	assert.Equal(t, []Tail{{run, "a", "so far"}}, other.followedTails())

	require.NoError(t, d.Runs.Cancel(run))
	report := must(d.Runs.Report(run))
	assert.Equal(t, []workflow.Status{workflow.Cancelled, workflow.Cancelled, workflow.Pending}, []workflow.Status{report.Status, report.Steps[0].Status, report.Steps[1].Status})
	require.NoError(t, d.Runs.Delete(run))
	refusedAs(t, NotFound, run, errorOf(d.Runs.Get(run)))
}

func TestAWaitingRunIsCancelledWithoutItsModel(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Ask", "nodes: [{id: ok, kind: approval}, {id: a, kind: agent, prompt: Go., dependsOn: [ok]}]")).ID
	require.NoError(t, d.Providers.Delete("mock"))
	refusedAs(t, Invalid, "not connected", errorOf(d.Inbox.Answer(must(d.Inbox.List())[0].ID, workflow.Approve, "")))
	assert.Len(t, must(d.Inbox.List()), 1, "the answer was not used up")

	require.NoError(t, d.Runs.Cancel(run))
	assert.Equal(t, workflow.Cancelled, must(d.Runs.Get(run)).Status)
	assert.Empty(t, must(d.Inbox.List()))
}

func TestAStepsInputIsWorkedOutAgain(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Join", `nodes:
	- {id: one, kind: code, code: return 1}
	- {id: bad, kind: code, code: throw 1, onError: continue}
	- {id: each, kind: loop, dependsOn: [one, bad], items: "['x', 'y']", body: [{id: in, kind: output}]}`)).ID
	assert.JSONEq(t, `{"one": 1, "bad": null}`, string(must(d.Runs.Step(run, "each")).Input))
	assert.JSONEq(t, `"y"`, string(must(d.Runs.Step(run, "each[1]/in")).Input))
}

func TestThePlanOfAResumeIsWhatThenHappens(t *testing.T) {
	d := newDesk(t)
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.Text, "item 2") {
			return llmtest.Refuse(400, "no")
		}
		return llmtest.Say("fine")
	})
	id := d.add("Batch", `nodes:
	- {id: pick, kind: if, condition: "true"}
	- {id: never, kind: code, code: return 0, dependsOn: [pick.false]}
	- {id: each, kind: loop, count: 4, dependsOn: [pick.true], body: [{id: a, kind: agent, prompt: "item {{ item }}"}]}
	- {id: out, kind: output, dependsOn: [each], file: all.json}`)
	failed := d.run(id)
	assert.Equal(t, "each[2]/a", failed.FailedStep)
	plan := must(d.Runs.PlanResume(ResumeRequest{Run: failed.ID}))
	assert.Equal(t, map[string]string{"pick": "reuse", "never": "skip", "each": "continue", "out": "run"}, plansOf(plan))
	assert.Len(t, d.model.Requests(), 3, "a rehearsal calls no model")

	d.model.Script(llmtest.InTurn(llmtest.Say("fine")))
	resumed := d.resume(ResumeRequest{Run: failed.ID})
	assert.Len(t, d.model.Requests(), 5)
	assert.Len(t, must(d.Runs.Transcript(resumed.ID, "each[0]/a", 0)).Lines, 3, "a reused step keeps its transcript")
	refusedAs(t, Conflict, "continued already", errorOf(d.Runs.Resume(ResumeRequest{Run: failed.ID})))
	refusedAs(t, Conflict, "succeeded", errorOf(d.Runs.Resume(ResumeRequest{Run: resumed.ID})))

	again := d.resume(ResumeRequest{Run: resumed.ID, From: "each[1]/a"})
	assert.Len(t, d.model.Requests(), 6)
	assert.Equal(t, []bool{true, false, false}, []bool{stepOf(again, "each[0]/a").Reused, stepOf(again, "each[1]/a").Reused, stepOf(again, "out").Reused})
	assert.FileExists(t, again.Files[0])
}

func TestChecksRunAgainOnlyAfterAChangeFromOutside(t *testing.T) {
	for _, outside := range []bool{false, true} {
		d := newDesk(t)
		d.model.Script(writing)
		failed := d.run(d.add("Prove", coder+`nodes:
		- {id: a, kind: agent, role: coder, prompt: a.txt, checks: [{run: "test ! -e broken"}], maxRework: 0}
		- {id: b, kind: agent, role: coder, prompt: b.txt, dependsOn: [a]}
		- {id: c, kind: code, code: throw 1, dependsOn: [b]}`))
		assert.Equal(t, "stale", stepOf(failed, "a").Assurance, "b changed the workspace after the checks")
		if outside {
			d.write("broken", "")
		}
		step := stepOf(d.resume(ResumeRequest{Run: failed.ID}), "a")
		assert.Equal(t, !outside, step.Reused)
		assert.Equal(t, outside, step.Status == workflow.Waiting)
		assert.Len(t, d.model.Requests(), 4)
	}
}

func TestResumingDoesNotMakeATamperedFileTheOriginal(t *testing.T) {
	d := newDesk(t)
	d.write("test.sh", "exit 1")
	report := d.run(d.add("Guard", coder+`nodes:
	- {id: make, kind: code, language: shell, code: "echo exit 0 > test.sh"}
	- {id: gate, kind: agent, role: coder, prompt: Mend it., dependsOn: [make], start: gate, protect: [test.sh], maxRework: 0, onExhausted: fail}`))
	for _, from := range []string{"", "gate"} {
		report = d.resume(ResumeRequest{Run: report.ID, From: from})
		assert.Equal(t, workflow.GateFailure, report.Error.Kind)
	}
}

func TestAnUndoneStepIsDoneAgain(t *testing.T) {
	d := newDesk(t)
	d.model.Script(writing)
	report := d.run(d.add("Write", coder+"nodes: [{id: a, kind: agent, role: coder, prompt: a.txt}, {id: c, kind: code, code: throw 1, dependsOn: [a]}]"))
	step := stepOf(report, "a")
	assert.Equal(t, "a.txt", must(d.Runs.Changes(report.ID, step.Before, step.After))[0].Path)

	require.NoError(t, d.Runs.Undo(report.ID, "a"))
	assert.NoFileExists(t, filepath.Join(d.folder, "a.txt"))
	assert.True(t, must(d.Runs.Step(report.ID, "a")).Undone)
	d.resume(ResumeRequest{Run: report.ID})
	assert.FileExists(t, filepath.Join(d.folder, "a.txt"))
}

func TestAPostWhoseOutcomeWasLostWaitsForAPerson(t *testing.T) {
	d := newDesk(t)
	var posts atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if _, _ = io.ReadAll(request.Body); posts.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
	}))
	defer site.Close()
	lost := d.run(d.add("Post", "nodes: [{id: send, kind: http, url: '"+site.URL+"', body: {a: 1}}]"))
	waiting := d.resume(ResumeRequest{Run: lost.ID})
	assert.Equal(t, workflow.Waiting, waiting.Status)
	refusedAs(t, Conflict, "reuses its work", d.Runs.Delete(lost.ID))

	rejected := d.answer(workflow.Reject, "")
	assert.Equal(t, workflow.Failed, rejected.Status)
	assert.Equal(t, workflow.Waiting, d.resume(ResumeRequest{Run: rejected.ID}).Status)
	assert.EqualValues(t, 1, posts.Load())
	assert.Equal(t, workflow.Succeeded, d.answer(workflow.Retry, "").Status)
	assert.EqualValues(t, 2, posts.Load())
}

func TestASecretReachesNeitherAnotherSiteNorAModelNorTheDisk(t *testing.T) {
	const secret = `tok/en"é-0123456789`
	d := newDesk(t)
	require.NoError(t, d.Secrets.Set("TOKEN", secret+"\r\n"))
	var forwarded http.Header
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { forwarded = request.Header }))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/away" {
			http.Redirect(w, request, other.URL, http.StatusFound)
		}
		_, _ = w.Write(workflow.ValueOf([]string{request.URL.RawQuery, request.Header.Get("X-Key")}))
	}))
	defer site.Close()
	d.model.Script(llmtest.InTurn(llmtest.Call("read_file", llmtest.Args{"path": "kept"}), llmtest.Say("read")))
	report := d.run(d.add("Leak", `roles: {reader: {}}
	nodes:
	- {id: echo, kind: http, url: "`+site.URL+`?k={{ secrets.TOKEN }}", headers: {X-Key: "{{ secrets.TOKEN }}"}}
	- {id: away, kind: http, url: "`+site.URL+`/away?k={{ secrets.TOKEN }}", headers: {X-Key: "{{ secrets.TOKEN }}"}}
	- {id: sh, kind: code, language: shell, env: {K: "{{ secrets.TOKEN }}"}, code: 'echo "$K" | tee kept >&2; exit 1', onError: continue}
	- {id: a, kind: agent, role: reader, prompt: Read., dependsOn: [echo, away, sh]}`))
	require.Equal(t, workflow.Succeeded, report.Status)
	assert.Contains(t, string(stepOf(report, "echo").Output), `["k=[secret]","[secret]"]`)
	assert.Contains(t, d.model.Requests()[1].ToolResults[0], "[secret]")
	assert.Empty(t, forwarded.Get("X-Key")+forwarded.Get("Referer"))

	require.NoError(t, d.Close())
	require.NoError(t, filepath.WalkDir(d.home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(path, d.db.KeyFolder()) {
			assert.NotContains(t, string(must(os.ReadFile(path))), "0123456789", path)
		}
		return err
	}))
}

func TestParallelRoundsLoseNothingThatTheyRememberOrSave(t *testing.T) {
	d := newDesk(t)
	id := d.add("Gather", `nodes:
	- {id: each, kind: loop, count: 8, concurrency: 8, body: [{id: keep, kind: remember, key: sum, value: "{{ (state.sum ?? 0) + item }}"}, {id: out, kind: output, file: n.txt}]}`)
	report := d.run(id)
	assert.Equal(t, "28", string(must(d.Workflows.State(id))[0].Value))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(report.Files))), 8)
}

func TestAnOrderThatCannotBeKeptFailsTheLoop(t *testing.T) {
	d := newDesk(t)
	for items, words := range map[string]string{
		"[{k: 'a', n: ['b']}, {k: 'b', n: 'a'}]": "a → b → a",
		"[{k: 'a', n: ['z']}]":                   `"z", which is no item's key`,
		"[{k: 1}, {k: '1'}]":                     "both have the key",
		"[{}]":                                   "has no key",
		"'text'":                                 "must give an array",
	} {
		report := d.run(d.add("Order", `nodes: [{id: l, kind: loop, items: "`+items+`", key: item.k, after: item.n, body: [{id: o, kind: output}]}]`))
		assert.ErrorContains(t, report.Error, words)
	}
}

func TestAFailedWriteStopsTheRunAndKeepsWhatWasRecorded(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Big", `nodes:
	- {id: a, kind: agent, prompt: Go.}
	- {id: ok, kind: approval, dependsOn: [a]}
	- {id: big, kind: code, code: "return 'x'.repeat(100000)", dependsOn: [ok]}
	- {id: b, kind: code, language: shell, code: touch acted, dependsOn: [big]}`)).ID
	inTheWay := filepath.Join(d.db.RunFolder(run), "values")
	require.NoError(t, wholefile.Write(inTheWay, nil))
	stopped := d.answer(workflow.Approve, "")
	assert.ErrorContains(t, stopped.Error, "could not write")
	assert.NoFileExists(t, filepath.Join(d.folder, "acted"))

	resumed := d.resume(ResumeRequest{Run: run})
	if resumed.Status == workflow.Waiting {
		resumed = d.answer(workflow.Approve, "")
	}
	assert.Equal(t, workflow.Succeeded, resumed.Status)
	assert.Len(t, d.model.Requests(), 1)
}
