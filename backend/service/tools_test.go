package service

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func (d *desk) useApproved(name string, arguments llmtest.Args, key string) (string, error) {
	all := d.Tools()
	return d.CallTool(d.t.Context(), all[slices.IndexFunc(all, func(tool Tool) bool { return tool.Name == name })], workflow.ValueOf(arguments), key)
}

func (d *desk) use(name string, arguments llmtest.Args) (string, error) {
	return d.useApproved(name, arguments, "")
}

func (d *desk) asked(name string, arguments llmtest.Args) *Approval {
	d.t.Helper()
	_, err := d.use(name, arguments)
	approval, asks := errors.AsType[*Approval](err)
	require.True(d.t, asks, "it did not ask: %v", err)
	return approval
}

func (d *desk) rewrite(id, yaml string) (string, error) {
	stored := must(d.Workflows.Get(id))
	return d.use("team_save_workflow", llmtest.Args{"workflowId": id, "revision": stored.Revision, "yaml": "troupe: 1\nname: " + stored.Document.Name + "\n" + yaml})
}

func TestEveryDescribedToolExistsAndTheFormatTeachesEveryKind(t *testing.T) {
	all := toolbox()
	assert.Len(t, all, strings.Count(toolsText, "## "))
	for _, tool := range all {
		assert.NotEmpty(t, tool.Description)
	}
	_, kinds, _ := strings.Cut(must((&caller{}).workflowFormat(struct{}{})), "Kinds:")
	for _, kind := range workflow.Kinds() {
		assert.Regexp(t, "- "+kind+`: \w`, kinds)
	}
}

func TestTheFormatsExampleSummarisesEachCommitOnce(t *testing.T) {
	d := newDesk(t)
	commit := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Mended")
	commit.Dir, commit.Env = d.folder, append(os.Environ(), "GIT_COMMITTER_DATE="+time.Now().Add(-time.Hour).Format(time.RFC3339))
	require.NoError(t, commit.Run())
	example := strings.Split(strings.TrimPrefix(formatText, "```yaml"), "```")[0]
	assert.Contains(t, must(d.use("team_save_workflow", llmtest.Args{"yaml": example})), "Proposed schedule")
	d.model.Script(llmtest.InTurn(llmtest.Say("One fix."), llmtest.Verdict(workflow.Pass)))
	run := llmtest.Args{"workflowId": "Commit digest", "workspace": d.folder}
	for _, words := range []string{"Output:\nOne fix.", "summary: skipped"} {
		asked := d.asked("team_run_workflow", run)
		assert.Contains(t, asked.Code, "git log")
		assert.Contains(t, must(d.useApproved("team_run_workflow", run, asked.Key)), words)
	}
	assert.Contains(t, d.lastRequest().Text, "Mended", "the reviewer sees the log")
}

func TestTheToolsTakeWhatTeamCraftsUsersType(t *testing.T) {
	d := newDesk(t)
	must(d.use("team_create_agent", llmtest.Args{"name": "writer", "systemPrompt": "You rhyme.", "model": "big", "reasoningEffort": "High"}))
	must(d.use("team_create_agent", llmtest.Args{"id": "critic", "name": "critic", "provider": "mock"}))
	assert.Regexp(t, `(?s)critic \(tools: read-only; model: mock/m\).*writer \(tools: read-only; model: mock/big\): You rhyme`, must(d.use("team_list_agents", nil)))
	assert.Contains(t, must(d.use("team_create_agent", llmtest.Args{"name": "far", "model": "other/m"})), "not connected")
	must(d.use("team_create_workflow", llmtest.Args{"name": "Later"}))

	node := llmtest.Args{"id": "a", "agent": "writer", "route": llmtest.Args{"model": "small"}}
	for name, nodes := range map[string]any{"Keyed": llmtest.Args{"a": node}, "Listed": []any{node}, "Text": string(workflow.ValueOf([]any{node}))} {
		must(d.use("team_create_workflow", llmtest.Args{"name": name, "nodes": nodes}))
		assert.Contains(t, must(d.use("team_run_workflow", llmtest.Args{"workflowId": name, "input": llmtest.Args{"input": "cats", "lines": 4}})), "- a: succeeded")
		assert.Regexp(t, `(?s)You rhyme.*cats.*lines`, d.lastRequest().Text)
		assert.Equal(t, "small", d.lastRequest().Model)
	}
}

