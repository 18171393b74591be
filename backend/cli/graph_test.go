package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestBranches(t *testing.T) {
	sorter := []string{
		"id: sort, kind: switch, select: inputs.fruit, cases: [fig, plum]",
		code("f", "return 'a fig'", after("sort.fig")), code("p", "return 'a plum'", after("sort.plum")), code("o", "return 'other'", after("sort.default")),
	}
	play(t, map[string]scenario{
		"a join takes the branch that ran": {
			nodes: []string{
				code("age", "return 3"), "id: young, kind: if, condition: input < 5, " + after("age"),
				code("yes", "return input + ' is young'", after("young.true")), code("no", "return 0", after("young.false")),
				code("later", "return 1", after("no")), "id: end, kind: output, " + after("yes, later"),
			},
			want: want{"output": `"3 is young"`, "no:status": `"skipped"`, "later:status": `"skipped"`, "no:why": "~“Young”"},
		},
		"a join of independent nodes is keyed, without the skipped": {
			nodes: []string{code("x", "return 1"), "id: never, kind: if, condition: 1 > 2", code("y", "return 2", after("never.true")), "id: end, kind: output, " + after("x, y")},
			want:  want{"output": `{"x": 1}`},
		},
		"a switch takes its case":    {top: "inputs: {fruit: {}}", args: []string{"--input", "fruit=plum"}, nodes: sorter, want: want{"output": `"a plum"`}},
		"a switch takes its default": {top: "inputs: {fruit: {default: pear}}", nodes: sorter, want: want{"output": `"other"`}},
		"a condition that throws fails": {
			nodes: []string{"id: test, kind: if, condition: input.a.b", code("no", "return 1", after("test.false"))},
			exit:  1, want: want{"test:status": `"failed"`, "no:status": `"blocked"`},
		},
		"a port guards a node that has other data": {
			nodes: []string{
				code("x", "return 1"), "id: open, kind: if, condition: 1 > 2",
				code("guarded", "return 1", after("x, open.true")), code("always", "return 1", after("open.true, open.false")),
			},
			want: want{"guarded:status": `"skipped"`, "always:status": `"succeeded"`},
		},
		"a tolerated failure gives null": {
			nodes: []string{code("x", "throw new Error('no luck')", "onError: continue"), code("y", "return {got: input}", after("x"))},
			want:  want{"status": `"succeeded"`, "output": `{"got": null}`, "x:status": `"failed"`, "x:error.message": "~no luck"},
		},
	})
}

func TestLoops(t *testing.T) {
	halving := func(more string) []string {
		return []string{code("from", "return 40"), "id: halve, kind: while, condition: input % 2 == 0, " + more + after("from") + ", " + body(code("half", "return input / 2"))}
	}
	play(t, map[string]scenario{
		"loops nest": {
			nodes: []string{`id: rows, kind: loop, items: "[10, 20]", concurrency: 2, ` +
				body(code("row", "return item"), "id: cells, kind: loop, count: 3, "+after("row")+", "+body(code("cell", "return nodes.row + index")))},
			want: want{"output": `[[10, 11, 12], [20, 21, 22]]`, "rows[1]/cells[2]/cell:output": `22`},
		},
		"until ends a loop": {
			nodes: []string{"id: each, kind: loop, count: 50, until: input > 5, " + body(code("triple", "return item * 3"))},
			want:  want{"output": `[0, 3, 6]`},
		},
		"a while carries its value":    {nodes: halving(""), want: want{"output": `5`}},
		"a while can keep every value": {nodes: halving("collect: true, "), want: want{"output": `[20, 10, 5]`}},
		"a while fails past its bound": {nodes: halving("maxRounds: 2, "), exit: 1, want: want{"halve:error.message": "~maxRounds"}},
		"a round waits for those it names": {
			nodes: []string{`id: each, kind: loop, items: "[['roof', 'walls'], ['walls']]", concurrency: 2, key: "item[0]", after: item.slice(1), ` +
				body(code("build", "return item[0] + (deps.walls ? ' on ' + deps.walls : '')"))},
			want: want{"output": `["roof on walls", "walls"]`},
		},
		"each round asks for its own approval": {
			nodes: []string{`id: each, kind: loop, items: "['tea', 'jam']", ` +
				body(`id: ok, kind: approval, message: "Buy {{ item }}?"`, code("buy", "return 'bought'", after("ok")), code("leave", "return 'left'", after("ok.rejected")))},
			exit: 3,
			after: func(d *desk, report document) {
				d.json(0, "inbox").has(want{"0.message": `"Buy tea?"`, "0.step": `"each[0]/ok"`, "0.run": report.Get("id").Raw})
				d.answer(3, "reject")
				d.answer(0, "approve").has(want{"id": report.Get("id").Raw, "output": `["left", "bought"]`})
			},
		},
	})
}

