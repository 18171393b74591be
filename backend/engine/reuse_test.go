package engine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func TestAResumeRunsAgainOnlyWhatMayHaveChanged(t *testing.T) {
	type edit func(next *rig, nodes map[string]*workflow.Node)
	rounds := []string{"l[0]/inner", "l[0]/outer", "l[1]/inner", "l[1]/outer"}
	for name, scenario := range map[string]struct {
		edit edit
		ran  []string
	}{
		"nothing": {func(*rig, map[string]*workflow.Node) {}, nil},
		"a title and a position": {func(_ *rig, n map[string]*workflow.Node) {
			n["first"].Title, n["inner"].Position = "New", &workflow.Position{X: 5}
		}, nil},
		"a definition, to the same output": {func(_ *rig, n map[string]*workflow.Node) { keysOf(n["first"]).Code = "new" }, []string{"first"}},
		"a role": {func(next *rig, _ map[string]*workflow.Node) {
			next.Snapshot.Document.Roles = []workflow.Role{{Name: "r", Persona: "New"}}
		}, []string{"first"}},
		"a distant ancestor's output": {func(next *rig, n map[string]*workflow.Node) {
			keysOf(n["first"]).Code, next.acts["first"], next.acts["writer"] = "new", gives("2"), gives(`"in"`)
		}, append(append([]string{"first"}, rounds...), "last", "writer")},
		"an ancestor that can write": {func(_ *rig, n map[string]*workflow.Node) { keysOf(n["writer"]).Code = "new" }, append(rounds, "last", "writer")},
		"a node in a body":           {func(_ *rig, n map[string]*workflow.Node) { keysOf(n["outer"]).Code = "new" }, []string{"l[0]/outer", "l[1]/outer"}},
		"a writer in a body":         {func(_ *rig, n map[string]*workflow.Node) { keysOf(n["inner"]).Code = "new" }, append(rounds, "last")},
		"one more round":             {func(_ *rig, n map[string]*workflow.Node) { keysOf(n["l"]).Count = new(3) }, []string{"l[2]/inner", "l[2]/outer", "last"}},
		"from a loop":                {func(next *rig, _ map[string]*workflow.Node) { next.From = "l" }, append(rounds, "last")},
		"from a step of a round":     {func(next *rig, _ map[string]*workflow.Node) { next.From = "l[1]/outer" }, []string{"l[1]/outer", "last"}},
	} {
		t.Run(name, func(t *testing.T) {
			draw := func() []workflow.Node {
				writes := func(n *workflow.Node) { keysOf(n).Writes = true }
				return []workflow.Node{{ID: "first", Kind: "code", Keys: &keys{Role: "r"}}, code("aside"), with(code("writer", "first"), writes),
					with(loop("l", 2, 1, with(code("inner"), writes), code("outer", "inner")), func(n *workflow.Node) { n.DependsOn = []string{"writer"} }),
					code("last", "l")}
			}
			r := newRig(draw()...)
			r.run(t.Context())
			next, byID := r.resume(draw()...), map[string]*workflow.Node{}
			for n := range workflow.Walk(next.Snapshot.Document.Nodes) {
				byID[n.ID] = n
			}
			scenario.edit(next, byID)
			assert.Equal(t, workflow.Succeeded, next.run(t.Context()).Status)
			assert.ElementsMatch(t, scenario.ran, next.ran())
			assert.Equal(t, len(scenario.ran) == 0 || name == "a role" || name == "a definition, to the same output", next.step("l").Reused)

			again := next.resume()
			again.Snapshot = next.Snapshot
			again.run(t.Context())
			assert.Empty(t, again.ran())
		})
	}
}

func TestReuseReachesPastARunThatWasCutOffBeforeItCouldReuse(t *testing.T) {
	first := newRig(code("paid"), code("bad", "paid"))
	first.acts["bad"] = fails
	first.run(t.Context())
	second := first.resume()
	second.run(t.Context())
	second.writes = second.writes[:1]
	assert.Equal(t, statuses{"paid": workflow.Running}, second.statuses())

	third := second.resume()
	third.run(t.Context())
	assert.Equal(t, []string{"bad"}, third.ran())
}

func TestAResumedStepGetsItsEarlierStateAndOnlyTheReworkThatIsLeft(t *testing.T) {
	r := newRig(code("a"))
	r.Limits.Rework = new(1)
	r.otherwise = func(ctx context.Context, step *engine.Step) engine.Outcome {
		if step.TakeRework() {
			step.State = value(`"halfway"`)
			return fails(ctx, step)
		}
		return engine.Outcome{Output: step.Earlier.State}
	}
	r.run(t.Context())
	assert.Equal(t, `"halfway"`, string(r.resume().run(t.Context()).Output))
}
