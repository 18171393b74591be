package service

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

func TestATaskThatCanNeverStartIsNotLeftUnsaid(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann", "bad ann"), func(news string) llmtest.Reply {
		if strings.Contains(news, "<failed") {
			return planning("", "next ann bad")
		}
		return repeating(news)
	}, func(llmtest.Request) llmtest.Reply { return llmtest.Refuse(400, "no") })
	assert.Contains(t, string(d.run(d.add("Team", teamOf(""))).Output), "Blocked until what they depend on is reassigned: next.")
}

func TestMailFromAMemberAtWorkIsNotTakenForBouncing(t *testing.T) {
	d := newDesk(t)
	const mails = 15
	d.lead(planning("ann", "job ann"), repeating, func(request llmtest.Request) llmtest.Reply {
		sent := len(request.ToolResults)
		for sent > 0 && len(d.model.Asked(fmt.Sprint("part ", sent, "\n</mail>"))) == 0 {
			select {
			case <-request.Gone:
				return llmtest.Hang()
			case <-time.After(5 * time.Millisecond):
			}
		}
		if sent == mails {
			return reporting(request)
		}
		return llmtest.Call("send_message", args{"to": team.Captain, "text": fmt.Sprint("part ", sent+1)})
	})
	report := d.run(d.add("Team", teamOf("")))
	assert.Equal(t, workflow.Succeeded, report.Status, report.Error)
}

func TestMailThatComesDuringTheGateIsHeard(t *testing.T) {
	d := newDesk(t)
	d.lead(llmtest.Say("first"), repeating, reporting)
	run := d.start(d.add("Team", teamOf(`checks: [{run: "until test -e go; do sleep 0.02; done"}]`)))
	d.until(func() bool { return stepOf(must(d.Runs.Report(run)), "t").Phase == "checking" })
	require.NoError(t, d.Teams.Send(run, "t", team.Captain, "One more thing."))
	d.write("go", "")
	report := d.finish(run)
	assert.Contains(t, string(report.Output), "One more thing.")
	assert.Len(t, stepOf(report, "t").Rounds, 2)
}

func TestAPlanWithACancelledTaskCanBeApproved(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann", "gone ann", "orphan ann gone", "kept ann").AndCall("cancel_task", args{"id": "gone"}), repeating, reporting)
	d.run(d.add("Team", teamOf("approvePlan: true")))
	assert.Contains(t, must(d.Inbox.List())[0].Message, "ann (mock/m)")
	report := d.answer(workflow.Approve, "Keep it short.")
	assert.Contains(t, string(report.Output), "REPORT of DO-kept", report.Error)
	assert.NotEmpty(t, d.model.Asked("Keep it short."))
}

func TestAPlanSentBackTakesItsMembersFromOlderTasks(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann", "job ann"), func(news string) llmtest.Reply {
		if strings.Contains(news, "<failed") {
			return planning("bob").AndCall("reassign_task", args{"id": "job", "assignee": "bob"})
		}
		return repeating(news)
	}, llmtest.InTurn(llmtest.Refuse(400, "no"), llmtest.Say("second time")))
	d.run(d.add("Team", teamOf("approvePlan: true")))
	d.answer(workflow.Approve, "")
	report := d.answer(workflow.Retry, "Nobody new.")
	assert.Contains(t, string(report.Output), "second time", report.Error)
}

func TestAMemberHasItsTasksTitleAndOnlyTheToolsAllowed(t *testing.T) {
	d := newDesk(t)
	plan := planning("ann").AndCall("create_task", args{"id": "job", "title": "The sea", "instructions": "Four lines."})
	d.lead(plan, repeating, func(request llmtest.Request) llmtest.Reply {
		if lastOf(request).Role == "tool" {
			return llmtest.Say(lastOf(request).Text)
		}
		assert.Equal(t, []string{"GOAL", "The sea\n\nFour lines."}, request.SaidBy("user"))
		assert.Equal(t, "small", request.Model)
		return llmtest.Call("write_file", args{"path": "a", "content": ""})
	})
	report := d.run(d.add("Team", teamOf("memberContext: fork, memberModel: mock/small")))
	assert.Contains(t, string(report.Output), "refused")
	assert.NoFileExists(t, d.folder+"/a")
}

