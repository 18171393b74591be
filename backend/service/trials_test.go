package service

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

const threeAgents = `nodes:
- {id: a, kind: agent, prompt: First.}
- {id: b, kind: agent, prompt: Second., dependsOn: [a]}
- {id: c, kind: agent, prompt: Third., dependsOn: [b]}`

// countingDesk has the model give a new answer to each call.
func countingDesk(t *testing.T) *desk {
	d := newDesk(t)
	var calls atomic.Int32
	d.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Say(fmt.Sprint("answer ", calls.Add(1))) })
	return d
}

func (d *desk) try(id, mode, node string) Report {
	return d.finish(must(d.Trials.Start(TrialRequest{Workflow: id, Node: node, Mode: mode, Accept: true})))
}

func (d *desk) fates(id, mode, node string) string {
	steps := must(d.Trials.Plan(TrialRequest{Workflow: id, Node: node, Mode: mode})).Steps
	return strings.Join(listOf(steps, func(step TrialStep) string { return step.Node + ":" + step.Fate }), " ")
}

func (d *desk) stale(id string) string {
	var marks []string
	for _, node := range must(d.Trials.Outputs(id)).Nodes {
		if node.Stale != "" {
			marks = append(marks, node.Node+":"+node.Stale)
		}
	}
	return strings.Join(marks, " ")
}

func (d *desk) change(id, node string, change func(*workflow.Node)) {
	d.edit(id, func(doc *workflow.Document) {
		for each := range workflow.Walk(doc.Nodes) {
			if each.ID == node {
				change(each)
			}
		}
	})
}

func (d *desk) reword(id, node, prompt string) {
	d.change(id, node, func(each *workflow.Node) { nodes.EditJob(each, func(job *nodes.Job) { job.Prompt = prompt }) })
}

func (d *desk) pin(id, node, text string) {
	require.NoError(d.t, d.Trials.Pin(PinRequest{Workflow: id, Node: node, Typed: true, Text: text}))
}

func TestChangingTheLastPromptPaysForItAlone(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	require.Equal(t, "a:run b:run", d.fates(id, "only", "b"))
	first := d.run(id)
	d.change(id, "a", func(node *workflow.Node) { node.Title, node.Position = "Moved", &workflow.Position{X: 5} })
	require.Empty(t, d.stale(id))

	d.reword(id, "c", "Third, better.")
	require.Equal(t, "c:edited", d.stale(id))
	require.Equal(t, "b:keep c:run", d.fates(id, "to", "c"))
	tried := d.try(id, "to", "c")
	require.Equal(t, []string{"manual", "trial"}, []string{tried.Trigger, tried.Via})
	require.Len(t, d.model.Requests(), 4)
	require.Contains(t, d.model.Asked("Third, better.")[0].Text, "answer 2")
	require.Equal(t, first.ID, stepOf(tried, "b").KeptFrom)
	require.Empty(t, d.stale(id))
	require.Contains(t, must(d.Runs.Export(tried.ID, "markdown")).Text, "trial")

	d.reword(id, "c", "Third.")
	require.Empty(t, d.stale(id), "the first run's output stands again")
}

func TestAnEditMakesAllThatFollowsStale(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	d.run(id)
	d.reword(id, "a", "First, better.")
	require.Equal(t, "a:edited b:upstream c:upstream", d.stale(id))
	require.Equal(t, "a:run b:run c:run", d.fates(id, "to", "c"))
	require.Equal(t, "b:keep c:run", d.fates(id, "only", "c"))
	d.try(id, "only", "c")
	require.Equal(t, "a:edited b:upstream c:upstream", d.stale(id), "taking a stale output does not freshen it")
	d.try(id, "only", "a")
	require.Equal(t, "b:input c:upstream", d.stale(id))
	require.Equal(t, "a:keep b:run c:run", d.fates(id, "from", "b"))
	d.try(id, "from", "b")
	require.Empty(t, d.stale(id))
}

