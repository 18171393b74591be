package workflow_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"troupe/backend/nodes"
	"troupe/backend/schedule"
	. "troupe/backend/workflow"
)

const header = "troupe: 1\nname: Test\nnodes:\n"

// problemsIn checks a file as the service does.
func problemsIn(source string) []Problem {
	doc, lines, problems := Parse([]byte(source))
	if doc != nil {
		problems = append(problems, Validate(doc)...)
	}
	return lines.Locate(problems)
}

func mustParse(t testing.TB, source string) *Document {
	t.Helper()
	doc, _, problems := Parse([]byte(source))
	require.Empty(t, problems)
	return doc
}

const fullExample = `troupe: 1
name: Réparer 缺陷 😀
inputs:
  bug:
    description: What goes wrong
  tries:
    type: number
    default: 2
roles:
  coder:
    color: "#336699"
    persona: |
      Be brief.

      Be right.
    tools: full
    timeout: 30m
limits: {rework: 0, costUsd: 1.5}
nodes:
  - id: fix
    kind: agent
    role: coder
    prompt: "Fix this bug: {{ inputs.bug }}"
    protect: ["**/*_test.go"]
    checks:
      - run: go test ./...
        minTests: 1
    review:
      role: critic
      criteria: "{{ [inputs.bug] }}"
    position: {x: -10, y: 20.5}
  - id: each
    kind: loop
    dependsOn: [fix]
    count: 0
    body:
      - id: post
        kind: http
        url: https://example.com/
        body:
          z: "1"
          a: [1.10, null, true]
`

func TestAFileReadsIntoItsFieldsAndIsWrittenBackAsItWas(t *testing.T) {
	doc := mustParse(t, fullExample)
	assert.Empty(t, Validate(doc))
	assert.Equal(t, []Input{{Name: "bug", Description: "What goes wrong"}, {Name: "tries", Type: "number", Default: Value("2")}}, doc.Inputs)
	assert.Equal(t, &Limits{Rework: new(0), CostUSD: new(1.5)}, doc.Limits)
	assert.Equal(t, &nodes.Review{Role: "critic", CriteriaFrom: "{{ [inputs.bug] }}"}, nodes.JobOf(&doc.Nodes[0]).Review)
	assert.Equal(t, `{"z":"1","a":[1.10,null,true]}`, string(KeysOf[nodes.HTTP](&doc.Nodes[1].Body[0]).RequestBody))
	assert.Equal(t, fullExample, string(Format(doc)))
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	tabbed, err := json.MarshalIndent(YAMLAsJSON(fullExample), "", "\t")
	require.NoError(t, err)
	want := mustParse(t, fullExample)
	for format, source := range map[string]string{"YAML": fullExample, "JSON": string(tabbed)} {
		escaped := strings.Replace(source, "😀", `\ud83d\ude00`, 1)
		for name, saved := range map[string]string{
			"as it is":      source,
			"CRLF":          strings.ReplaceAll(source, "\n", "\r\n"),
			"CR":            strings.ReplaceAll(source, "\n", "\r"),
			"UTF-8 mark":    "\ufeff" + source,
			"UTF-16LE":      utf16(unicode.LittleEndian, strings.ReplaceAll(source, "\n", "\r\n")),
			"UTF-16BE":      utf16(unicode.BigEndian, source),
			"markers":       "%YAML 1.2\n---\n" + source + "\n...\n",
			"stray markers": "---\n# A comment\n---\n" + source + "\n---\n",
			"blank lines":   "\n\n" + strings.TrimSpace(source),
			"escapes":       strings.Replace(escaped, `name: Réparer 缺陷 \ud83d\ude00`, `name: "Réparer 缺陷 \ud83d\ude00"`, 1),
		} {
			t.Run(format+" "+name, func(t *testing.T) { assert.Equal(t, want, mustParse(t, saved)) })
		}
	}
}

