package importer_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/workflow"
)

// flowOf writes a dsh-node-flow file. A wire is "from>to" or "from.handle>to", and a node is "ID KIND" with its data's other members after it.
func flowOf(wires string, nodes ...string) string {
	var entries, edges []string
	for i, node := range nodes {
		parts := append(strings.SplitN(node, " ", 3), `"lastRun": {"output": "stale"}`)
		entries = append(entries, fmt.Sprintf(`{"id": %q, "position": {"x": %d, "y": 80}, "data": {"kind": %q, %s}}`, parts[0], 200*i, parts[1], strings.Join(parts[2:], ", ")))
	}
	for wire := range strings.FieldsSeq(wires) {
		from, target, _ := strings.Cut(wire, ">")
		source, name, named := strings.Cut(from, ".")
		handle := workflow.Null
		if named {
			handle = workflow.ValueOf(name)
		}
		edges = append(edges, fmt.Sprintf(`{"source": %q, "sourceHandle": %s, "target": %q}`, source, handle, target))
	}
	return `{"version": 1, "name": "Flow", "nodes": [` + strings.Join(entries, ",\n") + `], "edges": [` + strings.Join(edges, ",\n") + `]}`
}

func member(key, text string) string {
	encoded, _ := json.Marshal(text)
	return fmt.Sprintf("%q: %s", key, encoded)
}

var nestedFlow = flowOf("go>rows rows.iterate>cells cells.iterate>odd odd.true>mark mark>cells odd.false>cells cells.done>rows rows.done>show",
	`go trigger "text": "[\"é\", {\"n\": 1}]"`,
	`rows loop "itemsExpr": "JSON.parse(result)", "collect": true`,
	`cells loop "mode": "count", "count": "2", "collect": true`,
	`odd if "condition": "result === '1'"`,
	`mark output "template": "<{{result}}>"`,
	`show output "template": "All: {{ result }}"`)

func TestEachDifferenceIsAWarningThatNamesTheNode(t *testing.T) {
	for warning, flow := range map[string]string{
		`j_1 (was j-1, "Both"): it has several inputs`: flowOf("t>a t>b a>j-1 b>j-1", "t trigger", "a output", "b output", `j-1 output "label": "Both"`),
		"u: every trigger fired":                       flowOf("t>a u>b", "t trigger", "u trigger", "a output", "b output"),
		"w: maxIters":                                  flowOf("t>w", "t trigger", `w while "condition": "true"`),
		"l: maxIters is kept: it runs 2 of its 5":      flowOf("t>l", "t trigger", `l loop "mode": "count", "count": 5, "maxIters": "2"`),
		"s: its cron":                                  flowOf("", `s schedule "cron": "0 9 1 * 1"`),
		"s: it is now a trigger to fire by hand":       flowOf("", `s schedule "cron": "soon"`),
		"s: it now follows this machine's clock":       flowOf("", `s schedule "cron": "0 9 * * *", "timezone": "Mars"`),
		"l: Troupe has no listen nodes":                flowOf("l>a", `l listen "code": "watch()"`, "a output"),
		"a: no trigger leads to it":                    flowOf("", "t trigger", "a output"),
		"a: without a trigger":                         flowOf("", "a output"),
		"a: Troupe does not know the kind":             flowOf("t>a", "t trigger", "a email"),
		"b: its wire back to a":                        flowOf("t>a a>b b>a", "t trigger", "a output", "b output"),
		"c: its condition":                             flowOf("t>c", "t trigger", `c if "condition": "result >"`),
		"c: only the first wire":                       flowOf("t>c c>a c.true>b", "t trigger", `c if "condition": "1"`, "a output", "b output"),
		"b: it is one of several ends":                 flowOf("t>a t>b", "t trigger", "a output", "b output"),
		"a: it is reached from both":                   flowOf("t>l l.iterate>a l.done>a", "t trigger", `l loop "mode": "count"`, "a output"),
		"a: its model":                                 flowOf("t>a", "t trigger", `a agent "model": "gpt"`),
		"c: the file does not say which language":      flowOf("t>c", "t trigger", `c code "code": "print(1)"`),
	} {
		assert.Contains(t, strings.Join(files{"x": flow}.mustRead(t, "x").Warnings, "\n"), "node "+warning)
	}
}