func TestARoleOrAnInputMakesOutputsStale(t *testing.T) {
	d := countingDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "Poet", Persona: "Rhyme.", Tools: workflow.NoTools}))
	id := d.add("Inputs", `inputs: {x: {}, y: {default: same}}
nodes: [{id: a, kind: agent, role: Poet, prompt: "{{inputs.x}}"}, {id: b, kind: agent, prompt: "{{inputs.y}}"}]`)
	_, err := d.Trials.Start(TrialRequest{Workflow: id, Node: "a", Mode: "only", Accept: true})
	refusedAs(t, Invalid, "inputs", err)
	d.finish(must(d.Runs.Start(StartRequest{Workflow: id, Inputs: map[string]string{"x": "one"}, Accept: true})))
	d.finish(must(d.Trials.Start(TrialRequest{Workflow: id, Node: "b", Mode: "only", Inputs: map[string]string{"x": "two"}})))
	require.Equal(t, "a:input", d.stale(id))
	d.try(id, "only", "a")
	require.Len(t, d.model.Asked("two"), 1)
	require.NoError(t, d.Roles.Save("Poet", workflow.Role{Name: "Poet", Persona: "Never rhyme.", Tools: workflow.NoTools}))
	require.Equal(t, "a:edited", d.stale(id))
}

func TestAPinStandsInOnlyForTrials(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	d.pin(id, "b", "by hand")
	require.Equal(t, "b:pin c:run", d.fates(id, "to", "c"))
	tried := d.try(id, "to", "c")
	require.Len(t, d.model.Requests(), 1)
	require.Len(t, d.model.Asked("by hand"), 1)
	pinned := stepOf(tried, "b")
	require.True(t, pinned.Pinned)
	require.Nil(t, pinned.RanWith)
	require.Empty(t, pinned.Assurance)
	_, err := d.Trials.Start(TrialRequest{Workflow: id, Node: "b", Mode: "only"})
	require.Contains(t, ErrorOf(err).Problems[0].Message, "unpin it first")

	d.run(id)
	caller := d.add("Caller", "nodes: [{id: b, kind: workflow, workflow: Chain}, {id: end, kind: output, dependsOn: [b]}]")
	d.try(caller, "to", "end")
	require.Len(t, d.model.Asked("Second."), 2)
	require.Len(t, d.model.Asked("by hand"), 1)
	require.NotContains(t, must(d.Workflows.Export(id)).Text, "by hand")
	refusedAs(t, Invalid, "did not run b", errorOf(d.Runs.Resume(ResumeRequest{Run: tried.ID, From: "b"})))

	d.reword(id, "b", "Second, better.")
	require.Equal(t, "b:edited", d.stale(id), "what follows rests on the pin")
	require.NoError(t, d.Trials.Unpin(id, "b"))
	require.Equal(t, "a:keep b:run c:run", d.fates(id, "to", "c"))
}

func TestAPinOutlastsItsRunARenameAndABackup(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	run := d.run(id)
	require.NoError(t, d.Trials.Pin(PinRequest{Workflow: id, Node: "b"}))
	d.edit(id, func(doc *workflow.Document) {
		*doc = *must(d.Workflows.RenameNode(must(d.Workflows.RenameNode(doc, "a", "start")), "b", "middle"))
	})
	require.Empty(t, d.stale(id))
	require.Len(t, must(d.Trials.Outputs(id)).Nodes, 3)
	require.NoError(t, d.Runs.Delete(run.ID))
	backup := must(d.Storage.Backup(t.TempDir()))
	require.NoError(t, d.Trials.Unpin(id, ""))
	require.Empty(t, must(d.Trials.Outputs(id)).Nodes)
	must(d.Storage.Restore(backup))
	require.Equal(t, "answer 2", must(d.Trials.Values(id, "middle")).Text)
	refusedAs(t, Invalid, "not valid JSON", d.Trials.Pin(PinRequest{Workflow: id, Node: "c", Typed: true, JSON: true, Text: "{"}))
}

