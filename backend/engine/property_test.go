package engine_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// TestMain seeds the property tests. -rapid.seed and -rapid.checks search further.
func TestMain(m *testing.M) {
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "200"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// trial is a random workflow, set up to run, and what the model expects of it.
type trial struct {
	*rig
	t      *rapid.T
	model  model
	result value
	ids    int
	inputs sync.Map
}

func newTrial(t *rapid.T) *trial {
	tr := &trial{t: t, model: model{dice: dice(rapid.Uint64().Draw(t, "dice")), called: map[string][]workflow.Node{}, steps: map[string]expected{}}}
	nodes := tr.draw(0)
	tr.result = tr.model.graph(nodes, "", value(`"in"`), false)
	require.Empty(t, tr.model.clashes)

	tr.rig = newRig(nodes...)
	for name, called := range tr.model.called {
		tr.Snapshot.Called = append(tr.Snapshot.Called, &workflow.Document{Name: name, Nodes: called})
	}
	tr.otherwise = func(ctx context.Context, step *engine.Step) engine.Outcome {
		tr.inputs.Store(step.Path, string(step.Input))
		if tr.model.dice.fails(step.Node, step.Path) {
			return fails(ctx, step)
		}
		return engine.Outcome{Output: tr.model.dice.output(step.Node, step.Path, step.Input), Port: tr.model.dice.port(step.Node, step.Path)}
	}
	return tr
}

func (tr *trial) draw(depth int) (nodes []workflow.Node) {
	t := tr.t
	kinds := []string{"code", "if", "approval", "code", "switch", "if", "code", "output"}
	if depth < 2 {
		kinds = append(kinds, "loop", "while", "workflow", "loop")
	}
	var offered []string
	for range 10 - 2*depth - rapid.IntRange(0, 9-2*depth).Draw(t, "fewer") {
		tr.ids++
		n := node(fmt.Sprint("n", tr.ids), rapid.SampledFrom(kinds).Draw(t, "kind"))
		for range min(len(offered), rapid.SampledFrom([]int{1, 2, 1, 0, 2, 3}).Draw(t, "needs")) {
			if name := offered[len(offered)-1-rapid.IntRange(0, len(offered)-1).Draw(t, "on")]; !slices.Contains(n.DependsOn, name) {
				n.DependsOn = append(n.DependsOn, name)
			}
		}
		if rapid.IntRange(0, 7).Draw(t, "flaky") == 7 {
			keysOf(&n).Code = map[bool]string{true: "flaky"}[n.Kind != "approval"]
		}
		if portsOf(&n) == nil {
			n.OnError, keysOf(&n).Writes = rapid.SampledFrom([]string{"", "continue"}).Draw(t, "onError"), n.Kind == "code" && rapid.Bool().Draw(t, "writes")
			offered = append(offered, n.ID)
		}
		for _, port := range portsOf(&n) {
			offered = append(offered, map[bool]string{true: n.ID, false: n.ID + "." + port}[port == "approved"])
		}
		switch n.Kind {
		case "switch":
			keysOf(&n).Cases = []string{"x", "y"}
		case "loop":
			keysOf(&n).Count, keysOf(&n).Concurrency, n.Body = new(3-rapid.IntRange(0, 3).Draw(t, "count")), rapid.IntRange(1, 3).Draw(t, "concurrency"), tr.draw(depth+1)
		case "while":
			keysOf(&n).MaxRounds, n.Body = 2-rapid.IntRange(0, 2).Draw(t, "rounds"), tr.draw(depth+1)
		case "workflow":
			keysOf(&n).Workflow = n.ID
			tr.model.called[n.ID] = tr.draw(depth + 1)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// finish carries the run on, answering one question at a time, until it ends or the context does.
func (tr *trial) finish(ctx context.Context) engine.Result {
	result := tr.run(ctx)
	for result.Status == workflow.Waiting {
		open := tr.inbox()
		require.NotEmpty(tr.t, open, "the run waits for nobody")
		path := open[tr.model.dice.roll(fmt.Sprint(len(open)))%uint64(len(open))].Path
		action := workflow.Approve
		if tr.model.dice.port(&workflow.Node{Kind: "approval"}, path) == "rejected" {
			action = workflow.Reject
		}
		result = tr.run(ctx, tr.reply(path, action))
	}
	return result
}

func (tr *trial) matchesModel(result engine.Result) {
	t, steps := tr.t, tr.history().Steps
	require.Equal(t, map[bool]workflow.Status{true: workflow.Failed, false: workflow.Succeeded}[tr.result == nil], result.Status)
	require.Equal(t, string(tr.result), string(result.Output))
	require.Empty(t, tr.inbox())
	for path := range steps {
		require.Contains(t, tr.model.steps, path)
	}
	for path, want := range tr.model.steps {
		got, recorded := steps[path]
		if want.optional && !recorded {
			continue
		}
		require.Equal(t, want.status, got.Status, path)
		require.Equal(t, want.port, got.Port, path)
		require.NotEmpty(t, got.Why, path)
		if want.status == workflow.Succeeded {
			require.Equal(t, string(want.output), string(got.Output), path)
		}
		if input, given := tr.inputs.Load(path); given {
			require.Equal(t, string(want.input), input, path)
		}
	}
}

func TestRandomGraphsDoWhatTheModelSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		tr.matchesModel(tr.finish(t.Context()))
		steps := tr.history().Steps
		for path, calls := range tr.worked {
			require.Equal(t, map[bool]int{true: 2, false: 1}[steps[path].Kind == "approval"], calls, path)
		}
	})
}

func TestACrashAfterAnyWriteChangesNoResultAndRepeatsNoSettledStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		tr.finish(t.Context())
		tr.writes = tr.writes[:len(tr.writes)*rapid.IntRange(0, 100).Draw(t, "percent")/100]
		before := tr.statuses()
		clear(tr.worked)
		tr.matchesModel(tr.finish(t.Context()))
		for path := range tr.worked {
			require.False(t, before[path].Settled(), path)
		}
	})
}

