package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

func parsedFile(t testing.TB, text string) *workflow.Document {
	doc, _, problems := workflow.Parse([]byte(text))
	require.Empty(t, problems)
	return doc
}

func TestACopyHoldsOnlyTheRolesAndInputsThatItUses(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Roles.Save("", workflow.Role{Name: "judge", Persona: "Be fair."}))
	copied := parsedFile(t, must(d.Workflows.CopyNodes(parsedFile(t, `
inputs: {topic: {}, other: {}}
roles: {poet: {persona: Rhyme.}, idle: {}}
nodes: [{id: a, kind: agent, role: poet, prompt: "{{ inputs.topic }}", review: {role: judge}}]`))))
	assert.Equal(t, []workflow.Input{{Name: "topic"}}, copied.Inputs)
	assert.Equal(t, []workflow.Role{{Name: "poet", Persona: "Rhyme."}, {Name: "judge", Persona: "Be fair."}}, copied.Roles)
}

func TestNodesAreReadHoweverTheyWereCopied(t *testing.T) {
	d := newDesk(t)
	id := must(d.Workflows.Create("", "")).ID
	for _, text := range []string{
		"troupe: 1\nname: A\nnodes:\n  - id: a\n    kind: ask\n    message: |-\n      x\n      y\n",
		"\ufeff    - id: a\r\n      kind: ask\r\n      message: |-\r\n        x\r\n        y",
		"---\nid: a\nkind: ask\nmessage: |-\n  x\n  y",
		"```yaml\n- {id: a, kind: ask, message: \"x\\ny\"}\n```\n",
		`{"id": "a", "kind": "ask", "message": "x\ny"}`,
		"[\n\t{\"id\": \"a\", \"kind\": \"ask\", \"message\": \"x\\ny\"}\n]",
	} {
		assert.Equal(t, []workflow.Node{{ID: "a", Kind: "ask", Keys: nodes.Ask{Message: "x\ny"}}}, must(d.Workflows.ReadNodes(id, text)).Nodes, text)
	}
}

func TestTextThatIsNoNodesIsRefusedWithItsCause(t *testing.T) {
	d := newDesk(t)
	id := must(d.Workflows.Create("", "")).ID
	for text, cause := range map[string]string{
		"":                                    "holds no nodes",
		"Dear Ann: see you on Monday":         "holds no nodes",
		"nodes: []":                           "has no nodes",
		"- id: a\n  kind: agent\n  promt: x":  "line 3: node a: unknown key",
		"id: a\nkind: agnet":                  "line 2: node a:",
		"- {id: a, kind: ask}\n- {kind: ask}": "needs an id",
		"- {id: a, kind: ask}\n- {id: a, kind: ask}": "line 2: node a:",
		"nodes:\n  - id: [a":                         "not valid YAML",
	} {
		assert.ErrorContains(t, errorOf(d.Workflows.ReadNodes(id, text)), cause, text)
	}
}

func TestPastedAbilitiesAreShownBeforeTheNextRun(t *testing.T) {
	d := newDesk(t)
	id := must(d.Workflows.Create("", "")).ID
	must(d.Workflows.ReadNodes(id, "{id: a, kind: output}"))
	assert.False(t, must(d.Workflows.db.Workflow(id)).Imported)
	must(d.Workflows.ReadNodes(id, "{id: a, kind: code, language: shell, code: ls}"))
	assert.True(t, must(d.Workflows.db.Workflow(id)).Imported)
}

func TestPastedNodesGetFreeIdsAndKeepTheirRoles(t *testing.T) {
	d := newDesk(t)
	into := parsedFile(t, `
inputs: {topic: {}}
roles: {poet: {persona: Rhyme.}, judge: {}}
nodes: [{id: a, kind: ask}, {id: b, kind: ask}]`)
	clip := parsedFile(t, `
inputs: {topic: {type: number}, tone: {}}
roles: {poet: {persona: Sing.}, judge: {}}
nodes:
  - {id: a, kind: agent, role: poet, review: {role: judge}, prompt: "{{ inputs.topic }} {{ inputs.tone }}"}
  - {id: a2, kind: ask}
  - {id: b, kind: output, dependsOn: [a, a2], value: "a {{ input.a }} {{ nodes.a }} {{ nodes.a2 }}"}`)
	fitted := must(d.Workflows.FitNodes(into, clip))
	assert.Equal(t, parsedFile(t, `
inputs: {tone: {}}
roles: {poet 2: {persona: Sing.}}
nodes:
  - {id: a3, kind: agent, role: poet 2, review: {role: judge}, prompt: "{{ inputs.topic }} {{ inputs.tone }}"}
  - {id: a2, kind: ask}
  - {id: b2, kind: output, dependsOn: [a3, a2], value: "a {{ input.a3 }} {{ nodes.a3 }} {{ nodes.a2 }}"}`), fitted)

	into.Roles = append(into.Roles, fitted.Roles...)
	again := must(d.Workflows.FitNodes(into, clip))
	assert.Empty(t, again.Roles)
	assert.Equal(t, "poet 2", nodes.JobOf(&again.Nodes[0]).Role)
}

