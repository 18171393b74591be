package service

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// randomGraph has code whose output depends on its input, on a node further back, and on which way each branch went.
func randomGraph(random *rand.Rand, size int) string {
	lines, exits := []string{"nodes:"}, []string{}
	for i := range size {
		var needs []string
		for _, pick := range random.Perm(len(exits))[:min(len(exits), random.IntN(3))] {
			needs = append(needs, exits[pick])
		}
		line := fmt.Sprintf("- {id: n%d, dependsOn: [%s], ", i, strings.Join(needs, ", "))
		if random.IntN(4) == 0 {
			lines = append(lines, line+`kind: if, condition: "JSON.stringify(input).length % 2 == 0"}`)
			exits = append(exits, fmt.Sprintf("n%d.true", i), fmt.Sprintf("n%d.false", i))
			continue
		}
		reads := []string{"input", "input", "Object.keys(nodes).map(id => nodes[id])"}[random.IntN(3)]
		lines = append(lines, line+fmt.Sprintf(`kind: code, code: "return JSON.stringify(%s).length %% 97 + 'x'"}`, reads))
		exits = append(exits, fmt.Sprint("n", i))
	}
	return strings.Join(lines, "\n")
}

func TestATrialDoesWhatItsPlanSaysAndGivesWhatAWholeRunWould(t *testing.T) {
	const size = 9
	d := newDesk(t)
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		graph := randomGraph(random, size)
		id := d.add(fmt.Sprint("Tried ", seed), graph)
		twin := d.add(fmt.Sprint("Whole ", seed), graph)
		for range 8 {
			edited, target := fmt.Sprint("n", random.IntN(size)), fmt.Sprint("n", random.IntN(size))
			disable := random.IntN(5) == 0
			for _, each := range []string{id, twin} {
				d.change(each, edited, func(node *workflow.Node) {
					if node.Kind == "if" {
						workflow.EditKeys(node, func(keys *nodes.If) { keys.Condition = "!(" + keys.Condition + ")" })
					} else {
						workflow.EditKeys(node, func(keys *nodes.Code) { keys.Code += " + 'y'" })
						node.Disabled = disable
					}
				})
			}
			whole, request := d.run(twin), TrialRequest{Workflow: id, Node: target, Mode: []string{"to", "from"}[random.IntN(2)]}
			plan, story := must(d.Trials.Plan(request)), fmt.Sprintf("seed %d, %+v\n%s", seed, request, graph)
			if len(plan.Preflight.Problems) > 0 {
				require.Equal(t, workflow.Skipped, stepOf(whole, target).Status, story)
				continue
			}
			tried := d.try(id, request.Mode, target)
			for _, planned := range plan.Steps {
				step := stepOf(tried, planned.Node)
				require.Equal(t, stepOf(whole, planned.Node).Status, step.Status, story)
				require.Equal(t, stepOf(whole, planned.Node).Output, step.Output, story)
				if planned.Fate != "maybe" {
					require.Equal(t, planned.Fate == "keep", step.Reused, story)
					require.Equal(t, planned.Fate == "skip", step.Status == workflow.Skipped, story)
				}
			}
			if stepOf(tried, target).Status == workflow.Succeeded {
				require.NotContains(t, d.stale(id), target+":", story)
			}
		}
	}
}

func BenchmarkOutputsOf1000Nodes(b *testing.B) {
	d, lines := newDesk(b), []string{"nodes:", "- {id: n0, kind: output}"}
	for i := 1; i < 1000; i++ {
		lines = append(lines, fmt.Sprintf("- {id: n%d, kind: output, dependsOn: [n%d]}", i, i-1))
	}
	id := d.add("Long", strings.Join(lines, "\n"))
	d.run(id)
	for b.Loop() {
		require.Len(b, must(d.Trials.Outputs(id)).Nodes, 1000)
	}
}
