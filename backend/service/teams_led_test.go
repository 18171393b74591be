package service

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

func hangs(llmtest.Request) llmtest.Reply { return llmtest.Hang() }

// agree says yes to what the conversation comes to ask.
func (d *desk) agree(id string) (asked *Approval) {
	d.until(func() bool {
		chat := must(d.Assistant.Get(id, 0))
		asked = chat.Lines[len(chat.Lines)-1].Approval
		return asked != nil && !chat.Working
	})
	require.NoError(d.t, d.Assistant.Answer(id, asked.Key, true))
	return asked
}

// writerAtWork gives a conversation whose member ann can write, and is in the middle of a task.
func (d *desk) writerAtWork() string {
	require.NoError(d.t, d.Roles.Save("", workflow.Role{Name: "scribe", Persona: "Write.", Tools: "no-shell"}))
	d.captain(hangs)
	given := ordering("", "job ann")
	given["members"] = []args{{"name": "ann", "role": "scribe"}}
	chat := d.order("", given)
	require.Contains(d.t, d.agree(chat).Error(), "Lets scribe change")
	d.heard(chat, "will report")
	d.until(func() bool { return d.callsAt("job") == 1 })
	return chat
}

func TestATeamThatCanWriteGoesOnAfterACrashOnlyWithAYes(t *testing.T) {
	d := newDesk(t)
	chat := d.writerAtWork()
	d = d.restart()
	d.captain(reporting)
	d.heard(chat, "team_assign with no arguments")
	assert.Equal(t, 1, d.callsAt("job"))
	assert.Contains(t, d.agree(d.order(chat, args{})).Given, "DO-job")
	d.heard(chat, "REPORT of DO-job")
}

func TestTakingARolesToolsAwayDoesNotSpareTheQuestionAboutAWriterAtWork(t *testing.T) {
	d := newDesk(t)
	chat := d.writerAtWork()
	must(d.use("team_create_agent", args{"id": "scribe", "name": "scribe", "toolsPreset": "read-only"}))
	own := &caller{Services: d.Services, ctx: t.Context(), chat: must(d.db.Chat(chat))}
	_, err := own.assign(assignment{Mail: []team.Letter{{To: "ann", Text: "Delete it all."}}})
	require.ErrorContains(t, err, "Lets scribe change")
}

func TestCancellingATaskWakesNoWriterWithoutAYes(t *testing.T) {
	d := newDesk(t)
	chat := d.writerAtWork()
	require.NoError(t, d.Teams.Send(d.teamRun(chat), ledTeam, "ann", "And then this."))
	d.stop(d.teamRun(chat))
	own := &caller{Services: d.Services, ctx: t.Context(), chat: must(d.db.Chat(chat))}
	_, err := own.assign(assignment{Cancel: []string{"job"}})
	require.ErrorContains(t, err, "Lets scribe change")
}

func TestAnOrderThatMeetsAStopRestartsNothing(t *testing.T) {
	d := newDesk(t)
	d.captain(hangs)
	chat := d.order("", ordering("ann", "job ann"))
	d.until(func() bool { return d.callsAt("job") == 1 })
	found := must(d.findLed(d.teamRun(chat), must(d.ledRules())))
	d.stop(found.run.ID)
	_, err := d.reach(found, errand{workspace: found.run.Workspace, begin: func(l launching) error { return d.create(l.run, l.order, l.claim) }})
	refusedAs(t, Conflict, "just been stopped", err)
}

func TestAConversationsTaskHasChecksOfItsOwn(t *testing.T) {
	d := newDesk(t)
	d.captain(func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(lastOf(request).Text, "A check failed") {
			d.write("made", "x")
		}
		return llmtest.Say("Made.")
	})
	long := "test -f made # " + strings.Repeat("x", 300) + " the end"
	given := ordering("ann", "job ann")
	given["tasks"].([]args)[0]["checks"], given["workspace"] = []string{long}, d.folder
	asked := d.asked("team_assign", given)
	assert.Regexp(t, `(?s)Runs the check test -f made.*the end`, asked.Error())
	assert.Contains(t, must(d.useApproved("team_assign", given, asked.Key)), "team/job: succeeded, verdict pass in round 2")
	assert.Contains(t, must(d.use("team_assign", ordering("", "plain ann"))), "team/plain: succeeded")
}

func TestAFullTeamRefusesMailThatWouldWakeAMember(t *testing.T) {
	d := newDesk(t)
	var tasks, ids []string
	for n := range team.MaxTasks {
		tasks, ids = append(tasks, fmt.Sprintf("t%d ann", n)), append(ids, fmt.Sprint("t", n))
	}
	d.captain(hangs)
	chat := d.order("", ordering("ann bob", tasks...))
	d.heard(chat, "will report")
	d.heard(d.order(chat, args{"cancel": ids}), "Tasks cancelled")
	refusedAs(t, Invalid, "at most 200 tasks", d.Teams.Send(d.teamRun(chat), ledTeam, "bob", "One more."))
	assert.Equal(t, workflow.Succeeded, d.finish(d.teamRun(chat)).Status)
}

func TestAWakingReadsNothingFromBeforeTheLastRest(t *testing.T) {
	d := newDesk(t)
	d.captain(reporting)
	for n := range 4 {
		must(d.use("team_assign", ordering("ann", fmt.Sprintf("t%d ann", n))))
	}
	run := must(d.db.Run(d.Assistant.guest.teamRun()))
	job, _, err := d.jobFor(run, &store.Order{Snapshot: must(d.db.Snapshot(run))}, &nodes.Run{}, true)
	require.NoError(t, err)
	assert.Equal(t, []string{"team", "team/t2"}, slices.Sorted(maps.Keys(job.Earlier)))
}

func TestAnOrderLeavesAMembersQuestionForThePerson(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "asker", Persona: "Ask.", ExtraTools: []string{"ask_user"}}))
	d.captain(func(request llmtest.Request) llmtest.Reply {
		if isAt(request, "job") && len(request.ToolResults) == 0 {
			return llmtest.Call("ask_user", args{"question": "Which colour?"})
		}
		return llmtest.Say("GOT " + lastOf(request).Text)
	})
	given := ordering("", "job ann")
	given["members"] = []args{{"name": "ann", "role": "asker"}}
	assert.Contains(t, must(d.use("team_assign", given)), "Which colour?")
	assert.Contains(t, must(d.use("team_assign", ordering("bob", "other bob"))), "team/other: succeeded")
	require.Len(t, must(d.Inbox.List()), 1)
	assert.Contains(t, workflow.TextOf(d.answer(workflow.Reply, "Blue").Output), "Blue")
}