func TestRenamingAnInputChangesExactlyItsReferences(t *testing.T) {
	d := newDesk(t)
	const file = `
inputs: {NAME: {}, tone: {}}
nodes:
  - {id: start, kind: trigger}
  - {id: long, kind: if, dependsOn: [start], condition: input.NAME.length > 3}
  - {id: a, kind: code, dependsOn: [long.true], language: python, code: 'return [input["NAME"], "topic"]'}
  - {id: b, kind: loop, dependsOn: [a], items: input.topic, body: [{id: c, kind: ask, message: "topic {{ inputs.NAME }} {{ input.topic }}"}]}`
	doc := parsedFile(t, strings.ReplaceAll(file, "NAME", "topic"))
	assert.Equal(t, parsedFile(t, strings.ReplaceAll(file, "NAME", "theme")), must(d.Workflows.RenameInput(doc, "topic", "theme")))
	refusedAs(t, Invalid, "Another input", errorOf(d.Workflows.RenameInput(doc, "topic", "tone")))
}

func BenchmarkDuplicating5000Nodes(b *testing.B) {
	d, doc := newDesk(b), &workflow.Document{Nodes: []workflow.Node{{ID: "n0", Kind: "trigger"}}}
	for i := range 4999 {
		before := fmt.Sprint("n", i)
		doc.Nodes = append(doc.Nodes, workflow.Node{ID: fmt.Sprint("n", i+1), Kind: "code", DependsOn: []string{before}, Keys: nodes.Code{Code: "return nodes." + before}})
	}
	for b.Loop() {
		must(d.Workflows.FitNodes(doc, doc))
	}
}

func TestAJoinReadsTheSameValuesAfterItsWiresChange(t *testing.T) {
	d := newDesk(t)
	// Each word is a node: its id, then those that it waits for. The last one holds the code.
	graph := func(wires, code string) *workflow.Document {
		doc := &workflow.Document{}
		for word := range strings.FieldsSeq(wires) {
			ids := strings.Split(word, "<")
			doc.Nodes = append(doc.Nodes, workflow.Node{ID: ids[0], Kind: "code", DependsOn: ids[1:], Disabled: ids[0] == "off"})
		}
		setCode(&doc.Nodes[len(doc.Nodes)-1], code)
		return doc
	}
	for name, each := range map[string][4]string{
		"inserted":          {"a b j<a<b", "a b x<a j<b<x", "[input.a, input.b, nodes.a, 'input.a']", "[input.x, input.b, nodes.a, 'input.a']"},
		"deleted":           {"a b y<a x<y j<x<b", "a b j<a<b", "const {x, b} = input", "const {a: x, b} = input"},
		"no longer a join":  {"a x<a j<a<x", "a j<a", "input.a + input['x'] + input.other", "nodes.a + nodes['a'] + input.other"},
		"nothing before it": {"x b j<x<b", "b j<b", "const {x, b} = input", "const {x, b} = nodes"},
		"a wire is cut":     {"a b c j<a<b<c", "a b c j<a<b", "input.a + input.c", "input.a + nodes.c"},
		"handed on":         {"a b off<a<b j<off", "a b x<a off<x<b j<off", "input.a", "input.x"},
		"never a join":      {"a j<a", "a x<a j<x", "input.a", ""},
		"another wire":      {"a b c j<a<b", "a b c j<a<b<c", "input.a", ""},
	} {
		mended := must(d.Workflows.FollowWires(graph(each[0], each[2]), graph(each[1], each[2])))
		if each[3] == "" {
			assert.Nil(t, mended, name)
		} else {
			assert.Equal(t, each[3], workflow.KeysOf[nodes.Code](&mended.Nodes[len(mended.Nodes)-1]).Code, name)
		}
	}
	file := "nodes: [{id: a, kind: code}, {id: b, kind: code}, {id: j, kind: agent, prompt: 'é {{ input.a }}, {{input.b.n}}', dependsOn: [%s]}]"
	mended := must(d.Workflows.FollowWires(parsedFile(t, fmt.Sprintf(file, "a, b")), parsedFile(t, fmt.Sprintf(file, "b"))))
	assert.Equal(t, "é {{ nodes.a }}, {{nodes.b.n}}", nodes.JobOf(&mended.Nodes[2]).Prompt)
}

func setCode(node *workflow.Node, code string) {
	workflow.EditKeys(node, func(keys *nodes.Code) { keys.Code = code })
}
