package workflow_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/nodes"
	. "troupe/backend/workflow"
)

func TestADocumentComesBackWholeFromJSON(t *testing.T) {
	doc := mustParse(t, fullExample)
	var read Document
	require.NoError(t, json.Unmarshal(ValueOf(doc), &read))
	assert.Equal(t, doc, &read)
}

func TestKeysThatAreNotANodesOwnAreKeptAndNamed(t *testing.T) {
	const sent = `[{"id": "a", "kind": "output", "prompt": "<Hello>", "fiel": "a.txt"}, {"id": "b", "kind": "future", "body": [1], "depth": {"n": 1}}]`
	doc := Document{Troupe: 1, Name: "n"}
	require.NoError(t, json.Unmarshal([]byte(sent), &doc.Nodes))
	assert.JSONEq(t, sent, string(ValueOf(doc.Nodes)))
	assert.Contains(t, string(Format(&doc)), `prompt: "<Hello>"`)
	problems := Validate(&doc)
	require.Len(t, problems, 3)
	assert.Equal(t, "prompt is a field of agent and team nodes, not of output nodes", problems[0].Message)
	assert.Equal(t, `unknown key "fiel"; did you mean file?`, problems[1].Message)
	assert.Contains(t, problems[2].Message, `unknown kind "future"`)
}

func TestJSONThatNoNodeCanHoldIsRefusedWithItsCause(t *testing.T) {
	for sent, cause := range map[string]string{
		`{"kind": "agent", "maxTurns": "many"}`:                                         "maxTurns: ",
		`{"kind": "loop", "body": [3]}`:                                                 "must be a mapping",
		`{"kind": "loop", "body": {}}`:                                                  "body: ",
		strings.Repeat(`{"kind": "loop", "body": [`, 2000) + strings.Repeat("]}", 2000): "nested more than",
	} {
		assert.ErrorContains(t, json.Unmarshal([]byte(sent), new(Node)), cause)
	}
}

func TestEditingACopyLeavesTheNodeAsItWas(t *testing.T) {
	node := nodes.Job{Prompt: "first"}.Node("a", "")
	edited := node
	nodes.EditJob(&edited, func(job *nodes.Job) { job.Prompt = "second" })
	assert.Equal(t, []string{"first", "second"}, []string{nodes.JobOf(&node).Prompt, nodes.JobOf(&edited).Prompt})
}

func FuzzAcceptedJSONCanBeCheckedWrittenAndReadAgain(f *testing.F) {
	doc, _, _ := Parse([]byte(fullExample))
	f.Add([]byte(ValueOf(doc.Nodes)))
	f.Add([]byte(`[{"id": "a", "kind": "note", "kind": "agent", "text": "x"}]`))
	f.Add([]byte(`[{"id": "a", "k\u0069nd": "while", "x": [{}], "body": [{"kind": "http", "body": 1, "requestBody": null}]}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc := Document{Troupe: 1, Name: "n"}
		if json.Unmarshal(data, &doc.Nodes) != nil {
			return
		}
		problems := Validate(&doc)
		Format(&doc)
		var again Document
		require.NoError(t, json.Unmarshal(ValueOf(doc), &again))
		if utf8.Valid(data) {
			require.Equal(t, string(ValueOf(doc)), string(ValueOf(again)))
		}
		require.Len(t, Validate(&again), len(problems))
	})
}

func BenchmarkJSONInAndOut(b *testing.B) {
	graph := strings.Repeat(`{"id": "a", "kind": "code", "dependsOn": ["b"], "code": "`+strings.Repeat("return 1;", 50)+`"},`, 5000) + `{}`
	within := func(loops int) string {
		return strings.Repeat(`{"kind": "loop", "body": [`, loops) + graph + strings.Repeat("]}", loops)
	}
	for name, sent := range map[string]string{
		"flat": graph, "deepest": within(MaxDepth), "too deep": within(120),
		"unknown keys": `{"kind": "agent"` + strings.Repeat(`, "unheardOf": 1`, 100_000) + `}`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var doc Document
				require.NoError(b, json.Unmarshal([]byte("["+sent+"]"), &doc.Nodes))
				Validate(&doc)
				ValueOf(doc)
			}
		})
	}
}