func TestASavedPlanKeepsTheTeamsProofAndItsCapOnTools(t *testing.T) {
	d := newDesk(t)
	plan := planning("", "own captain").AndCall("add_member", args{"name": "ann", "role": "lead"}).AndCall("create_task", args{"id": "job", "instructions": "Go.", "assignee": "ann"})
	d.lead(plan, repeating, reporting)
	report := d.run(d.add("Team", `roles: {lead: {tools: full}}
	nodes: [{id: t, kind: team, role: lead, prompt: GOAL, checks: [{run: "true"}]}]`))
	doc := must(d.Teams.SaveAsWorkflow(report.ID, "t", "")).Document
	member, _ := doc.Role(nodes.JobOf(&doc.Nodes[1]).Role)
	assert.Equal(t, workflow.ReadOnly, member.Tools)
	assert.Len(t, nodes.JobOf(&doc.Nodes[2]).Checks, 1)
}

func TestASavedPlanProtectsWhatItsTeamDid(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann", "job ann"), repeating, reporting)
	report := d.run(d.add("Team", teamOf(`memberTools: full, allowNew: true, protect: "{{ ['*_test.go'] }}"`)))
	task := nodes.JobOf(&must(d.Teams.SaveAsWorkflow(report.ID, "t", "")).Document.Nodes[0])
	assert.Equal(t, []any{[]string{"*_test.go"}, true}, []any{task.Protect, task.AllowNew})
}

func TestAFollowUpLeavesAFailedTaskAlone(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann", "bad ann", "good ann"), func(news string) llmtest.Reply {
		if strings.Contains(news, "Try again.") {
			return llmtest.Call("reassign_task", args{"id": "bad", "assignee": "ann"})
		}
		return repeating(news)
	}, llmtest.InTurn(llmtest.Refuse(400, "no"), llmtest.Say("Good."), llmtest.Say("Mended.")))
	first := d.run(d.add("Team", teamOf("")))
	second := d.finish(must(d.Teams.FollowUp(first.ID, "t", "", "Thanks.")))
	assert.Contains(t, string(second.Output), "Thanks.")
	assert.Equal(t, 1, d.callsAt("bad"))
	task := must(d.Teams.Get(second.ID, "t")).Tasks[0]
	assert.Equal(t, []any{"failed", workflow.Failed}, []any{task.Status, task.Attempts[0].Card.Status})
	assert.Contains(t, string(d.finish(must(d.Teams.FollowUp(second.ID, "t", "", "Try again."))).Output), "Mended.")
}

func TestTasksGoOnStartingWhileTheCaptainWaitsForAPerson(t *testing.T) {
	d := newDesk(t)
	asked := make(chan struct{})
	d.lead(planning("ann bob", "bad bob", "one ann", "two ann one"), func(news string) llmtest.Reply {
		if strings.Contains(news, "<failed") {
			return planning("", "unsure bob").AndCall("ask_user", args{"question": "Go on?"})
		}
		return repeating(news)
	}, func(request llmtest.Request) llmtest.Reply {
		if isAt(request, "bad") {
			return llmtest.Refuse(400, "no")
		}
		<-asked
		return reporting(request)
	})
	run := d.start(d.add("Team", `roles: {lead: {extraTools: [ask_user]}, hand: {tools: none}}
	nodes: [{id: t, kind: team, role: lead, prompt: GOAL}]`))
	d.until(func() bool { return len(must(d.Inbox.List())) == 1 })
	question := must(d.Inbox.List())[0]
	close(asked)
	assert.Equal(t, workflow.Waiting, d.finish(run).Status)
	assert.Equal(t, map[string]string{"bad": "failed", "one": "done", "two": "done", "unsure": "ready"}, d.statuses(run))
	assert.Equal(t, []InboxItem{question}, must(d.Inbox.List()))
	assert.Equal(t, 3, strings.Count(string(d.answer(workflow.Reply, "Yes.").Output), "REPORT of"))
}
