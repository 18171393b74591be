package importer_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/importer"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

func stores() files {
	return files{
		"team_agent_defs.json": `{"unit": {"name": "team_agent_defs", "version": 1}, "tables": {"defs": {
			"k1": {"id": "k1", "name": "Cook", "role": "Plans meals", "systemPrompt": "You cook.", "timeoutMs": 600000,
			       "model": {"provider": "local", "model": "big/one", "reasoningEffort": "high", "maxTokens": 900}, "tools": {"preset": "no-shell"}},
			"k2": {"id": "k2", "name": "品尝者", "systemPrompt": "You taste.", "model": {"reasoningEffort": "off"}, "tools": {"preset": "read-only"}},
			"k3": {"id": "k3", "name": "Cook", "model": {"model": "half"}}}}}`,
		"team_workflows.json": `{"unit": {"name": "team_workflows", "version": 1}, "tables": {"flows": {
			"w1": {"id": "w1", "name": "Dinner", "prompt": "No nuts.", "haltOnFailure": true, "maxRetries": 7,
			       "review": {"reviewer": "品尝者", "maxRework": 1}, "nodes": {
			  "write-menu": {"title": "Menu", "agent": "k1", "promptAddon": "Keep {{it}} short.",
			                 "taskTemplate": {"requirement": "Plan a menu.", "acceptanceCriteria": "- Three courses\n\n2. 4 guests"}},
			  "shop": {"agent": "Cook", "dependsOn": ["write-menu"], "maxRework": 0, "maxRetries": 0, "taskTemplate": {"requirement": "List what to buy."},
			           "route": {"provider": "local", "model": "small", "reasoningEffort": "low", "maxTokens": 50}}}}}}}`,
	}
}

func pack() files {
	return files{
		"roles.json": `{"packId": "bakery", "roles": [
			{"id": "baker", "name": "Baker", "prompt": "prompts/baker.md", "adapter": ".\\extra.md", "toolsPreset": "no-write", "timeoutMs": 90000},
			{"id": "spare", "prompt": "extra.md", "adapter": null}]}`,
		"workflow.json": `{"id": "bread", "prompt": "house.md", "nodes": {
			"mix": {"agent": "baker", "taskTemplate": {"requirement": "Mix."}},
			"bake": {"agent": "Baker", "dependsOn": ["mix"]}}}`,
		"prompts/baker.md": "You bake.\nEarly.\n", "extra.md": "Weigh everything.\n", "house.md": "Use grams.\n",
	}
}

func TestAStoreOfRolesFillsTheLibrary(t *testing.T) {
	imported := stores().mustRead(t, "team_agent_defs.json")
	assert.Empty(t, imported.Workflows)
	assert.Equal(t, []workflow.Role{
		{Name: "Cook", Description: "Plans meals", Persona: "You cook.", Model: "local/big/one", Effort: "high", MaxOutputTokens: 900, Tools: workflow.NoShell, Timeout: "10m"},
		{Name: "品尝者", Persona: "You taste.", Effort: "none", Tools: workflow.ReadOnly},
		{Name: "Cook 2", Tools: workflow.Full},
	}, imported.Roles)
	require.Len(t, imported.Warnings, 1)
	assert.Contains(t, imported.Warnings[0], `role Cook 2: its route names "half"`)
}

func TestAStoreOfWorkflowsTakesItsRolesFromTheStoreBesideIt(t *testing.T) {
	imported := stores().mustRead(t, "team_workflows.json")
	assert.Empty(t, imported.Roles)
	doc := imported.Workflows[0]
	assert.Equal(t, new(2), doc.MaxRetries)
	require.Len(t, doc.Roles, 2)
	assert.Equal(t, []string{"You cook.\n\nNo nuts.", "You taste.\n\nNo nuts."}, []string{doc.Roles[0].Persona, doc.Roles[1].Persona})
	menu, shop := doc.Nodes[0], doc.Nodes[1]
	assert.Equal(t, &nodes.Review{Role: "品尝者", Criteria: []string{"Three courses", "4 guests"}}, nodes.JobOf(&menu).Review)
	assert.Equal(t, new(1), nodes.JobOf(&menu).MaxRework)
	nodes.EditJob(&shop, func(job *nodes.Job) { job.Prompt = "" })
	assert.Equal(t, workflow.Node{
		ID: "shop", Kind: "agent", DependsOn: []string{"write_menu"}, Keys: nodes.Agent{Job: nodes.Job{Role: "Cook", Model: "local/small", Effort: "low", MaxOutputTokens: 50, MaxRetries: new(0), Review: &nodes.Review{Role: "品尝者"}, MaxRework: new(0), OnExhausted: "fail"}},
	}, shop)

	both := stores().mustRead(t, ".")
	assert.Equal(t, imported.Workflows, both.Workflows)
	assert.Len(t, both.Roles, 3)
}

