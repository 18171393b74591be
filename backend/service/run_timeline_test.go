package service

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/timeline"
	"troupe/backend/workflow"
)

func TestProgressFollowsEachRole(t *testing.T) {
	d := newDesk(t)
	judge := llmtest.InTurn(llmtest.Verdict(workflow.Rework, llmtest.Finding("P1", "Thin.")), llmtest.Hang())
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if isReview(request) {
			return judge(request)
		}
		return llmtest.Say("A draft.")
	})
	run := d.start(d.add("Essay", reviewedDraft+`
		- {id: each, kind: loop, count: 3, body: [{id: x, kind: agent, prompt: Go.}]}
		- {id: ask, kind: if, condition: "false"}
		- {id: unused, kind: agent, role: author, prompt: Go., dependsOn: [ask.true]}`))
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Equal(t, []timeline.RoleProgress{
			{Role: "author", Running: 1, Ahead: 1, SentBack: 1, AtWork: []timeline.StepAtWork{}},
			{Done: 3, AtWork: []timeline.StepAtWork{}},
			{Role: "critic", Reviews: 1, AtWork: []timeline.StepAtWork{{Path: "draft", Phase: "reviewing"}}},
		}, must(d.Runs.Progress(run)))
	}, 30*time.Second, 10*time.Millisecond)
	require.NoError(t, d.Runs.Cancel(run))
	assert.Equal(t, "“Ask” took “false”, not “true”.", stepOf(d.finish(run), "unused").Why)
	assert.Equal(t, 1, must(d.Runs.Progress(run))[0].Stopped)
}

func TestATeamsTasksHaveLanesAndProgress(t *testing.T) {
	d := newDesk(t)
	d.lead(planning("ann bob", "one ann", "two bob one"), func(string) llmtest.Reply { return llmtest.Say("All done.") },
		func(llmtest.Request) llmtest.Reply { return llmtest.Say("Did it.") })
	run := d.run(d.add("Team", teamOf("")))
	lanes := must(d.Runs.Timeline(run.ID)).Lanes
	require.Equal(t, []string{"lead", "hand"}, listOf(lanes, func(lane timeline.Lane) string { return lane.Role }))
	assert.Equal(t, []bool{true, true}, listOf(lanes[1].Bars, func(bar timeline.Bar) bool { return bar.Critical && strings.HasPrefix(bar.Path, "t/") }))
	assert.Equal(t, []int{1, 2}, listOf(must(d.Runs.Progress(run.ID)), func(role timeline.RoleProgress) int { return role.Done }))
}