func TestAPlainFlowKeepsItsShapeAndHasNoWarning(t *testing.T) {
	imported := files{"x": flowOf("a-b>a_b a_b>1 a_b.false>1",
		`a-b schedule "cron": "0 9 * * 1", "timezone": "Asia/Tokyo", "label": "Mondays"`, `a_b if "condition": "result"`, "1 output", `memo note "notes": "Read me"`,
	)}.mustRead(t, "x")
	assert.Empty(t, imported.Warnings)
	at := func(x float64) *workflow.Position { return &workflow.Position{X: x, Y: 100} }
	assert.Equal(t, []workflow.Node{
		{ID: "a_b", Kind: "schedule", Title: "Mondays", Keys: nodes.Schedule{Text: `{{ "" }}`, Rule: schedule.Rule{Cron: "0 9 * * 1", Zone: "Asia/Tokyo"}}, Position: at(0)},
		{ID: "a_b_2", Kind: "if", DependsOn: []string{"a_b"}, Keys: nodes.If{Condition: "input"}, Position: at(350)},
		{ID: "n1", Kind: "output", DependsOn: []string{"a_b_2.true", "a_b_2.false"}, Keys: nodes.Output{Value: workflow.ValueOf("{{ input }}")}, Position: at(700)},
		{ID: "memo", Kind: "note", Keys: nodes.Note{Text: "Read me"}, Position: at(1050)},
	}, imported.Workflows[0].Nodes)
}

func TestWhatDoesNotRunIsKeptInANoteWithoutItsLastRun(t *testing.T) {
	graph := files{"x": flowOf("", "t trigger", `draft agent "prompt": "An idea"`)}.mustRead(t, "x").Workflows[0].Nodes
	assert.Equal(t, "kind: agent\nprompt: An idea", workflow.KeysOf[nodes.Note](&graph[1]).Text)
}

func TestCodeGetsItsTimeoutAndOnlyTheNetworkThatItUsed(t *testing.T) {
	graph := files{"x": flowOf("t>a a>b b>c", "t trigger",
		`a code "code": "return 1", "timeout": "90"`, `b code "code": "await dsh.fetch({})", "timeout": "0"`, `c code "code": "print('return')"`,
	)}.mustRead(t, "x").Workflows[0].Nodes[1:]
	var got []string
	for _, node := range graph {
		got = append(got, fmt.Sprintf("%s/%s/%v", workflow.KeysOf[nodes.Code](&node).Language, node.Timeout, workflow.KeysOf[nodes.Code](&node).Network))
	}
	assert.Equal(t, []string{"/1m30s/false", "//true", "python//true"}, got)
}

// chainOf links loops, or any other kind, through each of the handles.
func chainOf(count int, data string, handles ...string) string {
	nodes, wires := []string{"t trigger"}, []string{"t>n0"}
	for i := range count {
		nodes = append(nodes, fmt.Sprintf("n%d %s", i, data))
		for _, handle := range handles {
			wires = append(wires, fmt.Sprintf("n%d.%s>n%d", i, handle, i+1))
		}
	}
	return flowOf(strings.Join(wires, " "), nodes...)
}

func TestAFlowPastALimitIsRefused(t *testing.T) {
	const loop = `loop "mode": "count"`
	for flow, reason := range map[string]string{
		chainOf(workflow.MaxNodes, "output", "out"):   "10000 nodes",
		chainOf(workflow.MaxDepth+1, loop, "iterate"): "16 levels",
		chainOf(15, loop, "iterate", "done"):          "10000 nodes",
	} {
		_, err := files{"x": flow}.read("x")
		assert.ErrorContains(t, err, reason)
	}
}

func BenchmarkNodeFlow(b *testing.B) {
	for _, count := range []int{1000, 9990} {
		flow := files{"x": chainOf(count, `if "condition": "result.length > 1"`, "true", "false")}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				require.Len(b, flow.mustRead(b, "x").Workflows, 1)
			}
		})
	}
}
