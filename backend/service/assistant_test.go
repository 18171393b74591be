package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

const touchFile = "nodes: [{id: touch, kind: code, language: shell, code: touch made}]"

func isAssistant(request llmtest.Request) bool { return request.System == assistantPrompt }

// converse scripts the assistant's turns. Every other agent says REPORT and the first line of its task.
func (d *desk) converse(replies ...llmtest.Reply) {
	next := llmtest.InTurn(replies...)
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if isAssistant(request) {
			return next(request)
		}
		task, _, _ := strings.Cut(request.SaidBy("user")[0], "\n")
		return llmtest.Say("REPORT " + task)
	})
}

func (d *desk) say(chat, text string) string {
	return must(d.Assistant.Send(ChatMessage{Chat: chat, Text: text}))
}

// settled waits until the conversation rests on a row that holds these words.
func (d *desk) settled(id, words string) (last ChatLine) {
	d.t.Helper()
	d.until(func() bool {
		chat := must(d.Assistant.Get(id, 0))
		last = chat.Lines[len(chat.Lines)-1]
		return !chat.Working && strings.Contains(last.Message.Text, words)
	})
	return last
}

func (d *desk) lastRequest() llmtest.Request {
	requests := d.model.Requests()
	return requests[len(requests)-1]
}

// restart opens the same folder in new services.
func (d *desk) restart() *desk {
	require.NoError(d.t, d.Close())
	next := openDesk(d.t, d.home)
	next.model, next.folder = d.model, d.folder
	return next
}

// own stores a workflow as a person's own, with the test's folder.
func (d *desk) own(name, yaml string) string {
	id := d.add(name, yaml)
	require.NoError(d.t, d.db.AcceptWorkflow(id, ""))
	require.NoError(d.t, d.Workflows.SetWorkspace(id, d.folder))
	return id
}

func runCall(id string) llmtest.Reply {
	return llmtest.Call("team_run_workflow", llmtest.Args{"workflowId": id})
}

func TestTheAssistantMendsAWorkflowAndItsChangeCanBeUndone(t *testing.T) {
	d := newDesk(t)
	id := d.own("Mine", "nodes: [{id: old, kind: output, position: {x: 8, y: 16}}]")
	save := func(role string) llmtest.Reply {
		return llmtest.Call("team_save_workflow", llmtest.Args{"workflowId": id, "revision": 1, "yaml": "troupe: 1\nname: Mine\nnodes:\n" +
			"- {id: nine, kind: schedule, cron: 0 9 * * 1-5}\n- {id: a, kind: agent, prompt: Go., role: " + role + "}\n- {id: old, kind: output}"})
	}
	d.converse(save("writr"), save("writer"), llmtest.Say("Built."))
	chat := must(d.Assistant.Send(ChatMessage{Text: "Every weekday", Workflow: "Mine"}))
	d.settled(chat, "Built.")

	first := d.model.Requests()[0]
	assert.Contains(t, first.Text, id)
	assert.Less(t, len(first.Body), 7000, "the prompt and the tools go with every request")
	assert.Contains(t, d.lastRequest().ToolResults[0], `line 5: node a: there is no role "writr"`)
	stored := must(d.Workflows.Get(id))
	assert.Equal(t, []any{2, &workflow.Position{X: 8, Y: 16}}, []any{stored.Revision, stored.Document.Nodes[2].Position})
	assert.False(t, must(d.Schedules.List(id))[0].Enabled)
	assert.Equal(t, 3, must(d.Assistant.Get(chat, 0)).Usage.Calls)

	require.NoError(t, d.Assistant.Undo(id, 2))
	assert.Len(t, must(d.Workflows.Get(id)).Document.Nodes, 1)
	refusedAs(t, Conflict, "changed since", d.Assistant.Undo(id, 2))
}

func TestWorkThatCanWriteWaitsForAYesToExactlyThatWork(t *testing.T) {
	d := newDesk(t)
	id := d.own("Touch", touchFile)
	d.converse(runCall(id), llmtest.Say("Started."), llmtest.Say("It worked."))
	chat := d.say("", "Run it")
	asked := d.settled(chat, "Runs shell code").Approval

	d = d.restart()
	d.edit(id, func(doc *workflow.Document) { setCode(&doc.Nodes[0], "touch other") })
	require.NoError(t, d.Assistant.Answer(chat, asked.Key, true))
	again := d.settled(chat, "Runs shell code").Approval
	require.NotEqual(t, asked.Key, again.Key)
	assert.Empty(t, must(d.Runs.List(RunQuery{})))
	refusedAs(t, Conflict, "answered already", d.Assistant.Answer(chat, asked.Key, true))

	require.NoError(t, d.Assistant.Answer(chat, again.Key, true))
	d.settled(chat, "It worked.")
	assert.FileExists(t, filepath.Join(d.folder, "other"))
	assert.Regexp(t, `(?s)\(Touch\): succeeded. 0 tokens.*- touch: succeeded.*Next:`, d.lastRequest().Text)
	assert.Len(t, d.model.Requests(), 3, "waiting calls no model")
}

func TestANoOrAnotherMessageRunsNothing(t *testing.T) {
	d := newDesk(t)
	id := d.own("Touch", touchFile)
	d.converse(runCall(id), runCall(id), llmtest.Say("As you wish."))
	chat := d.say("", "Run it")
	require.NoError(t, d.Assistant.Answer(chat, d.settled(chat, "Runs shell code").Approval.Key, false))
	d.settled(chat, "Runs shell code")
	d.say(chat, "yes, I approve")
	d.settled(chat, "As you wish.")
	assert.Equal(t, []string{"The user said no. Do not look for another way to do it.", "Not done: the user went on to something else."}, d.lastRequest().ToolResults)
	assert.Empty(t, must(os.ReadDir(d.folder)))
}

