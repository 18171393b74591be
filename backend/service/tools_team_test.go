package service

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// ordering adds a member for each name, and a task for each "id assignee dependency…".
func ordering(members string, tasks ...string) args {
	var added, given []args
	for name := range strings.FieldsSeq(members) {
		added = append(added, args{"name": name, "persona": "Be " + name})
	}
	for _, task := range tasks {
		words := strings.Split(task, " ")
		given = append(given, args{"id": words[0], "instructions": "DO-" + words[0] + " {{ 1 + }}", "assignee": words[1], "dependsOn": words[2:]})
	}
	return args{"members": added, "tasks": given}
}

func mailing(to, text string) args { return args{"mail": []args{{"to": to, "text": text}}} }

func reassigning(id, to string) args { return args{"reassign": []args{{"id": id, "assignee": to}}} }

// captain scripts an assistant that calls team_assign with whatever JSON the user writes, and repeats all else that it hears.
func (d *desk) captain(member llmtest.Script) {
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if !isAssistant(request) {
			return member(request)
		}
		last := lastOf(request)
		if _, said, _ := strings.Cut(last.Text, "</troupe>\n\n"); said != "" {
			return llmtest.Call("team_assign", decodedArgs(said))
		}
		return llmtest.Say("HEARD " + last.Text)
	})
}

func decodedArgs(text string) args {
	decoded := args{}
	for _, member := range workflow.MembersOf(workflow.Value(text)) {
		decoded[member.Key] = member.Value
	}
	return decoded
}

func (d *desk) order(chat string, given args) string {
	d.until(func() bool {
		id, err := d.Assistant.Send(ChatMessage{Chat: chat, Text: string(workflow.ValueOf(given))})
		if err == nil {
			chat = id
		}
		return err == nil
	})
	return chat
}

// heard waits until the conversation has been given these words, and counts how often.
func (d *desk) heard(id, words string) (times int) {
	d.t.Helper()
	d.until(func() bool {
		chat := must(d.Assistant.Get(id, 0))
		times = 0
		for _, line := range chat.Lines {
			if line.Message.Author != "assistant" {
				times += strings.Count(line.Message.Text, words)
			}
		}
		return times > 0 && !chat.Working
	})
	return times
}

func (d *desk) teamRun(chat string) string { return must(d.Assistant.Get(chat, 0)).Team }

func (d *desk) crew(chat string) Team { return must(d.Teams.Get(d.teamRun(chat), ledTeam)) }

func answeringMail(request llmtest.Request) llmtest.Reply {
	if last := lastOf(request).Text; strings.HasPrefix(last, "<mail") {
		return llmtest.Say("ANSWER to " + strings.Split(last, "\n")[1])
	}
	return reporting(request)
}

func TestAConversationsTeamRestsAndIsWokenWithItsContext(t *testing.T) {
	d := newDesk(t)
	d.captain(answeringMail)
	chat := d.order("", ordering("ann bob"))
	d.heard(chat, "Members: ann, bob.")
	d.finish(d.teamRun(chat))
	d.heard(d.order(chat, ordering("", "poem cy")), `no member "cy"`)
	d.heard(d.order(chat, ordering("ann", "poem-1 ann", "judge bob poem-1")), "REPORT of DO-judge")
	assert.Equal(t, 1, d.heard(chat, "Next: "), "a run with nothing to say calls no model")
	assert.Zero(t, d.Active())

	d = d.restart()
	d.heard(d.order(chat, ordering("", "mend bob poem-1")), "REPORT of DO-mend")
	assert.Contains(t, d.model.Asked("DO-mend")[1].Text, "REPORT of DO-poem-1")
	d.heard(d.order(chat, mailing("ann", "Shorter.")), "ANSWER to Shorter.")
	require.NoError(t, d.Teams.Send(d.teamRun(chat), ledTeam, "ann", "Longer."))
	d.heard(chat, "ANSWER to Longer.")
	var woken llmtest.Request
	for _, request := range d.model.Asked("Longer.") {
		if memberIn(request) == "ann" {
			woken = request
		}
	}
	assert.Equal(t, []string{"REPORT of DO-poem-1", "ANSWER to Shorter."}, woken.SaidBy("assistant"))

	crew := d.crew(chat)
	assert.Equal(t, []int{5, 3, 2}, []int{crew.Usage.Calls, crew.Members[1].Usage.Calls, crew.Members[2].Usage.Calls})
	assert.Equal(t, workflow.Succeeded, crew.Tasks[0].Attempts[0].Card.Status)
	assert.Len(t, crew.Mail, 2)
	assert.Equal(t, 1, d.heard(chat, "REPORT of DO-judge"))
	assert.Len(t, must(d.Teams.SaveAsWorkflow(d.teamRun(chat), ledTeam, "")).Document.Nodes, 4)

	run := d.teamRun(chat)
	refusedAs(t, Conflict, "Delete the conversation first", d.Runs.Delete(run))
	require.NoError(t, d.Assistant.Delete(chat))
	refusedAs(t, Conflict, "ended when its conversation", d.Teams.Send(run, ledTeam, "ann", "More."))
}