// stopAfter ends a context at one of the run's writes.
func (tr *trial) stopAfter(writes int, cause error) context.Context {
	ctx, stop := context.WithCancelCause(tr.t.Context())
	var count atomic.Int64
	tr.seen = func(engine.Changes) {
		if count.Add(1) == int64(writes) {
			stop(cause)
		}
	}
	return ctx
}

func TestInterruptionsChangeNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		for range 4 {
			tr.finish(tr.stopAfter(rapid.IntRange(1, 25).Draw(t, "writes"), nil))
			for path, status := range tr.statuses() {
				require.NotEqual(t, workflow.Running, status, path)
			}
		}
		tr.matchesModel(tr.finish(t.Context()))
	})
}

func TestACancelAtAnyMomentSettlesEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		writes := rapid.IntRange(1, 30).Draw(t, "writes")
		ctx := tr.stopAfter(writes, engine.ErrCancelled)
		result := tr.finish(ctx)
		if ctx.Err() == nil {
			tr.matchesModel(result)
			return
		}
		require.Equal(t, workflow.Cancelled, result.Status)
		require.Empty(t, tr.inbox())
		before := (&journal{writes: tr.writes[:writes]}).history().Steps
		for path, status := range tr.statuses() {
			if was, begun := before[path]; begun && !was.Status.Settled() {
				require.Equal(t, workflow.Cancelled, status, path)
			} else {
				require.Equal(t, was.Status, status, path)
			}
		}
	})
}

func TestAResumeFromAnyMomentReusesAllThatSucceeded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		done := map[string]bool{}
		for range 3 {
			tr.finish(tr.stopAfter(rapid.IntRange(1, 40).Draw(t, "writes"), nil))
			for path, status := range tr.statuses() {
				done[path] = done[path] || status == workflow.Succeeded
			}
			tr.rig = tr.resume()
		}
		tr.matchesModel(tr.finish(t.Context()))
		// A failed step runs again and, if it can write, so does what follows it.
		for _, step := range tr.model.steps {
			if step.status == workflow.Failed {
				return
			}
		}
		for path := range tr.worked {
			require.False(t, done[path], path)
		}
	})
}