func TestValuesAreTakenAsPeopleMeanThem(t *testing.T) {
	for fields, want := range map[string]Node{
		`kind: switch, cases: [1, true, 1.10, no, null]`:        {Keys: nodes.Switch{Cases: []string{"1", "true", "1.10", "no", "null"}}},
		`kind: if, condition: true`:                             {Keys: nodes.If{Condition: "true"}},
		`kind: output, dependsOn: b`:                            {DependsOn: []string{"b"}, Keys: nodes.Output{}},
		`kind: output, value: [007, .5, 2030-01-02, no, "1"]`:   {Keys: nodes.Output{Value: Value(`["007",0.5,"2030-01-02","no","1"]`)}},
		`kind: output, value: !!str 1`:                          {Keys: nodes.Output{Value: Value(`"1"`)}},
		`kind: output, value: null, title: `:                    {Keys: nodes.Output{Value: Null}},
		`kind: agent, checks: [go test]`:                        {Keys: nodes.Agent{Job: nodes.Job{Checks: []Check{{Run: "go test"}}}}},
		`kind: agent, checks: {run: make}, maxTurns: 1_000`:     {Keys: nodes.Agent{Job: nodes.Job{Checks: []Check{{Run: "make"}}, MaxTurns: 1000}}},
		`kind: agent, checks: "{{ item }}", allowNew: yes`:      {Keys: nodes.Agent{Job: nodes.Job{ChecksFrom: "{{ item }}", AllowNew: true}}},
		`kind: loop, items: [1, "b"], concurrency: "{{ 2 }}"`:   {Keys: nodes.Loop{Items: `[1,"b"]`, ConcurrencyFrom: "{{ 2 }}"}},
		`kind: schedule, at: 2030-01-02T03:04:05Z`:              {Keys: nodes.Schedule{Rule: schedule.Rule{At: "2030-01-02T03:04:05Z"}}},
		"kind: note, text: a\u2028b\u0085c":                     {Keys: nodes.Note{Text: "a\u2028b\u0085c"}},
		`kind: code, title: "\ud83d\ude00", code: \ud83d\ude00`: {Title: "😀", Keys: nodes.Code{Code: `\ud83d\ude00`}},
	} {
		got := mustParse(t, header+"  - {"+fields+"}").Nodes[0]
		want.Kind = got.Kind
		assert.Equal(t, want, got, fields)
	}
}

func TestAnchorsAndMergeKeysAreExpanded(t *testing.T) {
	doc := mustParse(t, "x-base: &base {kind: agent, role: writer, prompt: &task Write.}\n"+header+
		"  - {id: a, role: editor, <<: *base}\n  - {<<: [{role: first}, *base], id: b, title: *task}")
	assert.Equal(t, []Node{
		{ID: "a", Kind: "agent", Keys: nodes.Agent{Job: nodes.Job{Role: "editor", Prompt: "Write."}}},
		{ID: "b", Kind: "agent", Keys: nodes.Agent{Job: nodes.Job{Role: "first", Prompt: "Write."}}, Title: "Write."},
	}, doc.Nodes)
}

func TestASlipIsReportedOnceWithItsLineAndItsFix(t *testing.T) {
	const agent = "  - id: a\n    kind: agent\n"
	for _, c := range []struct {
		nodes, field string
		line         int
		says         string
	}{
		{agent + "    promt: Hi", "promt", 6, "did you mean prompt?"},
		{agent + "    prompt: Hi\n    url: x", "url", 7, "field of http nodes"},
		{agent + "    prompt: Hi\n    prompt: Ho", "prompt", 7, "first on line 6"},
		{agent + "    prompt: {{ input }}", "prompt", 6, "in quotes"},
		{agent + "    prompt: {{ input }} please", "", 6, "in quotes"},
		{agent + "    prompt: Do this: now", "", 6, "in quotes"},
		{agent + "    prompt: Fix issue #12 today", "prompt", 6, `"Fix issue #12 today"`},
		{agent + "    prompt: Hi # 1 word\n    review:\n      role: r\n      criteria:\n        - Closes #12", "review.criteria", 10, "in quotes"},
		{agent + "    prompt: [a]", "prompt", 6, "must be text"},
		{agent + "\tprompt: Hi", "", 6, "not tabs"},
		{agent + "    prompt: Hi\n    effort: lots", "effort", 7, "none, minimal"},
		{agent + "    prompt: Hi\n    timeout: 30", "timeout", 7, "90s"},
		{agent + "    prompt: Hi\n    maxTurns: many", "maxTurns", 7, "whole number"},
		{agent + "    prompt: Hi\n    maxTurns: 0", "maxTurns", 7, "at least 1"},
		{agent + "    prompt: Hi\n    isolation: worktree", "isolation", 7, "top of the file"},
		{agent + "    prompt: Hi\n    review: critic", "review", 7, "{role: …"},
		{agent + "    prompt: Hi\n    review:\n      rol: critic", "review.rol", 8, "did you mean role?"},
		{agent + "    prompt: Hi\n    checks:\n      - run: a\n      - minTests: 1", "checks.1.run", 9, "needs run"},
		{agent + "    prompt: Hi\n    schema: {a: {b: 1, b: 2}}", "schema.b", 7, "repeated"},
		{agent + "    prompt: Hi\n" + agent + "    prompt: Ho", "id", 7, "more than once"},
		{agent + "    prompt: Hi\nroles:\n  r:\n    color: #336699", "roles.r.color", 9, "in quotes"},
		{agent + "    prompt: Hi\nroles:\n  r: {}\n  r.2:\n    model: gpt", "roles.r.2.model", 10, "provider/model"},
		{agent + "    prompt: Hi\n---\nname: Other", "", 8, "second YAML document"},
		{"  - id: a\n    kind: if\n    condition: !input.ok", "condition", 6, "in quotes"},
		{"  - id: a\n    kind: if\n    condition: ! input.ok", "condition", 6, "in quotes"},
		{"  - id: a\n    kind: if\n    condition: !!input.ok", "condition", 6, "in quotes"},
		{"  - id: a\n    kind: loop\n    items: [x, y]\n    body: [{id: b, kind: output}]", "items", 6, `"['a', 'b']"`},
		{"  - id: a\n    kind: commit\n    message: Done", "kind", 5, "top of the file"},
		{"  - {id: a, kind: output}\n  - {kind: output}", "nodes.1.id", 5, "needs an id"},
		{"  a: {kind: output}", "nodes", 3, "- id:"},
	} {
		problems := problemsIn(header + c.nodes)
		if assert.Len(t, problems, 1, c.nodes) {
			assert.Equal(t, c.field, problems[0].Field, c.nodes)
			assert.Equal(t, c.line, problems[0].Line, c.nodes)
			assert.Contains(t, problems[0].Message, c.says, c.nodes)
		}
	}
}