func TestAnAnswerCanBeStoppedAndOutlastsARestart(t *testing.T) {
	d := newDesk(t)
	d.converse(llmtest.Reply{Text: "Let me ", Hangs: true}, llmtest.Hang(), llmtest.Say("Here."))
	chat := d.say("", "Think")
	d.until(func() bool { return len(must(d.Assistant.Get(chat, 0)).Streams) == 1 })
	refusedAs(t, Conflict, "still answering", errorOf(d.Assistant.Send(ChatMessage{Chat: chat, Text: "More"})))
	d.Assistant.Stop(chat)
	d.settled(chat, "Stopped.")
	require.NoError(t, d.Assistant.Retry(chat))
	d.until(func() bool { return len(d.model.Requests()) == 2 })

	d = d.restart()
	require.NoError(t, d.Assistant.Retry(chat))
	d.settled(chat, "Here.")
	assert.Len(t, d.lastRequest().SaidBy("user"), 1)
	require.NoError(t, d.Assistant.Delete(chat))
	assert.Empty(t, must(d.Assistant.List()))
}

func TestARunReportsOnceEachTimeThatItStopsEvenAcrossARestart(t *testing.T) {
	d := newDesk(t)
	d.converse(runCall(d.own("Sign", "nodes: [{id: ok, kind: approval, message: Pay?}, {id: sure, kind: approval, dependsOn: [ok], message: Sure?}]")),
		llmtest.Say("Started."), llmtest.Say("See the Inbox."), llmtest.Say("Once more."), llmtest.Say("Paid."))
	chat := d.say("", "Run it")
	d.settled(chat, "See the Inbox.")
	assert.Contains(t, d.lastRequest().Text, "ok asks the user: Pay?")
	d = d.restart()
	d.answer(workflow.Approve, "")
	d.settled(chat, "Once more.")
	d.answer(workflow.Approve, "")
	d.settled(chat, "Paid.")
	assert.Len(t, d.lastRequest().SaidBy("user"), 4)
}

func TestARunThatAPersonContinuesStillReports(t *testing.T) {
	d := newDesk(t)
	id := d.own("Fails", "nodes: [{id: a, kind: code, code: throw 1}]")
	d.converse(runCall(id), llmtest.Say("Started."), llmtest.Say("It failed."), llmtest.Say("Mended."))
	chat := d.say("", "Run it")
	d.settled(chat, "It failed.")
	d.edit(id, func(doc *workflow.Document) { setCode(&doc.Nodes[0], "return 1") })
	next := must(d.Runs.Resume(ResumeRequest{Run: must(d.Runs.List(RunQuery{}))[0].ID, Latest: true}))
	d.settled(chat, "Mended.")
	assert.Contains(t, d.lastRequest().Text, next+" (Fails): succeeded")
}

func TestARequestsRunsGetWhatItHasLeftAndGoAFewAtATime(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Settings.Save(Preferences{DefaultModel: "mock/m", Budget: workflow.Limits{Calls: new(10)}}))
	var calls []llmtest.Reply
	for _, task := range strings.Fields("a b c d e") {
		calls = append(calls, llmtest.Call("team_delegate_agent", llmtest.Args{"agent": "writer", "task": task}))
	}
	next := llmtest.InTurn(append(calls, llmtest.Say("Waiting."))...)
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if isAssistant(request) {
			return next(request)
		}
		return llmtest.Hang()
	})
	d.settled(d.say("", "Five things"), "Waiting.")
	runs := must(d.Runs.List(RunQuery{}))
	require.Len(t, runs, mostRunsAtOnce)
	assert.Equal(t, 6, *must(d.db.Order(must(d.db.Run(runs[0].ID)))).Limits.Calls)
}

func TestAModelsChangeToARoleCanBeUndone(t *testing.T) {
	d := newDesk(t)
	before := must(d.Roles.List())
	d.converse(llmtest.Call("team_create_agent", llmtest.Args{"id": "editor", "name": "cutter", "systemPrompt": "Cut."}), llmtest.Say("Changed."))
	chat := d.say("", "Change it")
	d.settled(chat, "Changed.")
	lines := must(d.Assistant.Get(chat, 0)).Lines
	change := *lines[len(lines)-2].Link.RoleChange
	require.NoError(t, d.Assistant.UndoRole(change))
	assert.Equal(t, before, must(d.Roles.List()))
	refusedAs(t, Conflict, "changed since", d.Assistant.UndoRole(change))
}

func TestARequestAndItsRunsShareOneBudget(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Settings.Save(Preferences{DefaultModel: "mock/m", Budget: workflow.Limits{Calls: new(3)}}))
	d.converse(runCall(d.own("One", "nodes: [{id: a, kind: agent, prompt: Go.}]")), llmtest.Say("Started."), llmtest.Say("Finished."))
	chat := d.say("", "Run it")
	d.settled(chat, "used up the budget")
	require.NoError(t, d.Assistant.Retry(chat))
	d.settled(chat, "Finished.")
}

func TestUndoKeepsANewWorkflowThatAPersonHasScheduled(t *testing.T) {
	d := newDesk(t)
	must(d.use("team_save_workflow", llmtest.Args{"yaml": "{troupe: 1, name: Daily, nodes: [{id: a, kind: schedule, cron: '@daily'}]}"}))
	require.NoError(t, d.Schedules.Switch(SwitchRequest{Workflow: "Daily", On: true}))
	refusedAs(t, Conflict, "now has a schedule", d.Assistant.Undo("Daily", 1))
}
