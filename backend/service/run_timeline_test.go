package service

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/engine"
	"troupe/backend/llm/llmtest"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// timelineOf lays out steps given as a start and an end in seconds. One given neither was skipped.
func timelineOf(t *testing.T, yaml string, times map[string][]int) (timeline Timeline, critical []string) {
	d := newDesk(t)
	doc := must(d.Workflows.Get(d.add("Timed", yaml))).Document
	began, marks := time.Now(), map[string][]*store.Mark{}
	for path, span := range times {
		mark := &store.Mark{Status: workflow.Skipped}
		if len(span) > 0 {
			mark.Status, mark.StartedAt, mark.EndedAt = workflow.Succeeded, began.Add(time.Duration(span[0])*time.Second), began.Add(time.Duration(span[1])*time.Second)
		}
		if _, isLoop := times[engine.PathOf(path+"[0]", "x")]; isLoop {
			mark.Children = 1
		}
		mark.Graph, mark.Node = workflow.SplitPath(path)
		marks[mark.Graph] = append(marks[mark.Graph], mark)
	}
	course := newCourse(&store.Run{StartedAt: began}, &workflow.Snapshot{Document: doc}, marks)
	course.trace("", doc.Nodes)
	timeline = course.timeline()
	for _, lane := range timeline.Lanes {
		for i, bar := range lane.Bars {
			require.True(t, i == 0 || lane.Bars[i-1].To <= bar.From, "bars overlap in a lane")
			if bar.Critical {
				critical = append(critical, bar.Path)
			}
		}
	}
	return timeline, critical
}

func TestTheCriticalPathFollowsDependenciesThroughSkippedStepsAndRounds(t *testing.T) {
	timeline, critical := timelineOf(t, `nodes:
		- {id: quick, kind: code, code: x}
		- {id: stranger, kind: code, code: x}
		- {id: slow, kind: if, condition: "false"}
		- {id: unused, kind: code, code: x, dependsOn: [slow.true]}
		- {id: each, kind: loop, count: 3, dependsOn: [quick, unused], body: [{id: x, kind: code, code: x}]}`,
		map[string][]int{
			"quick": {0, 1}, "stranger": {0, 5}, "slow": {0, 4}, "unused": nil,
			"each": {5, 12}, "each[0]/x": {5, 7}, "each[1]/x": {5, 10}, "each[2]/x": {7, 12},
		})
	assert.ElementsMatch(t, []string{"slow", "each[0]/x", "each[2]/x"}, critical)
	assert.Equal(t, 3, timeline.AtOnce)
	assert.Len(t, timeline.Lanes, 3)
	assert.InDelta(t, 12_000, timeline.Span, 0)
}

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
		assert.Equal(t, []RoleProgress{
			{Role: "author", Running: 1, Ahead: 1, SentBack: 1, AtWork: []StepAtWork{}},
			{Done: 3, AtWork: []StepAtWork{}},
			{Role: "critic", Reviews: 1, AtWork: []StepAtWork{{Path: "draft", Phase: "reviewing"}}},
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
	require.Equal(t, []string{"lead", "hand"}, listOf(lanes, func(lane Lane) string { return lane.Role }))
	assert.Equal(t, []bool{true, true}, listOf(lanes[1].Bars, func(bar Bar) bool { return bar.Critical && strings.HasPrefix(bar.Path, "t/") }))
	assert.Equal(t, []int{1, 2}, listOf(must(d.Runs.Progress(run.ID)), func(role RoleProgress) int { return role.Done }))
}
