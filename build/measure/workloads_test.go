package measure

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
)

// counting has a source of its own for each i, so that no compiled code is shared.
func counting(i int) object {
	return object{"id": fmt.Sprint("count", i), "kind": "code", "code": fmt.Sprint("return (typeof input === 'number' ? input : 0) + 1 // ", i)}
}

func asking(i int) object { return waitingFor(i, 0) }

// waitingFor is an agent whose model, under takeTime, takes that many milliseconds.
func waitingFor(i, milliseconds int) object {
	return object{"id": fmt.Sprint("ask", i), "kind": "agent", "role": "plain", "prompt": fmt.Sprint(milliseconds, "ms")}
}

func takeTime(request llmtest.Request) llmtest.Reply {
	first, _, _ := strings.Cut(request.SaidBy("user")[0], "\n")
	span, _ := time.ParseDuration(first)
	time.Sleep(span)
	return llmtest.Say("done")
}

func several(count int, node func(int) object) []object {
	nodes := make([]object, count)
	for i := range nodes {
		nodes[i] = node(i)
	}
	return nodes
}

func chained(nodes ...object) []object {
	for i := 1; i < len(nodes); i++ {
		nodes[i]["dependsOn"] = []any{nodes[i-1]["id"]}
	}
	return nodes
}

func inARow(count int, node func(int) object) []object { return chained(several(count, node)...) }

func rounds(count int) []object {
	return []object{{"id": "again", "kind": "while", "condition": fmt.Sprint("input !== ", count), "maxRounds": count, "body": several(1, counting)}}
}

func manySteps() []object {
	passing := func(i int) object { return object{"id": asking(i)["id"], "kind": "if", "condition": "true"} }
	return []object{{"id": "each", "kind": "loop", "count": 10_000, "body": several(10, passing)}}
}

func largeValue() []object {
	const rowsOf20MB = "return Array.from({length: 200000}, (_, id) => ({id, text: 'x'.repeat(77)}))"
	return chained(object{"id": "make", "kind": "code", "code": rowsOf20MB}, object{"id": "count", "kind": "code", "code": "return input.length"})
}

// gatedEdit is an agent that writes one file and is checked, and a workspace of that many.
func (d *desk) gatedEdit(files int) (node object, workspace string) {
	workspace = d.TempDir()
	for i := range files {
		folder := filepath.Join(workspace, fmt.Sprint("part", i/2000), fmt.Sprint("module", i/100))
		require.NoError(d, os.MkdirAll(folder, 0o700))
		require.NoError(d, os.WriteFile(filepath.Join(folder, fmt.Sprint("file", i%100, ".go")), fmt.Append(nil, "package p // ", i), 0o600))
	}
	d.model.Script(llmtest.InTurn(llmtest.Call("write_file", llmtest.Args{"path": "new.go", "content": "package p"}), llmtest.Say("done")))
	return object{"id": "edit", "kind": "agent", "role": "coder", "prompt": "Edit.", "checks": []string{"test -f new.go"}, "protect": []string{"**/file?0.go"}}, workspace
}

// conversation is an agent that reads a file of 2 KB in each of its turns, and the workspace that holds them.
func (d *desk) conversation(turns int) (node object, workspace string) {
	workspace = d.TempDir()
	for i := range turns {
		require.NoError(d, os.WriteFile(filepath.Join(workspace, fmt.Sprint(i)), []byte(strings.Repeat(fmt.Sprintf("%63d\n", i), 32)), 0o600))
	}
	d.model.Script(func(request llmtest.Request) llmtest.Reply {
		if read := len(request.ToolResults); read < turns-1 {
			return llmtest.Call("read_file", llmtest.Args{"path": fmt.Sprint(read)})
		}
		return llmtest.Say("done")
	})
	return object{"id": "talk", "kind": "agent", "role": "reader", "prompt": "Read.", "maxTurns": turns}, workspace
}