func TestAStoreOfWorkflowsAloneKeepsItsPromptAndNamesTheMissingRoles(t *testing.T) {
	imported := files{"x": stores()["team_workflows.json"]}.mustRead(t, "x")
	assert.Contains(t, nodes.JobOf(&imported.Workflows[0].Nodes[0]).Prompt, "No nuts.")
	assert.Contains(t, imported.Warnings[0], `node write_menu (was write-menu, "Menu"): its role "k1" is not in these files`)
}

func TestTurningReviewOffRemovesOnlyTheDefaultReviewer(t *testing.T) {
	edited := stores()
	edited["team_workflows.json"] = strings.NewReplacer(`"maxRework": 1`, `"enabled": false`, `"maxRework": 0`, `"reviewer": "k2"`).Replace(edited["team_workflows.json"])
	graph := edited.mustRead(t, ".").Workflows[0].Nodes
	assert.Nil(t, nodes.JobOf(&graph[0]).Review)
	assert.Equal(t, "品尝者", nodes.JobOf(&graph[1]).Review.Role)
}

func TestOneBrokenWorkflowDoesNotKeepOutTheOthers(t *testing.T) {
	const broken = `"b": {"name": "Broken", "nodes": {"a": {"agent": "r", "dependsOn": ["gone"]}}}`
	imported := files{"x": `{"tables": {"flows": {` + broken + `, "g": {"nodes": {"a": {"agent": "r"}}}}}}`}.mustRead(t, "x")
	require.Len(t, imported.Workflows, 1)
	assert.Regexp(t, `not imported: node a: depends on "gone".*Broken`, imported.Warnings[len(imported.Warnings)-1])

	_, err := files{"x": `{"tables": {"flows": {` + broken + `}}}`}.read("x")
	assert.ErrorContains(t, err, `depends on "gone"`)
}

func TestAPackReadsTheSameFromItsFolderOrEitherFile(t *testing.T) {
	imported := pack().mustRead(t, ".")
	assert.Equal(t, workflow.Role{Name: "Baker", Persona: "You bake.\nEarly.\n\nWeigh everything.", Tools: workflow.NoWrite, Timeout: "1m30s"}, imported.Roles[0])
	assert.Equal(t, "You bake.\nEarly.\n\nWeigh everything.\n\nUse grams.", imported.Workflows[0].Roles[0].Persona)
	require.Len(t, imported.Warnings, 1)
	assert.Contains(t, imported.Warnings[0], "node mix: without haltOnFailure")

	nested := files{}
	for path, text := range pack() {
		nested["packs/bakery/"+path] = text
	}
	for _, name := range []string{"packs/bakery", "packs/bakery/workflow.json", "packs/bakery/roles.json"} {
		assert.Equal(t, imported, nested.mustRead(t, name), name)
	}
}

func TestAPackCannotReadOutsideItsFolder(t *testing.T) {
	for path, reason := range map[string]string{
		"../private.md": "outside", `..\\private.md`: "outside", "a/../../private.md": "outside", "/private.md": "outside", `C:\\private.md`: "outside",
		"link.md": "link", "up/private.md": "link", "gone.md": "missing",
	} {
		_, err := importer.Read(fstest.MapFS{
			"private.md":      {Data: []byte("private")},
			"pack/link.md":    {Data: []byte("../private.md"), Mode: fs.ModeSymlink},
			"pack/up":         {Data: []byte(".."), Mode: fs.ModeSymlink},
			"pack/roles.json": {Data: []byte(`{"roles": [{"id": "r", "prompt": "` + path + `"}]}`)},
		}, "pack")
		assert.ErrorContains(t, err, reason, path)
	}
}

func TestAPackThatRepeatsALargeFileIsRefused(t *testing.T) {
	_, err := files{
		"big.md":     strings.Repeat("x", 5<<20),
		"roles.json": `{"roles": [` + strings.Repeat(`{"prompt": "big.md"},`, 5000) + `{}]}`,
	}.read(".")
	assert.ErrorContains(t, err, "larger than the limit")
}
