package engine_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// crowdOf has that many steps side by side, at the top and in the rounds of a loop.
func crowdOf(steps int, each time.Duration) *rig {
	nodes := []workflow.Node{loop("l", steps/2, steps/2, code("inner"))}
	for i := range steps / 2 {
		nodes = append(nodes, code(fmt.Sprint("n", i)))
	}
	r := newRig(nodes...)
	r.otherwise = takes(each)
	return r
}

func TestACrowdOfSlowStepsAllWorkAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := crowdOf(1000, time.Second)
		result := r.run(t.Context())
		assert.Equal(t, workflow.Succeeded, result.Status)
		assert.Len(t, r.ran(), 1000)
		assert.Less(t, result.Worked, 1200*time.Millisecond)
	})
}

func TestACrowdOfQuickStepsBeginsAFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := crowdOf(1000, time.Millisecond)
		running, most := map[string]bool{}, 0
		r.seen = func(changes engine.Changes) {
			for _, step := range changes.Steps {
				if running[step.Path] = true; step.Status != workflow.Running {
					delete(running, step.Path)
				}
			}
			most = max(most, len(running))
		}
		assert.Equal(t, workflow.Succeeded, r.run(t.Context()).Status)
		assert.Len(t, r.ran(), 1000)
		assert.Less(t, most, 200)
	})
}

func TestStepsStillInLineAreLeftForLaterWhenTheRunStops(t *testing.T) {
	for cause, status := range map[error]workflow.Status{engine.ErrCancelled: workflow.Cancelled, context.Canceled: workflow.Interrupted} {
		synctest.Test(t, func(t *testing.T) {
			r := crowdOf(1000, time.Second)
			assert.Equal(t, status, r.run(stoppedAfter(t, 61*time.Millisecond, cause)).Status)
			assert.Less(t, len(r.ran()), 1000)
			for path, found := range r.statuses() {
				assert.Equal(t, status, found, path)
			}
			if status == workflow.Interrupted {
				assert.Equal(t, workflow.Succeeded, r.run(t.Context()).Status)
				assert.Len(t, r.ran(), 1000)
			}
		})
	}
}

func TestALaterStepSeesAllOfAnAncestorsRecord(t *testing.T) {
	r := newRig(with(code("broken"), func(n *workflow.Node) { n.OnError = "continue" }), code("plain", "broken"), code("look", "plain"))
	r.acts["broken"] = func(_ context.Context, step *engine.Step) engine.Outcome {
		step.Title, step.Detail.Log = "Broken", "printed"
		return engine.Outcome{Err: assert.AnError}
	}
	r.acts["plain"] = func(context.Context, *engine.Step) engine.Outcome {
		return engine.Outcome{Output: value("7"), Port: "left", Reused: true}
	}
	var seen []workflow.Step
	r.acts["look"] = func(_ context.Context, step *engine.Step) engine.Outcome {
		for _, id := range step.Scope.Ancestors() {
			found, _ := step.Scope.Ancestor(id)
			seen = slices.Insert(seen, 0, found)
		}
		return engine.Outcome{Output: step.Input}
	}
	r.run(t.Context())
	assert.JSONEq(t, string(workflow.ValueOf([]workflow.Step{r.step("plain").Step, r.step("broken").Step})), string(workflow.ValueOf(seen)))
}
