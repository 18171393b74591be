package engine_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func takes(span time.Duration) behaviour {
	return func(ctx context.Context, step *engine.Step) engine.Outcome {
		select {
		case <-time.After(span):
			return engine.Outcome{Output: step.Input}
		case <-ctx.Done():
			return engine.Outcome{Err: ctx.Err()}
		}
	}
}

// finishesLate succeeds only after its context has ended.
func finishesLate(ctx context.Context, step *engine.Step) engine.Outcome {
	<-ctx.Done()
	step.State, step.Detail.Log = value(`"done"`), "printed"
	return engine.Outcome{Output: value(`"late"`)}
}

func stoppedAfter(t *testing.T, span time.Duration, cause error) context.Context {
	ctx, stop := context.WithCancelCause(t.Context())
	time.AfterFunc(span, func() { stop(cause) })
	return ctx
}

func within(limit workflow.Duration, n workflow.Node) workflow.Node {
	n.Timeout = limit
	return n
}

func TestANodeWaitsForItsOwnDependenciesAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, started := newRig(code("slow"), code("quick"), code("next", "quick"), code("join", "slow", "next")), time.Now()
		r.acts["slow"], r.acts["quick"] = takes(time.Hour), takes(time.Second)
		assert.JSONEq(t, `{"slow": "in", "next": "in"}`, string(r.run(t.Context()).Output))
		assert.Equal(t, time.Second, r.step("next").StartedAt.Sub(started))
		assert.Equal(t, time.Hour, r.step("join").StartedAt.Sub(started))
	})
}

func TestOnlyTheTriggerThatFiredIsLive(t *testing.T) {
	for fired, ran := range map[string][]string{"": {"free", "hand"}, "clock": {"clock", "free", "nightly"}} {
		r := newRig(node("clock", "schedule"), node("hand", "trigger"), code("nightly", "clock"), code("free"), node("memo", "note"))
		r.Trigger = fired
		r.run(t.Context())
		assert.Equal(t, ran, r.ran())
		assert.NotContains(t, r.statuses(), "memo")
	}
}

func TestAFailureNamesTheInnermostStepAndWhatItBlocks(t *testing.T) {
	r := newRig(loop("outer", 1, 1, loop("inner", 2, 1, code("bad"))), code("next", "outer"), code("last", "next"))
	r.acts["bad"] = fails
	assert.Equal(t, "outer[0]/inner[0]/bad", r.run(t.Context()).Culprit)
	assert.Equal(t, "It depends on “Outer”, which failed.", r.step("last").Why)
}

func TestAFaultyKindFailsItsStepOnly(t *testing.T) {
	r := newRig(code("panics"), code("idles"), code("huge"), code("fine"))
	r.acts["panics"] = func(context.Context, *engine.Step) engine.Outcome { panic("oops") }
	r.acts["idles"] = func(context.Context, *engine.Step) engine.Outcome { return engine.Outcome{} }
	r.acts["huge"] = func(context.Context, *engine.Step) engine.Outcome {
		return engine.Outcome{Output: make(value, workflow.MaxValueBytes+1)}
	}
	r.run(t.Context())
	assert.Equal(t, statuses{"panics": workflow.Failed, "idles": workflow.Failed, "huge": workflow.Failed, "fine": workflow.Succeeded}, r.statuses())
}

func TestAStepSeesItsAncestorsAndThoseOfItsLoops(t *testing.T) {
	r := newRig(code("top"), code("stranger"), with(loop("l", 1, 1, code("first"), code("sibling"), code("look", "first")),
		func(n *workflow.Node) { n.DependsOn = []string{"top"} }))
	r.acts["top"] = gives("7")
	r.acts["look"] = func(_ context.Context, step *engine.Step) engine.Outcome {
		assert.Equal(t, []string{"first", "top"}, step.Scope.Ancestors())
		for _, id := range []string{"stranger", "sibling", "l"} {
			_, err := step.Scope.Ancestor(id)
			assert.ErrorContains(t, err, id)
		}
		top, err := step.Scope.Ancestor("top")
		return engine.Outcome{Output: top.Output, Err: err}
	}
	r.run(t.Context())
	assert.Equal(t, "7", string(r.step("l[0]/look").Output))
}