func TestATrialKeepsItsStateToItselfAlsoWhenItWaitsOrIsResumed(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Counter", `nodes:
- {id: count, kind: remember, key: n, value: "{{(state.n ?? 0) + 1}}"}
- {id: ok, kind: approval, dependsOn: [count]}
- {id: more, kind: remember, key: n, value: "{{state.n + 1}}", dependsOn: [ok]}
- {id: end, kind: output, value: "{{state.n}}", dependsOn: [more]}`)
	require.Equal(t, workflow.Waiting, d.try(id, "to", "end").Status)
	require.True(t, must(d.Inbox.List())[0].Trial)
	tried := d.answer(workflow.Approve, "")
	require.Equal(t, "2", string(tried.Output))
	resumed := d.resume(ResumeRequest{Run: tried.ID, From: "more"})
	require.Equal(t, "trial", resumed.Via)
	require.Equal(t, "3", string(resumed.Output))
	require.Empty(t, must(d.Workflows.State(id)))
	refusedAs(t, Invalid, "A trial goes on only as it was", errorOf(d.Runs.Resume(ResumeRequest{Run: resumed.ID, From: "more", Latest: true})))
}

func TestATrialAsksEveryApprovalAgain(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Gate", `nodes:
- {id: a, kind: agent, prompt: Draft.}
- {id: ok, kind: approval, dependsOn: [a]}
- {id: b, kind: agent, prompt: Polish., dependsOn: [ok]}
- {id: send, kind: agent, prompt: Send., dependsOn: [b]}`)
	d.run(id)
	d.answer(workflow.Approve, "")
	require.Empty(t, d.stale(id))
	refusedAs(t, Invalid, "cannot be pinned", d.Trials.Pin(PinRequest{Workflow: id, Node: "ok"}))
	require.Equal(t, "a:keep ok:run b:keep send:maybe", d.fates(id, "to", "send"))
	d.pin(id, "b", "fine")
	require.Equal(t, workflow.Waiting, d.try(id, "only", "send").Status)
	require.Equal(t, workflow.Skipped, stepOf(d.answer(workflow.Reject, ""), "send").Status)
	require.Len(t, d.model.Asked("Send."), 1)
}

func TestATrialFollowsBranchesAndTheirPins(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Fork", `nodes:
- {id: a, kind: agent, prompt: Draft.}
- {id: long, kind: if, condition: input.length > 100, dependsOn: [a]}
- {id: cut, kind: agent, prompt: Cut., dependsOn: [long.true]}
- {id: pad, kind: agent, prompt: Pad., dependsOn: [long.false]}
- {id: end, kind: output, dependsOn: [cut, pad]}`)
	require.Equal(t, "a:run long:run cut:maybe pad:maybe end:maybe", d.fates(id, "to", "end"))
	d.run(id)
	require.Equal(t, "long:keep cut:skip pad:keep end:run", d.fates(id, "to", "end"))
	require.Equal(t, `"answer 2"`, string(d.try(id, "to", "end").Output))
	require.Contains(t, must(d.Trials.Plan(TrialRequest{Workflow: id, Node: "cut", Mode: "only"})).Preflight.Problems[0].Message, "would be skipped")
	require.Contains(t, must(d.Trials.Prompt(id, "cut")).Message, "answer 1")

	refusedAs(t, Invalid, "ports", d.Trials.Pin(PinRequest{Workflow: id, Node: "long", Typed: true, Port: "maybe"}))
	require.NoError(t, d.Trials.Pin(PinRequest{Workflow: id, Node: "long", Typed: true, Text: "an essay", Port: "true"}))
	require.Equal(t, "long:pin cut:run pad:skip end:run", d.fates(id, "from", "long"))
	require.Equal(t, `"answer 3"`, string(d.try(id, "from", "long").Output))
}

func TestALoopIsTriedWholeAndAPinInItHoldsForEveryRound(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Rounds", `nodes:
- {id: list, kind: code, code: "return ['x', 'y']"}
- id: each
  kind: loop
  items: input
  dependsOn: [list]
  body: [{id: find, kind: agent, prompt: "Find {{item}}."}, {id: sum, kind: agent, prompt: "Sum {{item}}: {{input}}", dependsOn: [find]}]
- {id: end, kind: output, dependsOn: [each]}`)
	d.run(id)
	plan := must(d.Trials.Plan(TrialRequest{Workflow: id, Node: "each", Mode: "only"}))
	require.False(t, plan.AtOnce, "the rounds are paid for unannounced")
	require.Equal(t, []any{true, 2, 4}, []any{plan.Steps[1].Repeats, plan.Steps[1].Rounds, plan.Steps[1].Usage.Calls})
	require.NoError(t, d.Trials.Pin(PinRequest{Workflow: id, Node: "list", Typed: true, JSON: true, Text: "[1, 2, 3]"}))
	require.Equal(t, 3, must(d.Trials.Plan(TrialRequest{Workflow: id, Node: "sum", Mode: "only"})).Steps[1].Rounds)
	require.NoError(t, d.Trials.Unpin(id, "list"))
	require.Equal(t, "Sum x: answer 1", must(d.Trials.Prompt(id, "sum")).Message)
	require.Equal(t, `"x"`, string(must(d.Trials.Values(id, "find")).Input))
	d.reword(id, "find", "Look for {{item}}.")
	require.Equal(t, "each:edited find:edited sum:upstream end:upstream", d.stale(id))
	d.pin(id, "find", "found")
	require.Equal(t, "list:keep each:run", d.fates(id, "to", "sum"))
	d.try(id, "to", "sum")
	require.Empty(t, d.model.Asked("Look for"))
	require.Len(t, d.model.Asked(": found"), 2)
	require.Equal(t, "end:input", d.stale(id))
	require.Equal(t, "each:keep end:run", d.fates(id, "to", "end"))
	require.Equal(t, workflow.Succeeded, d.try(id, "to", "end").Status)
}

func TestAWriterIsKeptOnlyWhereItsFilesAre(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Files", `nodes:
- {id: write, kind: code, language: shell, code: "echo more >> log"}
- {id: note, kind: agent, prompt: Note., dependsOn: [write]}
- {id: read, kind: code, language: shell, code: "wc -l < log", dependsOn: [note]}`)
	run := d.run(id)
	require.Equal(t, "write:run note:run read:run", d.fates(id, "to", "read"))
	tried := d.try(id, "to", "read")
	require.NotEqual(t, run.Workspace, tried.Workspace)
	require.Equal(t, "more\n", string(must(os.ReadFile(filepath.Join(run.Workspace, "log")))))
	require.Equal(t, "write:keep note:keep read:run", d.fates(id, "to", "read"))
	require.Equal(t, tried.Output, d.try(id, "to", "read").Output)
	d.try(id, "only", "write")
	require.Equal(t, "read:files", d.stale(id), "it gave the same output, but changed the files")
}

func TestAProblemElsewhereDoesNotStopATrial(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Draft", threeAgents)
	d.change(id, "c", func(node *workflow.Node) {
		nodes.EditJob(node, func(job *nodes.Job) { job.Prompt, job.Model = "", "nowhere/m" })
	})
	require.Equal(t, workflow.Succeeded, d.try(id, "to", "b").Status)
	refusedAs(t, Invalid, "cannot run", errorOf(d.Trials.Start(TrialRequest{Workflow: id, Node: "c", Mode: "to"})))
	d.change(id, "a", func(node *workflow.Node) { node.DependsOn = []string{"b", "gone"} })
	require.NotEmpty(t, must(d.Trials.Plan(TrialRequest{Workflow: id, Node: "b", Mode: "to"})).Preflight.Problems)
	refusedAs(t, NotFound, "no node", errorOf(d.Trials.Plan(TrialRequest{Workflow: id, Node: "gone", Mode: "to"})))
}

func TestAPinNeverReachesAScheduleOrAWebhook(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Unattended", `nodes:
- {id: hook, kind: trigger, webhook: true}
- {id: tick, kind: schedule, cron: "@hourly"}
- {id: a, kind: code, code: "return 'real'", dependsOn: [hook, tick]}
- {id: end, kind: output, dependsOn: [a]}`)
	d.pin(id, "a", "pinned")
	require.Equal(t, `"pinned"`, string(d.try(id, "to", "end").Output))
	require.NoError(t, d.Schedules.Switch(SwitchRequest{Workflow: id, Webhooks: true, On: true, Accept: true}))
	path := strings.Split(must(d.Schedules.WebhookPath(id, "hook", false)), "/")
	must(d.CallWebhook(path[2], path[3], "", []byte("{}")))
	hooked := d.finish(must(d.Runs.List(RunQuery{}))[0].ID)
	require.Equal(t, []string{"webhook", `"real"`}, []string{hooked.Trigger, string(hooked.Output)})

	l := newLaptop(t, `cron: "* * * * *"`, `- {id: a, kind: code, code: "return 'real'"}`)
	l.pin(l.id, "a", "pinned")
	l.slots(1)
	require.Equal(t, `"real"`, string(stepOf(must(l.Runs.Report(l.lastRun().ID)), "a").Output))
}

func TestATrialOnABranchNeverCommitsOrTouchesTheCheckout(t *testing.T) {
	d := repositoryDesk(t)
	id := d.add("Change", changeAndCommit)
	require.NoError(t, d.Workflows.SetWorkspace(id, d.folder))
	require.Contains(t, must(d.Trials.Plan(TrialRequest{Workflow: id, Node: "commit", Mode: "to"})).Preflight.Problems[0].Message, "never commits")
	require.Equal(t, "change:run", d.fates(id, "from", "change"))
	tried := d.try(id, "from", "change")
	require.Equal(t, workflow.Succeeded, tried.Status)
	require.NoFileExists(t, filepath.Join(d.folder, "b.txt"))
	refusedAs(t, Conflict, "in no commit", d.Runs.Delete(tried.ID))
}

func TestATrialRunsANodeWhoseLastTryFailed(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	d.run(id)
	d.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Refuse(400, "No.") })
	require.Equal(t, workflow.Failed, d.try(id, "only", "b").Status)
	require.Contains(t, must(d.Trials.Outputs(id)).Nodes[1].Error.Message, "No.")
	require.Equal(t, "a:keep b:run c:run", d.fates(id, "only", "c"))
}

func TestADisabledNodeHandsItsInputOnAndNeedsNothing(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Off", `nodes:
- {id: a, kind: code, code: return 7}
- {id: b, kind: agent, model: nowhere/m, checks: [{run: "false"}], disabled: true, dependsOn: [a]}
- {id: c, kind: http, url: "{{secrets.unset}}", disabled: true, dependsOn: [b]}
- {id: d, kind: workflow, workflow: Gone, disabled: true, dependsOn: [c]}
- {id: e, kind: loop, count: 2, disabled: true, dependsOn: [d], body: [{id: f, kind: agent, role: Nobody}]}`)
	require.Empty(t, must(d.Runs.Preflight(id)).Abilities)
	run := d.run(id)
	require.Equal(t, "7", string(run.Output))
	require.True(t, stepOf(run, "b").Disabled)
	require.Nil(t, stepOf(run, "b").RanWith)
	require.Empty(t, d.model.Requests())
	require.Equal(t, "7", string(d.try(id, "to", "e").Output))

	for _, node := range []workflow.Node{{Kind: "approval"}, {Kind: "if"}, {Kind: "switch"}, {Kind: "trigger"}, {Kind: "schedule"}, nodes.Job{Start: "gate"}.Node("", "")} {
		node.ID, node.Disabled = "n", true
		problems := must(d.Workflows.Check(&workflow.Document{Troupe: 1, Name: "N", Nodes: []workflow.Node{node}}))
		require.Equal(t, "disabled", problems[0].Field, node.Kind)
	}
}