func TestAModelsEditNeedsAYesToReachWhatEarlierRunsLeft(t *testing.T) {
	d := newDesk(t)
	id := d.own("Seen", "nodes: [{id: a, kind: remember, key: seen, value: all}]")
	run := llmtest.Args{"workflowId": id}
	for range 2 {
		assert.Contains(t, must(d.use("team_run_workflow", run)), "succeeded")
	}
	must(d.rewrite(id, "nodes: [{id: a, kind: remember, key: seen, value: none}]"))
	assert.ErrorContains(t, d.asked("team_run_workflow", run), "what Seen remembers")

	must(d.use("team_delegate_agent", llmtest.Args{"agent": "researcher", "task": "Look."}))
	folder := must(d.Runs.Report(must(d.Runs.List(RunQuery{}))[0].ID)).Workspace
	require.True(t, d.db.IsWorkFolder(folder))
	assert.NotEmpty(t, d.asked("team_delegate_agent", llmtest.Args{"agent": "researcher", "task": "Look.", "workspace": folder}).Workspace)
}

func TestTheToolsMakeARoleAndAWorkflowAndRunIt(t *testing.T) {
	d := newDesk(t)
	must(d.use("team_create_agent", llmtest.Args{"name": "poet", "systemPrompt": "You rhyme.", "provider": "mock", "model": "big"}))
	must(d.use("team_create_agent", llmtest.Args{"id": "poet", "reasoningEffort": "high"}))
	assert.Contains(t, must(d.use("team_list_agents", nil)), "poet (tools: read-only; model: mock/big): You rhyme.")
	must(d.use("team_create_workflow", llmtest.Args{"name": "Verse", "nodes": llmtest.Args{
		"first-draft": llmtest.Args{"agent": "poet", "taskTemplate": llmtest.Args{"requirement": "Write.", "acceptanceCriteria": "Short\nKind"}},
	}}))
	assert.Regexp(t, `(?s)succeeded.*first_draft: succeeded.*Output:\ndone`,
		must(d.use("team_run_workflow", llmtest.Args{"workflowId": "Verse", "input": "cats", "route": llmtest.Args{"maxTokens": 77}})))
	request := d.lastRequest()
	assert.Regexp(t, `(?s)You rhyme.*Write.*- Kind.*cats`, request.Text)
	assert.Equal(t, []any{"big", "high", int64(77)}, []any{request.Model, request.Get("reasoning_effort").Str, request.Get("max_tokens").Int()})
}