func TestCodeAndData(t *testing.T) {
	awkward := strings.Repeat("'a' \"b\" `c` $(d) {{ 1 }} \\n é漢\n", 4000) + "."
	play(t, map[string]scenario{
		"text crosses the languages unchanged": {
			nodes: []string{
				code("ts", fmt.Sprintf("const text: string = %q; return text", awkward)), code("py", "print('noted')\nreturn input", "language: python", after("ts")),
				code("sh", "cat", "language: shell", after("py")), `id: end, kind: output, value: "({{ input }})", ` + after("sh"),
			},
			want:  want{"py:log": "~noted"},
			after: func(d *desk, report document) { d.same("output", report.Get("output").Str, "("+awkward+")") },
		},
		"runaway code fails only its own step": {
			nodes: []string{code("spin", "while (true) {}", "timeout: 300ms"), code("grow", "const all = []; while (true) all.push('y'.repeat(2e6) + all.length)"), code("calm", "return 1")},
			exit:  1, want: want{"spin:error.kind": `"timeout"`, "grow:error.message": "~memory", "calm:status": `"succeeded"`},
		},
		"inputs are read by their types": {
			top:   "inputs: {n: {type: number}, on: {type: boolean}, list: {type: json}, text: {}}",
			args:  []string{"--input", "n=1.5", "--input", "on=true", "--input", `list=[1,"a"]`, "--input", "text=a=b, c"},
			nodes: []string{"id: end, kind: output"},
			want:  want{"output": `{"n": 1.5, "on": true, "list": [1, "a"], "text": "a=b, c"}`},
		},
		"state outlives a run": {
			nodes: []string{code("next", "return (state.visits ?? 0) + 1"), "id: keep, kind: remember, key: visits, " + after("next")},
			want:  want{"output": `1`},
			after: func(d *desk, _ document) { d.json(0, "run", "sample.troupe.yaml").has(want{"output": `2`}) },
		},
		"a reply is saved as a file": {
			nodes: []string{"id: who, kind: ask, message: Who is it for", `id: end, kind: output, value: "Dear {{ input }}", file: letter.txt, ` + after("who")},
			exit:  3,
			after: func(d *desk, _ document) {
				letter, err := os.ReadFile(d.answer(0, "reply", "--note", "you").Get("files.0").Str)
				d.must(err)
				d.same("the file", strings.TrimSpace(string(letter)), "Dear you")
			},
		},
		"a stored workflow can be called": {
			before: func(d *desk) {
				d.troupe(0, "import", d.write("greet.yaml", `{troupe: 1, name: Greet, inputs: {who: {}}, nodes: [{id: say, kind: output, value: "Hello {{ inputs.who }}"}]}`))
			},
			nodes: []string{"id: call, kind: workflow, workflow: Greet, with: {who: all}"},
			want:  want{"output": `"Hello all"`, "call/say:status": `"succeeded"`},
		},
	})
}

func TestAnHTTPNodeParsesJSON(t *testing.T) {
	d := newDesk(t)
	d.run(0, fmt.Sprintf("id: get, kind: http, url: %q", d.model.URL+"/models")).has(want{"output.status": `200`, "output.body.data.0.id": `"m"`})
}