func TestJSONProblemsHaveLines(t *testing.T) {
	const start = "\n{\"troupe\": 1, \"name\": \"n\",\n\"nodes\": [\n{\"id\": \"a\", \"kind\": \"output\"},\n"
	assert.Equal(t, []Problem{{Node: "b", Field: "dependsOn", Line: 6, Message: `depends on "gone", but no node has that id`}},
		problemsIn(start+"{\"id\": \"b\", \"kind\": \"output\",\n\"dependsOn\":\n[\"gone\"]}]}"))
	broken := problemsIn(start + `{"id": "b" "kind": "output"}]}`)
	require.Len(t, broken, 1)
	assert.Contains(t, broken[0].String(), "line 5: this is not valid JSON")
}

func TestWhatCannotBeReadIsRefusedWithTheReason(t *testing.T) {
	bomb := "x-0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range [][2]string{
		{"", "empty"},
		{"# Nothing\n", "empty"},
		{"```yaml\n" + header + "```\n", "remove the lines of ```"},
		{"[1]", "a workflow is a mapping"},
		{"name: caf\xe9", "UTF-8"},
		{strings.Repeat(" ", MaxFileBytes+1), "10 MB"},
		{header + strings.Repeat("- {}\n", MaxNodes+1), "10000 nodes"},
		{"a: [" + strings.Repeat("1,", MaxFileValues) + "1]", "1000000 values"},
		{`{"a": [` + strings.Repeat("1,", MaxFileValues) + "1]}", "1000000 values"},
		{bomb, "aliases expand"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 11) + "]", "aliases expand"},
		{"a: &a [*a]", "nested"},
		{"a: " + strings.Repeat("[", 500) + strings.Repeat("]", 500), "nested"},
		{strings.Repeat("[", 500) + strings.Repeat("]", 500), "nested"},
		{strings.Repeat("[", 50_000), "depth"},
	} {
		doc, _, problems := Parse([]byte(c[0]))
		assert.Nil(t, doc, c[1])
		if assert.Len(t, problems, 1, c[1]) {
			assert.Contains(t, problems[0].Message, c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullExample))
	f.Add([]byte(`{"troupe": 1, "name": "\ud83d\ude00", "nodes": [{"id": "a", "kind": "schedule", "cron": "0 9 * * 5-7"}]}`))
	f.Add([]byte("x-a: &a {kind: switch, select: a, cases: [1]}\n" + header + "- {<<: *a, id: a, dependsOn: a.1}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(problemsIn(string(data))) == 0 {
			doc := mustParse(t, string(data))
			require.Equal(t, string(Format(doc)), string(Format(mustParse(t, string(Format(doc))))))
		}
	})
}

func BenchmarkParseAndValidate(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		doc := &Document{Troupe: 1, Name: "Chain", Nodes: []Node{{ID: "n0", Kind: "trigger"}}}
		for i := 1; i < count; i++ {
			doc.Nodes = append(doc.Nodes, Node{
				ID: fmt.Sprint("n", i), Kind: "code", DependsOn: []string{fmt.Sprint("n", i-1)},
				Keys: nodes.Code{Code: "const n = input + 1\nreturn n"}, Position: &Position{X: float64(i)},
			})
		}
		asJSON, err := json.MarshalIndent(doc, "", " ")
		require.NoError(b, err)
		for format, source := range map[string][]byte{"JSON": asJSON, "YAML": Format(doc)} {
			b.Run(fmt.Sprint(format, count), func(b *testing.B) {
				for b.Loop() {
					read, _, problems := Parse(source)
					require.Empty(b, append(problems, Validate(read)...))
				}
			})
		}
	}
}