func TestBadArgumentsAreNamedAndChangeNothing(t *testing.T) {
	d := newDesk(t)
	id := d.own("Mine", "nodes: [{id: a, kind: agent, role: writer, prompt: Go.}]")
	for words, call := range map[string]struct {
		tool      string
		arguments llmtest.Args
	}{
		"needs workflowId":           {"team_run_workflow", nil},
		`unknown field "accept"`:     {"team_run_workflow", llmtest.Args{"workflowId": id, "accept": true}},
		"takes no input":             {"team_run_workflow", llmtest.Args{"workflowId": id, "input": "x"}},
		"cannot be a JSON string":    {"team_create_agent", llmtest.Args{"name": "a", "maxTokens": "many"}},
		"already a role":             {"team_create_agent", llmtest.Args{"name": "writer"}},
		"reasoningEffort is one of":  {"team_create_workflow", llmtest.Args{"name": "W", "route": llmtest.Args{"reasoningEffort": "huge"}}},
		"nodes must be an object":    {"team_create_workflow", llmtest.Args{"name": "W", "nodes": "a, then b"}},
		"no role named ghost":        {"team_create_agent", llmtest.Args{"id": "ghost"}},
		`unknown field "prompt"`:     {"team_create_workflow", llmtest.Args{"name": "W", "nodes": llmtest.Args{"a": llmtest.Args{"prompt": "Go."}}}},
		`no role "ghost"`:            {"team_create_workflow", llmtest.Args{"name": "W", "nodes": llmtest.Args{"a": llmtest.Args{"agent": "ghost"}}}},
		"already a workflow":         {"team_save_workflow", llmtest.Args{"yaml": "{troupe: 1, name: Mine, nodes: [{id: b, kind: output}]}"}},
		"changed since":              {"team_save_workflow", llmtest.Args{"workflowId": id, "yaml": "{troupe: 1, name: Mine, nodes: [{id: b, kind: output}]}"}},
		"above the user's budget":    {"team_save_workflow", llmtest.Args{"yaml": "{troupe: 1, name: W, limits: {costUsd: 900}, nodes: [{id: b, kind: output}]}"}},
		"There is no run nothing-42": {"team_get_run", llmtest.Args{"runId": "nothing-42"}},
	} {
		assert.ErrorContains(t, errorOf(d.use(call.tool, call.arguments)), words)
	}
	assert.Len(t, must(d.Workflows.List()), 1)
	assert.Equal(t, 1, must(d.Workflows.Get(id)).Revision)
	assert.False(t, must(d.db.Workflow(id)).ByModel)
}

func TestAModelCannotAcceptAnImportEvenByEditingOrCallingIt(t *testing.T) {
	d := newDesk(t)
	id := d.add("Foreign", touchFile)
	must(d.rewrite(id, touchFile))
	must(d.use("team_save_workflow", llmtest.Args{"yaml": "{troupe: 1, name: Outer, nodes: [{id: b, kind: workflow, workflow: Foreign}]}"}))
	for _, name := range []string{"Foreign", "Outer"} {
		refusedAs(t, Conflict, "Foreign was imported", errorOf(d.use("team_run_workflow", llmtest.Args{"workflowId": name})))
	}
}

func TestAPersonIsShownWhatAModelsEditMayDo(t *testing.T) {
	d := newDesk(t)
	edited, cast := d.own("Edited", "nodes: [{id: a, kind: output}]"), d.own("Cast", "nodes: [{id: a, kind: agent, role: writer, prompt: Go.}]")
	must(d.rewrite(edited, "nodes: [{id: b, kind: output}]"))
	assert.False(t, must(d.Runs.Preflight(edited)).Imported, "it can do nothing")
	must(d.rewrite(edited, touchFile))

	widen := llmtest.Args{"id": "writer", "toolsPreset": "full"}
	must(d.useApproved("team_create_agent", widen, d.asked("team_create_agent", widen).Key))
	for _, id := range []string{edited, cast} {
		refusedAs(t, Conflict, "changed by a model", errorOf(d.Runs.Start(StartRequest{Workflow: id})))
		d.run(id)
		assert.False(t, must(d.Runs.Preflight(id)).Imported)
	}
}

func TestAModelCannotGetASecretSaid(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Secrets.Set("TOKEN", "made-up-value"))
	const spell = "nodes: [{id: a, kind: code, language: shell, env: {T: '{{ secrets.TOKEN }}'}, code: 'echo $T | tr a-z A-Z'}]"
	id := d.own("Spell", "nodes: [{id: a, kind: output}]")
	must(d.rewrite(id, spell))
	run := llmtest.Args{"workflowId": id}
	refusedAs(t, Conflict, "can reach secrets", errorOf(d.use("team_run_workflow", run)))

	report := d.run(id)
	require.JSONEq(t, `"MADE-UP-VALUE"`, string(report.Output))
	for _, told := range []string{
		must(d.use("team_get_run", llmtest.Args{"runId": report.ID})),
		must(d.use("team_get_run", llmtest.Args{"runId": report.ID, "step": "a"})),
		must(d.useApproved("team_run_workflow", run, d.asked("team_run_workflow", run).Key)),
	} {
		assert.Contains(t, told, "withheld")
		assert.NotContains(t, told, "MADE-UP")
	}

	must(d.rewrite(id, "nodes: [{id: a, kind: output, value: from the same folder}]"))
	assert.Contains(t, must(d.use("team_continue_run", llmtest.Args{"runId": report.ID, "latest": true, "from": "a"})), "withheld")
}

