package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

const usesPoet = "nodes: [{id: a, kind: agent, role: poet, prompt: Write.}]"

func TestASaveAtAnOldRevisionChangesNothing(t *testing.T) {
	d := newDesk(t)
	created := must(d.Workflows.Create("", ""))
	created.Document.Description = "newer"
	must(d.Workflows.Save(created.ID, created.Revision, created.Document))
	created.Document.Description = "late"
	refusedAs(t, Conflict, "changed elsewhere", errorOf(d.Workflows.Save(created.ID, created.Revision, created.Document)))
	assert.Equal(t, "newer", must(d.Workflows.Get(created.ID)).Document.Description)
	assert.Equal(t, "Untitled 2", must(d.Workflows.Create("", "")).Document.Name)
}

func TestWorkflowsFollowARenamedRoleAndRunsDoNot(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "poet", Persona: "Rhyme.", Tools: workflow.NoTools}))
	id := d.add("Ode", usesPoet)
	before := d.run(id)

	require.NoError(t, d.Roles.Save("poet", workflow.Role{Name: "bard", Persona: "Sing."}))
	assert.Equal(t, "bard", nodes.JobOf(&must(d.Workflows.Get(id)).Document.Nodes[0]).Role)
	refusedAs(t, Conflict, "used by Ode", d.Roles.Delete("bard", false))
	require.NoError(t, d.Roles.Delete("bard", true))
	refusedAs(t, Invalid, `no role "bard"`, errorOf(d.Runs.Start(StartRequest{Workflow: id})))

	require.NoError(t, d.Workflows.Delete(id))
	assert.Equal(t, before, must(d.Runs.Report(before.ID)))
	assert.Equal(t, "Rhyme.", before.Steps[0].RanWith.Persona)
}

func TestCallersAndStateFollowARenamedWorkflow(t *testing.T) {
	d := newDesk(t)
	callee := d.add("Count", `nodes: [{id: n, kind: remember, key: n, value: "{{ (state.n ?? 0) + 1 }}"}]`)
	caller := d.add("Caller", "nodes: [{id: call, kind: workflow, workflow: Count}]")
	d.run(caller)
	d.edit(callee, func(doc *workflow.Document) { doc.Name = "Tally" })
	assert.Equal(t, workflow.Succeeded, d.run(caller).Status)
	assert.Equal(t, []StateEntry{{"n", workflow.Value("2")}}, must(d.Workflows.State(callee)))
	require.NoError(t, d.Workflows.ResetState(callee, ""))
	assert.Empty(t, must(d.Workflows.State(callee)))
}

func TestCallsThatCannotEndAreRefused(t *testing.T) {
	d := newDesk(t)
	calling := func(name string) string { return "nodes: [{id: call, kind: workflow, workflow: " + name + "}]" }
	d.add("ping", calling("pong"))
	refusedAs(t, Invalid, "pong → ping → pong", errorOf(d.Runs.Start(StartRequest{Workflow: d.add("pong", calling("ping"))})))

	d.add("w0", "nodes: [{id: out, kind: output, value: deep}]")
	for depth := 1; depth <= workflow.MaxDepth+1; depth++ {
		d.add(fmt.Sprint("w", depth), calling(fmt.Sprint("w", depth-1)))
	}
	assert.JSONEq(t, `"deep"`, string(d.run("w16").Output))
	refusedAs(t, Invalid, "limit of 16", errorOf(d.Runs.Start(StartRequest{Workflow: "w17"})))
}

func TestProblemsSayWhereTheyAreMended(t *testing.T) {
	d := newDesk(t)
	id := d.add("Needs", `roles: {finder: {model: absent/x, extraTools: [web_search, files/read]}}
	nodes:
	- {id: a, kind: agent, role: finder, prompt: "{{ nodes.b }}"}
	- {id: b, kind: http, url: "{{ secrets.HOOK }}"}
	- {id: c, kind: code, code: "return secrets.HOOK"}
	- {id: e, kind: if, condition: "1 +"}`)
	var found []string
	for _, problem := range must(d.Runs.Preflight(id)).Problems {
		found = append(found, problem.Node+" "+problem.Field+" "+problem.Fix)
	}
	assert.ElementsMatch(t, []string{"a prompt ", "a model models", "a role tools", "a role tools", "b url secrets", "c code ", "e condition "}, found)
}

func TestAnImportOverwritesNothing(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "poet", Persona: "Rhyme."}))
	id := d.add("Ode", usesPoet)
	first := must(d.Workflows.Get(id))

	back := must(d.Workflows.Import(ImportRequest{Files: []File{{"back.yaml", []byte(must(d.Workflows.Export(id)).Text)}}}))
	assert.Contains(t, back.Warnings[0], "nothing has changed")

	other := fileOf("Ode", "nodes: [{id: x, kind: code, language: shell, code: ls}]")
	other.Preview = true
	preview := must(d.Workflows.Import(other)).Workflows[0]
	assert.True(t, preview.Replaces)
	assert.Equal(t, "commands", preview.Abilities[0].Kind)
	assert.Equal(t, first, must(d.Workflows.Get(id)))

	other.Preview, other.KeepBoth = false, true
	assert.Equal(t, "Ode 2", must(d.Workflows.Import(other)).Name)
	other.KeepBoth = false
	assert.Contains(t, must(d.Workflows.Import(other)).Warnings[0], "new version")
	assert.Equal(t, first.Document, must(d.Workflows.Version(id, first.Revision)))
}

