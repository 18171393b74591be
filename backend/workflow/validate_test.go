package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/nodes"
	. "troupe/backend/workflow"
)

const neighbours = `
  - {id: start, kind: trigger}
  - {id: memo, kind: note}
  - {id: big, kind: if, condition: x}
  - {id: ok, kind: approval}
  - {id: pick, kind: switch, select: x, cases: [v1.2, two words]}
  - {id: each, kind: loop, count: 1, body: [{id: inner, kind: output}]}
`

func TestSoundNodesPass(t *testing.T) {
	assert.Empty(t, problemsIn(header+neighbours+`
  - {id: 结果, kind: output, dependsOn: [big.true, ok, pick.v1.2, pick.two words, pick.default], file: "{{ a / b }}.md"}
  - {id: eager, kind: agent, prompt: p, maxRetries: 9}
  - {id: keep, kind: remember, key: k}
  - {id: get, kind: http, url: "{{ secrets.URL }}", method: post}
  - {id: tick, kind: schedule, cron: "@daily", zone: Asia/Kolkata}`))
}

func TestAFaultyNodeIsNamedWithItsField(t *testing.T) {
	for _, c := range [][3]string{
		{"kind: agnet", "kind", "did you mean agent?"},
		{"kind: commit, message: Done", "kind", "isolation: worktree"},
		{"kind: agent", "prompt", "required"},
		{"kind: output, value: " + strings.Repeat("[", 65) + strings.Repeat("]", 65), "value", "64 deep"},
		{"kind: agent, prompt: p, maxRework: -1", "maxRework", "negative"},
		{"kind: agent, prompt: p, protect: ['[']", "protect", "globs"},
		{"kind: agent, prompt: p, start: gate", "start", "needs checks"},
		{"kind: output, dependsOn: [strat]", "dependsOn", "did you mean start?"},
		{"kind: output, dependsOn: 'start, ok'", "dependsOn", "[start, ok]"},
		{"kind: output, dependsOn: [start, start]", "dependsOn", "twice"},
		{"kind: output, dependsOn: [memo]", "dependsOn", "a note"},
		{"kind: output, dependsOn: [big]", "dependsOn", "big.true"},
		{"kind: output, dependsOn: [big.yes]", "dependsOn", "true and false"},
		{"kind: output, dependsOn: [start.x]", "dependsOn", "no ports"},
		{"kind: output, dependsOn: [inner]", "dependsOn", "body of each"},
		{"kind: output, dependsOn: [a]", "dependsOn", "a depends on a"},
		{"kind: output, file: ../x", "file", "plain name"},
		{"kind: output, file: 'out/{{ index }}'", "file", "plain name"},
		{"kind: output, file: nul.txt", "file", "Windows"},
		{"kind: trigger, dependsOn: [start]", "dependsOn", "starts the run"},
		{"kind: approval, onError: continue", "onError", "not allowed"},
		{"kind: switch, select: x", "cases", "needs cases"},
		{"kind: switch, select: x, cases: [a, a]", "cases", "twice"},
		{"kind: switch, select: x, cases: [default]", "cases", "leave it out"},
		{"kind: loop, body: [{id: b, kind: output}]", "items", "or count"},
		{"kind: loop, items: x, count: 1, body: [{id: b, kind: output}]", "count", "not both"},
		{"kind: loop, count: 100001, body: [{id: b, kind: output}]", "count", "limit"},
		{"kind: while, condition: x, body: [{id: b, kind: note}]", "body", "empty"},
		{"kind: http, url: example.com", "url", "https://"},
		{"kind: http, url: 'http://x', method: FETCH", "method", "GET"},
		{"kind: code, code: x, env: [A=1]", "env", "mapping"},
		{"kind: schedule", "cron", "or at"},
		{"kind: schedule, cron: '0 25 * * *'", "cron", "hour field"},
		{"kind: schedule, at: tomorrow", "at", "offset"},
		{"kind: schedule, cron: '@daily', zone: Mars", "zone", "Europe/Paris"},
	} {
		problems := problemsIn(header + neighbours + "  - {id: a, " + c[0] + "}")
		if assert.Len(t, problems, 1, c[0]) {
			assert.Equal(t, Problem{Node: "a", Field: c[1], Line: 11, Message: problems[0].Message}, problems[0])
			assert.Contains(t, problems[0].Message, c[2])
		}
	}
}

func TestADraftFromTheCanvasIsCheckedLikeAFile(t *testing.T) {
	var fields []string
	for _, problem := range Validate(&Document{
		Limits: &Limits{Tokens: new(-1)},
		Inputs: []Input{{Name: "n", Default: Value("3")}, {Name: "n", Type: "list"}},
		Roles:  []Role{{Name: "r", Tools: "all", Color: "red", ExtraTools: []string{"fetch"}}},
		Nodes: []Node{
			{ID: "a-b", Kind: "output", Timeout: "soon"},
			{ID: "c", Kind: "agent", Keys: nodes.Agent{Job: nodes.Job{Prompt: "p", ChecksFrom: "make", Protect: []string{"x"}, ProtectFrom: "{{ x }}"}}},
		},
	}) {
		fields = append(fields, problem.Field)
	}
	assert.ElementsMatch(t, []string{
		"troupe", "name", "limits.tokens", "inputs.n.default", "inputs.n", "inputs.n.type",
		"roles.r.tools", "roles.r.color", "roles.r.extraTools", "id", "timeout", "checks", "protect",
	}, fields)
}

func TestEachCycleIsNamedOnce(t *testing.T) {
	problems := problemsIn(header + `
  - {id: tail, kind: output, dependsOn: [ping]}
  - {id: ping, kind: output, dependsOn: [pong]}
  - {id: pong, kind: output, dependsOn: [ping]}
  - {id: self, kind: output, dependsOn: [self, pong]}`)
	require.Len(t, problems, 2)
	assert.Contains(t, problems[0].Message, "a cycle: ping depends on pong depends on ping;")
	assert.Contains(t, problems[1].Message, "a cycle: self depends on self;")
}

func TestLoopsNestUpToTheLimit(t *testing.T) {
	nested := func(levels int) string {
		body := "[{id: leaf, kind: output}]"
		for i := range levels {
			body = fmt.Sprintf("[{id: l%d, kind: loop, count: 1, body: %s}]", i, body)
		}
		return header + "  " + body
	}
	assert.Empty(t, problemsIn(nested(MaxDepth)))
	assert.Contains(t, fmt.Sprint(problemsIn(nested(MaxDepth+1))), "16 levels")
}

func TestAHopelessFileGetsABoundedAnswer(t *testing.T) {
	assert.Len(t, problemsIn(header+strings.Repeat("- {id: a, kind: output}\n", 5000)), MaxProblems+1)
}