func TestAnAnswerIsActedOnWhileOtherStepsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, replies := newRig(code("slow"), node("ok", "approval"), code("send", "ok")), make(chan engine.Reply)
		r.acts["slow"], r.Replies = takes(time.Hour), replies
		r.seen = func(changes engine.Changes) {
			for _, asked := range changes.Asked {
				go func() {
					replies <- engine.Reply{ID: asked.ID, Answer: workflow.Answer{Action: workflow.Approve}}
					replies <- engine.Reply{ID: asked.ID, Answer: workflow.Answer{Action: workflow.Reject}}
					close(replies)
				}()
			}
		}
		assert.Equal(t, workflow.Succeeded, r.run(t.Context()).Status)
		assert.True(t, r.step("send").EndedAt.Before(r.step("slow").EndedAt))
		assert.Equal(t, workflow.Approved, r.step("ok").Port)
	})
}

func TestARoundThatWaitsKeepsItsPlace(t *testing.T) {
	r := newRig(loop("l", 3, 2, node("ok", "approval")))
	assert.Equal(t, workflow.Waiting, r.run(t.Context()).Status)
	assert.Equal(t, statuses{"l": workflow.Waiting, "l[0]/ok": workflow.Waiting, "l[1]/ok": workflow.Waiting}, r.statuses())
	first := r.reply("l[0]/ok", workflow.Approve)
	r.run(t.Context(), r.reply("l[1]/ok", workflow.Approve))
	assert.Len(t, r.inbox(), 2)
	assert.Equal(t, "[0,1,2]", string(r.run(t.Context(), first, r.reply("l[2]/ok", workflow.Approve)).Output))
}

func TestAnAnswerOutlivesAnInterruption(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(node("ok", "approval"))
		r.run(t.Context())
		r.acts["ok"] = hangs
		require.Equal(t, workflow.Interrupted, r.run(stoppedAfter(t, time.Second, nil), r.reply("ok", workflow.Reject)).Status)
		clear(r.acts)
		assert.Equal(t, workflow.Succeeded, r.run(t.Context()).Status)
		assert.Equal(t, workflow.Rejected, r.step("ok").Port)
	})
}

func TestAStepThatWasCutOffGetsWhatItSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(code("post"))
		r.acts["post"] = func(ctx context.Context, step *engine.Step) engine.Outcome {
			if step.Interrupted {
				return engine.Outcome{Output: step.State}
			}
			step.State = value(`"sent"`)
			assert.NoError(t, step.Save(true))
			assert.Equal(t, step.State, r.step("post").State)
			return hangs(ctx, step)
		}
		r.run(stoppedAfter(t, time.Second, nil))
		assert.Equal(t, `"sent"`, string(r.run(t.Context()).Output))
	})
}

func TestAfterACancelNothingStartsAndALateResultChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(loop("l", 5, 1, code("late"), code("then", "late")), code("after", "l"), node("ok", "approval"))
		r.acts["late"] = finishesLate
		assert.Equal(t, workflow.Cancelled, r.run(stoppedAfter(t, time.Second, engine.ErrCancelled)).Status)
		assert.Equal(t, statuses{"l": workflow.Cancelled, "l[0]/late": workflow.Cancelled, "ok": workflow.Cancelled}, r.statuses())
		late := r.step("l[0]/late")
		assert.Equal(t, []string{"", "", "printed"}, []string{string(late.Output), string(late.State), late.Log})
		assert.Empty(t, r.inbox())
	})
}

func TestAWaitingRunCanBeCancelled(t *testing.T) {
	r := newRig(loop("l", 2, 1, node("ok", "approval")))
	r.run(t.Context())
	ctx, stop := context.WithCancelCause(t.Context())
	stop(engine.ErrCancelled)
	assert.Equal(t, workflow.Cancelled, r.run(ctx, r.reply("l[0]/ok", workflow.Approve)).Status)
	assert.Equal(t, statuses{"l": workflow.Cancelled, "l[0]/ok": workflow.Cancelled}, r.statuses())
	assert.Empty(t, r.inbox())
}

func TestWorkThatFinishesAsTheRunIsInterruptedIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(code("late"), code("then", "late"))
		r.acts["late"] = finishesLate
		assert.Equal(t, workflow.Interrupted, r.run(stoppedAfter(t, time.Second, nil)).Status)
		assert.Equal(t, statuses{"late": workflow.Succeeded}, r.statuses())
	})
}

func TestATimeoutFailsItsStepOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tolerant := with(within("1s", code("tolerant")), func(n *workflow.Node) { n.OnError = "continue" })
		r := newRig(within("1s", code("late")), code("blocked", "late"), tolerant, code("fine", "tolerant"),
			workflow.Node{ID: "byRole", Kind: "code", Keys: &keys{Role: "r"}}, workflow.Node{ID: "patient", Kind: "code", Keys: &keys{Role: "r"}, Timeout: "2m"})
		r.Snapshot.Document.Roles = []workflow.Role{{Name: "r", Timeout: "5s"}}
		r.acts = map[string]behaviour{"late": finishesLate, "tolerant": hangs, "byRole": takes(time.Minute), "patient": takes(time.Minute)}
		assert.Equal(t, workflow.TimeoutFailure, r.run(t.Context()).Failure.Kind)
		assert.Equal(t, statuses{"late": workflow.Failed, "blocked": workflow.Blocked, "tolerant": workflow.Failed,
			"fine": workflow.Succeeded, "byRole": workflow.Failed, "patient": workflow.Succeeded}, r.statuses())
	})
}

func TestALoopsTimeoutEndsAllWithinIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(within("1m", loop("l", 3, 1, code("stuck"), code("then", "stuck"), node("ok", "approval"))))
		r.acts["stuck"] = hangs
		assert.Equal(t, "l did not finish within its timeout of 1m0s.", r.run(t.Context()).Failure.Message)
		assert.Equal(t, statuses{"l": workflow.Failed, "l[0]/stuck": workflow.Failed, "l[0]/then": workflow.Blocked, "l[0]/ok": workflow.Failed}, r.statuses())
		assert.Empty(t, r.inbox())
	})
}

func TestTimeCountsWorkAcrossWaitsButNotTheWaits(t *testing.T) {
	for kind, limit := range map[workflow.FailureKind]func(*rig){
		workflow.TimeoutFailure: func(r *rig) { r.Snapshot.Document.Nodes[0].Timeout = "150s" },
		workflow.BudgetFailure:  func(r *rig) { r.Limits.Time = "150s" },
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(loop("l", 3, 1, code("work"), node("ok", "approval", "work")))
			limit(r)
			r.acts["work"] = takes(time.Minute)
			r.run(t.Context())
			time.Sleep(24 * time.Hour)
			require.Equal(t, workflow.Waiting, r.run(t.Context(), r.reply("l[0]/ok", workflow.Approve)).Status)
			result := r.run(t.Context(), r.reply("l[1]/ok", workflow.Approve))
			assert.Equal(t, kind, result.Failure.Kind)
			assert.Equal(t, 150*time.Second, result.Worked)
		})
	}
}

func TestARunWithNoTimeLeftStartsNothing(t *testing.T) {
	r := newRig(code("a"))
	r.Limits.Time, r.Worked = "1m", time.Minute
	assert.Equal(t, workflow.BudgetFailure, r.run(t.Context()).Failure.Kind)
	assert.Empty(t, r.ran())
}

func TestWaitingOffTheClockUsesNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(within("1m", code("a")))
		r.acts["a"] = func(ctx context.Context, step *engine.Step) engine.Outcome {
			step.OffTheClock(func() { step.OffTheClock(func() { time.Sleep(time.Hour) }) })
			return takes(59*time.Second)(ctx, step)
		}
		assert.Equal(t, workflow.Succeeded, r.run(t.Context()).Status)
	})
}

func TestASpentBudgetIsNeverTolerated(t *testing.T) {
	r := newRig(with(code("a"), func(n *workflow.Node) { n.OnError = "continue" }), code("b", "a"))
	r.acts["a"] = func(context.Context, *engine.Step) engine.Outcome {
		return engine.Outcome{Err: workflow.Fail(workflow.BudgetFailure, "spent")}
	}
	assert.Equal(t, workflow.Failed, r.run(t.Context()).Status)
	assert.Equal(t, workflow.Blocked, r.step("b").Status)
}

func TestReworkIsSharedWithCalledWorkflowsButNotWithRounds(t *testing.T) {
	call := workflow.Node{ID: "call", Kind: "workflow", Keys: &keys{Workflow: "other"}}
	r := newRig(call, node("ok", "approval", "call"), code("second", "ok"), loop("l", 2, 1, code("inRound")))
	r.Snapshot.Called = []*workflow.Document{{Name: "other", Nodes: []workflow.Node{code("first")}}}
	r.otherwise = func(_ context.Context, step *engine.Step) engine.Outcome {
		return engine.Outcome{Output: workflow.ValueOf([]bool{step.TakeRework(), step.TakeRework()})}
	}
	r.run(t.Context())
	assert.JSONEq(t, `{"second": [true, false], "l": [[true, true], [true, true]]}`, string(r.run(t.Context(), r.reply("ok", workflow.Approve)).Output))
}
