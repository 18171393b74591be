package service

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/schedule"
	"troupe/backend/usage"
	"troupe/backend/workflow"
)

var newFixture = flag.String("fixture", "", "write testdata/NAME.tar.gz and NAME.json from this version")

// fill gives a data folder some of everything.
func (d *desk) fill() {
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.System, "Judge.") {
			return llmtest.Verdict(workflow.Pass, llmtest.Finding("P3", "Could be shorter."))
		}
		return writing(request)
	})
	require.NoError(d.t, d.Roles.Save("", workflow.Role{Name: "judge", Persona: "Judge."}))
	d.add("Everything", "nodes: [{id: old, kind: output}]")
	id := d.add("Everything", coder+`nodes:
	- {id: daily, kind: schedule, cron: "0 9 * * *", zone: UTC}
	- {id: a, kind: agent, role: coder, prompt: a.txt, dependsOn: [daily], checks: [{run: "true"}], review: {role: judge}}
	- {id: keep, kind: remember, key: last, dependsOn: [a]}
	- {id: each, kind: loop, count: 2, dependsOn: [keep], body: [{id: big, kind: code, code: "return ['-'.repeat(70000 * item).length]"}]}
	- {id: out, kind: output, file: out.json, dependsOn: [each]}
	- {id: ok, kind: approval, dependsOn: [out]}`)
	require.NoError(d.t, d.Schedules.Switch(SwitchRequest{Workflow: id, On: true, Accept: true}))
	assert.Equal(d.t, workflow.Waiting, d.finish(must(d.Runs.Start(StartRequest{Workflow: id}))).Status)
	require.NoError(d.t, d.Trials.Pin(PinRequest{Workflow: id, Node: "a", Typed: true, Text: "Pinned words."}))
	require.NoError(d.t, d.Workflows.NameVersion(id, "Kept"))
}

// everything is all that the API shows of a data folder, wherever that folder is.
func (d *desk) everything() []byte {
	all := map[string]any{
		"roles": must(d.Roles.List()), "providers": must(d.Providers.List()), "settings": must(d.Settings.Get()),
		"inbox": must(d.Inbox.List()), "schedules": must(d.Schedules.List("")),
	}
	for _, each := range must(d.Workflows.List()) {
		all[each.Name] = []any{must(d.Workflows.Get(each.ID)), must(d.Workflows.Versions(each.ID)), must(d.Workflows.State(each.ID)), must(d.Trials.Outputs(each.ID))}
		for _, version := range must(d.Workflows.Versions(each.ID)) {
			all[fmt.Sprint(each.Name, " ", version.Revision)] = must(d.Workflows.Version(each.ID, version.Revision))
		}
	}
	for _, run := range must(d.Runs.List(RunQuery{})) {
		report := must(d.Runs.Report(run.ID))
		step := stepOf(report, "a")
		all["usage"] = must(d.Runs.Usage(usage.Query{Period: schedule.Period{Zone: "UTC", From: run.StartedAt.UTC().Format(time.DateOnly), To: run.StartedAt.UTC().AddDate(0, 0, 1).Format(time.DateOnly)}}))
		all[run.ID] = []any{report, must(d.Runs.Transcript(run.ID, "a", 0)), must(d.Runs.Changes(run.ID, step.Before, step.After)), must(d.Runs.File(run.ID, report.Files[0]))}
	}
	return []byte(strings.ReplaceAll(string(workflow.ValueOf(all)), d.home, "HOME"))
}

func TestABackupIsRestoredWholeAnywhere(t *testing.T) {
	from, to := newDesk(t), newDesk(t)
	from.fill()
	backup := must(from.Storage.Backup(from.folder))
	displaced := to.run(to.add("Displaced", "nodes: [{id: o, kind: output, file: o.json}]"))

	before := must(to.Storage.Restore(backup))
	assert.JSONEq(t, string(from.everything()), string(to.everything()))
	assert.NoFileExists(t, displaced.Files[0])
	assert.Equal(t, workflow.Succeeded, to.answer(workflow.Approve, "").Status)

	must(to.Storage.Restore(before))
	assert.Equal(t, displaced, must(to.Runs.Report(displaced.ID)))
	assert.FileExists(t, displaced.Files[0])

	if *newFixture != "" {
		require.NoError(t, os.MkdirAll("testdata", 0o755))
		require.NoError(t, os.WriteFile(filepath.Join("testdata", *newFixture+".tar.gz"), must(os.ReadFile(backup)), 0o644))
		require.NoError(t, os.WriteFile(filepath.Join("testdata", *newFixture+".json"), from.everything(), 0o644))
	}
}

// holds checks that all of what was there still is. A later version may show more.
func holds(t *testing.T, at string, was, is any) {
	switch was := was.(type) {
	case map[string]any:
		require.IsType(t, was, is, at)
		for key := range was {
			holds(t, at+"."+key, was[key], is.(map[string]any)[key])
		}
	case []any:
		require.Len(t, is, len(was), at)
		for i := range was {
			holds(t, at+"[]", was[i], is.([]any)[i])
		}
	default:
		assert.Equal(t, was, is, at)
	}
}

func TestTheFixtureOfEachFormatOpensWhole(t *testing.T) {
	fixtures := must(filepath.Glob("testdata/format-*.tar.gz"))
	require.NotEmpty(t, fixtures)
	for _, fixture := range fixtures {
		d := newDesk(t)
		must(d.Storage.Restore(fixture))
		var was, is any
		require.NoError(t, json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(fixture, ".tar.gz")+".json")), &was))
		require.NoError(t, json.Unmarshal(d.everything(), &is))
		holds(t, fixture, was, is)
		assert.Equal(t, workflow.Succeeded, d.answer(workflow.Approve, "").Status)
	}
}

func TestAFileThatIsNoWholeBackupChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.fill()
	whole, before := must(os.ReadFile(must(d.Storage.Backup(d.folder)))), d.everything()
	for _, content := range [][]byte{nil, []byte("notes"), whole[:len(whole)/2], whole[:len(whole)-3]} {
		d.write("broken", string(content))
		refusedAs(t, Invalid, "Nothing has changed", errorOf(d.Storage.Restore(filepath.Join(d.folder, "broken"))))
	}
	assert.Equal(t, before, d.everything())
}

func TestOnlyARuleOfTheUsersPrunesRuns(t *testing.T) {
	d := newDesk(t)
	d.now = func() time.Time { return time.Now().AddDate(0, 0, 40) }
	id := d.add("Bulk", `nodes: [{id: l, kind: loop, count: 40, body: [{id: c, kind: code, code: "return 'x'.repeat(50000) + item"}]}]`)
	var last string
	for range 3 {
		last = d.run(id).ID
	}
	waiting := d.run(d.add("Wait", "nodes: [{id: ok, kind: approval}]")).ID
	full := must(d.Storage.Use())
	assert.Equal(t, 4, full.Runs)
	assert.Equal(t, 0, must(d.Storage.WouldPrune(Retention{Days: 50})))
	assert.Equal(t, 3, must(d.Storage.WouldPrune(Retention{Days: 30})))

	require.NoError(t, d.Storage.SetRetention(Retention{Days: 30, KeepLast: 1}))
	assert.Equal(t, []string{waiting, last}, listOf(must(d.Runs.List(RunQuery{})), func(run RunSummary) string { return run.ID }))
	assert.Less(t, must(d.Storage.Use()).Bytes, full.Bytes/2)
}