func TestAConversationReassignsOneAttemptAndHearsMailWhileTheOthersWork(t *testing.T) {
	d := newDesk(t)
	d.captain(func(request llmtest.Request) llmtest.Reply {
		switch {
		case memberIn(request) == "cy":
			return reporting(request)
		case isAt(request, "bad"):
			return llmtest.Refuse(400, "no")
		case isAt(request, "stuck") && len(request.ToolResults) == 0:
			return llmtest.Call("send_message", args{"to": team.Captain, "text": "Relieve me."})
		}
		return llmtest.Hang()
	})
	chat := d.order("", ordering("ann bob cy dee", "stuck ann", "long bob", "bad dee"))
	d.heard(chat, "Relieve me.")
	d.heard(chat, `<failed task="bad"`)
	run := d.teamRun(chat)
	d.order(d.order(chat, reassigning("stuck", "cy")), reassigning("bad", "cy"))
	d.until(func() bool { tasks := d.crew(chat).Tasks; return tasks[0].Status+tasks[2].Status == "donedone" })
	require.NoError(t, d.Teams.Send(run, ledTeam, team.Captain, "How is it going?"))
	assert.Equal(t, []int{1, 1, 1}, []int{d.heard(chat, "How is it going?"), d.heard(chat, "Relieve me."), d.callsAt("long")})
	assert.Equal(t, run, d.teamRun(chat))
	assert.True(t, d.crew(chat).Tasks[0].Attempts[0].Revoked)

	require.NoError(t, d.Assistant.Delete(chat))
	assert.Equal(t, workflow.Cancelled, d.finish(run).Status)
}

func TestAnInterruptedTeamGoesOnAndAStoppedOneDoesNot(t *testing.T) {
	d := newDesk(t)
	hanging := func(request llmtest.Request) llmtest.Reply {
		if isAt(request, "slow") || isAt(request, "slower") {
			return llmtest.Hang()
		}
		return reporting(request)
	}
	d.captain(hanging)
	chat := d.order("", ordering("ann", "quick ann", "slow ann quick"))
	d.until(func() bool { return d.callsAt("slow") == 1 })
	d.heard(chat, "will report")
	d = d.restart()
	d.captain(reporting)
	d.heard(chat, "REPORT of DO-slow")
	assert.Equal(t, []int{1, 1}, []int{d.callsAt("quick"), d.heard(chat, "REPORT of DO-quick")})

	d.captain(hanging)
	d.order(chat, ordering("", "slower ann"))
	d.until(func() bool { return d.callsAt("slower") == 1 })
	d.stop(d.teamRun(chat))
	d.heard(d.order(chat, ordering("", "other ann")), "REPORT of DO-other")
	assert.Equal(t, 1, d.callsAt("slower"))
	assert.Equal(t, "cancelled", d.crew(chat).Tasks[2].Status)
}

func TestEachWakingHasTheBudgetOfItsRequest(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Settings.Save(Preferences{DefaultModel: "mock/m", Budget: workflow.Limits{Calls: new(6)}}))
	d.captain(reporting)
	chat := ""
	for n := range 4 {
		chat = d.order(chat, ordering("ann", fmt.Sprintf("a%d ann", n), fmt.Sprintf("b%d ann", n)))
		d.heard(chat, fmt.Sprint("REPORT of DO-b", n))
	}
}

func TestATeamThatCanWriteWaitsForAYesEachTime(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "scribe", Persona: "Write.", Tools: "no-shell"}))
	d.captain(func(request llmtest.Request) llmtest.Reply {
		if lastOf(request).Role == "tool" {
			return llmtest.Say("Written.")
		}
		return llmtest.Call("write_file", args{"path": "made", "content": "x"})
	})
	given := ordering("", "job ann")
	given["members"], given["workspace"] = []args{{"name": "ann", "role": "scribe"}}, d.folder
	asked := d.asked("team_assign", given)
	assert.Regexp(t, `(?s)Lets scribe change.*In the folder.*DO-job`, asked.Error())
	assert.Empty(t, must(d.Runs.List(RunQuery{})))
	assert.Contains(t, must(d.useApproved("team_assign", given, asked.Key)), "Written.")
	assert.FileExists(t, d.folder+"/made")

	assert.Contains(t, d.asked("team_assign", mailing("ann", "Again.")).Given, "Again.")
	assert.NotEmpty(t, d.asked("team_assign", ordering("reader", "look reader")).Abilities, "a reader can mail the writer")
	run := must(d.Runs.List(RunQuery{}))[0].ID
	refusedAs(t, Conflict, "team_assign", errorOf(d.use("team_continue_run", args{"runId": run, "from": "team/job"})))

	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "spy", Persona: "Look.", SecretFiles: true}))
	refusedAs(t, Conflict, "secrets", errorOf(d.use("team_assign", args{"members": []args{{"name": "bob", "role": "spy"}}})))
}

