package timeline

import (
	"strings"
	"testing"
	"time"

	"troupe/backend/engine"
	"troupe/backend/store"
	"troupe/backend/workflow"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// timelineOf lays out steps given as a start and an end in seconds. One given neither was skipped.
func timelineOf(t *testing.T, yaml string, times map[string][]int) (timeline Timeline, critical []string) {
	doc, _, problems := workflow.Parse([]byte("troupe: 1\nname: Timed\n" + strings.ReplaceAll(yaml, "\t", "")))
	require.Empty(t, problems)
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
	timeline = Of(&store.Run{StartedAt: began}, &workflow.Snapshot{Document: doc}, marks)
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