func TestKeepingBothTakesNoNameThatThePackHas(t *testing.T) {
	d := newDesk(t)
	d.add("Ode", "nodes: [{id: out, kind: output}]")
	flow := func(name string) string {
		return `{"name": "` + name + `", "nodes": {"a": {"agent": "writer", "taskTemplate": {"requirement": "Go."}}}}`
	}
	pack := `{"tables": {"defs": {}, "flows": {"a": ` + flow("Ode 2") + `, "b": ` + flow("Ode") + `}}}`
	imported := must(d.Workflows.Import(ImportRequest{Files: []File{{"flows.json", []byte(pack)}}, KeepBoth: true}))
	assert.Equal(t, []string{"Ode 2", "Ode 3"}, listOf(imported.Workflows, func(each ImportedWorkflow) string { return each.Name }))
}

func TestAnImportedWorkflowIsShownBeforeItsFirstRunEvenWhenCalled(t *testing.T) {
	d := newDesk(t)
	d.add("Foreign", "nodes: [{id: out, kind: output}]")
	own := must(d.Workflows.Create("Own", "")).ID
	d.edit(own, func(doc *workflow.Document) {
		doc.Nodes = []workflow.Node{{ID: "call", Kind: "workflow", Keys: nodes.Call{Workflow: "Foreign"}}}
	})
	assert.True(t, must(d.Runs.Preflight(own)).Imported)
	refusedAs(t, Conflict, "Foreign was imported", errorOf(d.Runs.Start(StartRequest{Workflow: own})))
	d.run(own)
	assert.False(t, must(d.Runs.Preflight("Foreign")).Imported)
}

func TestAProvidersKeyStaysUntilItIsReplaced(t *testing.T) {
	d := newDesk(t)
	provider := must(d.Providers.List())[0]
	assert.NotContains(t, string(workflow.ValueOf(provider)), modelKey)
	provider.Concurrency = 2
	require.NoError(t, d.Providers.Save(ProviderForm{Provider: provider}))
	d.run(d.add("Ask", "nodes: [{id: a, kind: agent, prompt: Hello.}]"))
	assert.Equal(t, "Bearer "+modelKey, d.model.Requests()[0].Header.Get("Authorization"))

	provider.KeyEnv = "sk-pasted-in-the-wrong-field"
	err := d.Providers.Save(ProviderForm{Provider: provider})
	assert.Equal(t, "keyEnv", ErrorOf(err).Field)
	assert.NotContains(t, err.Error(), provider.KeyEnv)

	require.NoError(t, d.Providers.Delete("mock"))
	refusedAs(t, Invalid, "no model is connected", errorOf(d.Runs.Start(StartRequest{Workflow: "Ask"})))
}

func TestEveryRunHasTheDefaultBudget(t *testing.T) {
	d := newDesk(t)
	preferences := must(d.Settings.Get())
	preferences.Budget = workflow.Limits{Calls: new(2)}
	require.NoError(t, d.Settings.Save(preferences))
	assert.NotNil(t, must(d.Settings.Get()).Budget.Tokens)

	report := d.run(d.add("Many", "nodes: [{id: l, kind: loop, count: 5, body: [{id: a, kind: agent, prompt: Go.}]}]"))
	assert.Equal(t, workflow.BudgetFailure, report.Error.Kind)
	report = d.resume(ResumeRequest{Run: report.ID, Limits: map[string]string{"calls": "5"}})
	assert.Equal(t, workflow.Succeeded, report.Status)
	assert.Len(t, d.model.Requests(), 5)
}

func TestSamplesComeFromTheLastRun(t *testing.T) {
	d := newDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("a poem")))
	id := d.add("Shapes", `inputs: {city: {default: Lyon}}
	nodes:
	- {id: list, kind: code, code: "return [{n: 1}, {n: 2}, {n: 3}, {n: 4}]"}
	- {id: each, kind: loop, dependsOn: [list], items: input, body: [{id: a, kind: agent, prompt: Go.}, {id: b, kind: output, dependsOn: [a]}]}`)
	d.run(id)
	assert.JSONEq(t, `{"inputs": {"city": "Lyon"}, "input": "a poem", "item": {"n": 1}, "index": 0, "state": {},
		"nodes": {"list": [{"n": 1}, {"n": 2}, {"n": 3}], "a": "a poem"}}`, string(must(d.Workflows.Samples(id, "b")).Scope))
}