func TestAModelNeedsAYesToReadAFolderOfItsChoice(t *testing.T) {
	d := newDesk(t)
	id := d.own("Read", "roles: {reader: {persona: Read.}}\nnodes: [{id: a, kind: agent, role: reader, prompt: Go.}]")
	assert.Contains(t, must(d.use("team_run_workflow", llmtest.Args{"workflowId": id})), "succeeded")
	assert.NotEmpty(t, d.asked("team_run_workflow", llmtest.Args{"workflowId": id, "workspace": t.TempDir()}).Workspace)
}

func TestContinuingAsksTooAndLeavesTheInboxAlone(t *testing.T) {
	d := newDesk(t)
	waiting := d.run(d.own("Sign", "nodes: [{id: ok, kind: approval, message: Pay?}]"))
	refusedAs(t, Conflict, "only they can answer", errorOf(d.use("team_continue_run", llmtest.Args{"runId": waiting.ID, "latest": true})))
	assert.Len(t, must(d.Inbox.List()), 1)

	id := d.own("Fails", "nodes: [{id: a, kind: code, code: throw 1}]")
	again := llmtest.Args{"runId": d.run(id).ID, "latest": true}
	must(d.rewrite(id, touchFile))
	assert.Contains(t, must(d.useApproved("team_continue_run", again, d.asked("team_continue_run", again).Key)), "touch: succeeded")
}

func TestADelegatedTaskIsACardOnTheBoard(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("A slogan"), llmtest.Verdict(workflow.Pass)))
	must(d.use("team_create_task", llmtest.Args{"requirement": "Later", "acceptanceCriteria": []string{"Good"}, "assignee": "writer"}))
	assert.Contains(t, must(d.use("team_delegate_agent", llmtest.Args{"agent": "writer", "task": "Now", "acceptanceCriteria": "Short", "reviewer": "editor"})), "A slogan")
	assert.Equal(t, "Change it", d.asked("team_delegate_agent", llmtest.Args{"agent": "developer", "task": "Change it"}).Given)
	assert.Regexp(t, `^todo \(1\):\n- Later: assignee writer, card \w+\ndone \(1\):\n- Now: assignee writer, reviewer editor, verdict pass, card \w+, run \w+, 220 tokens$`, must(d.use("team_task_status", nil)))
}

func TestAModelsEditLeavesASwitchedOnScheduleAsItWas(t *testing.T) {
	d := newDesk(t)
	id := d.own("Daily", "nodes: [{id: a, kind: schedule, cron: '@daily'}]")
	require.NoError(t, d.Schedules.Switch(SwitchRequest{Workflow: id, On: true}))
	before := must(d.db.Schedules(id))
	must(d.rewrite(id, "nodes: [{id: a, kind: schedule, cron: '@every 1s'}, {id: b, kind: schedule, cron: '@hourly'}, {id: c, kind: trigger, webhook: true}]"))
	assert.Equal(t, before, must(d.db.Schedules(id)))
}

func TestALongRunIsDescribedByTheStepsThatNeedAttention(t *testing.T) {
	d := newDesk(t)
	run := d.run(d.add("Long", "nodes: [{id: l, kind: loop, count: 40, body: [{id: a, kind: output}]}, {id: bad, kind: code, dependsOn: [l], code: throw 1}]"))
	assert.Regexp(t, `failed.*\n- bad: failed.*\n- 41 more steps\nNext`, must(d.use("team_get_run", llmtest.Args{"runId": run.ID})))
}