func TestAReadingTeamIsAskedAboutOnceForEachFolder(t *testing.T) {
	d := newDesk(t)
	d.captain(reporting)
	must(d.use("team_assign", ordering("ann", "one ann")))
	given := ordering("", "two ann")
	given["workspace"] = d.folder
	must(d.useApproved("team_assign", given, d.asked("team_assign", given).Key))
	assert.Contains(t, must(d.use("team_assign", ordering("", "three ann one"))), "REPORT of DO-three")
	assert.Equal(t, d.folder, must(d.Runs.Get(must(d.Runs.List(RunQuery{}))[0].ID)).Workspace)
}

func TestAnMCPClientCaptainsATeamAndALaterOneTakesItUp(t *testing.T) {
	d := newDesk(t)
	d.captain(func(request llmtest.Request) llmtest.Reply {
		if len(request.ToolResults) == 0 {
			return llmtest.Call("send_message", args{"to": team.Captain, "text": "Half way."})
		}
		return llmtest.Hang()
	})
	assert.Regexp(t, `(?s)Half way.*running`, must(d.use("team_assign", ordering("ann", "job ann"))))
	run := must(d.Runs.List(RunQuery{}))[0].ID
	d.until(func() bool { return d.callsAt("job") == 2 })

	d = d.restart()
	d.captain(reporting)
	assert.Equal(t, "Members: none.", must(d.use("team_assign", args{})))
	report := must(d.use("team_assign", args{"runId": run}))
	assert.Contains(t, report, "REPORT of DO-job")
	assert.NotContains(t, report, "Half way.")

	chat := d.order("", ordering("bob", "own bob"))
	d.heard(chat, "REPORT of DO-own")
	refusedAs(t, Invalid, "not an MCP client's", errorOf(d.use("team_assign", args{"runId": d.teamRun(chat)})))
}

func TestNoMailIsLostOrDoubledWhileATeamRestsOrIsInterrupted(t *testing.T) {
	d := newDesk(t)
	var mutex sync.Mutex
	var longest []string
	d.captain(func(request llmtest.Request) llmtest.Reply {
		mutex.Lock()
		defer mutex.Unlock()
		longest = nil
		for _, text := range request.SaidBy("user") {
			if strings.HasPrefix(text, "<mail") {
				longest = append(longest, strings.Split(text, "\n")[1])
			}
		}
		return llmtest.Say("Read.")
	})
	must(d.use("team_assign", ordering("ann")))
	first := must(d.Runs.List(RunQuery{}))[0].ID
	var sent []string
	for n := range 30 {
		sent = append(sent, fmt.Sprint("letter ", n))
		require.NoError(t, d.Teams.Send(first, ledTeam, "ann", sent[n]))
		time.Sleep(time.Duration(n%10) * 4 * time.Millisecond) // So that some come just as the run ends.
		if n%4 == 0 {
			d = d.restart()
		}
	}
	d.until(func() bool { return d.Active() == 0 })
	assert.Equal(t, sent, longest)
}

func TestAnMCPClientCanCancelARunAndStartsOnlySoMany(t *testing.T) {
	d := newDesk(t)
	d.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Hang() })
	slow, quick := d.own("Slow", "nodes: [{id: a, kind: agent, prompt: Go.}]"), args{"workflowId": d.own("Quick", "nodes: [{id: a, kind: output}]")}
	var runs []string
	for range mostRunsAtOnce {
		runs = append(runs, d.start(slow))
	}
	refusedAs(t, Limited, "going already", errorOf(d.use("team_run_workflow", quick)))
	assert.Contains(t, must(d.use("team_cancel_run", args{"runId": runs[0]})), "(Slow): cancelled")
	assert.Equal(t, workflow.Running, must(d.Runs.Get(runs[1])).Status)
	refusedAs(t, NotFound, "no run", errorOf(d.use("team_cancel_run", args{"runId": "none"})))

	for range mostRunsAnHour {
		must(d.use("team_run_workflow", quick))
		d.until(func() bool { return d.Active() < mostRunsAtOnce })
	}
	refusedAs(t, Limited, "within an hour", errorOf(d.use("team_run_workflow", quick)))
	d.Assistant.guest.started[0] = time.Now().Add(-time.Hour)
	assert.Contains(t, must(d.use("team_run_workflow", quick)), "succeeded")
}
