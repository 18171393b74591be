package library

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"troupe/backend/workflow"
)

func TestBuiltInRolesAreCompleteAndNameNoModel(t *testing.T) {
	require.NotEmpty(t, Roles())
	for _, role := range Roles() {
		assert.Empty(t, workflow.ValidateRole(role), role.Name)
		assert.NotContains(t, []string{role.Description, role.Color, role.Persona, string(role.Tools)}, "", role.Name)
		assert.Empty(t, role.Model, role.Name)
	}
}

func TestTemplatesAreValidAndDescribed(t *testing.T) {
	templates := Templates()
	assert.Equal(t, "write-and-review", templates[0].ID)
	for _, template := range templates {
		doc := template.Document
		assert.Empty(t, workflow.Validate(doc), template.ID)
		assert.NotEmpty(t, doc.Description, template.ID)
		for _, input := range doc.Inputs {
			assert.NotEmpty(t, input.Description, input.Name)
		}
		for node := range workflow.Walk(doc.Nodes) {
			assert.True(t, node.Title != "" || node.Kind == "note", node.ID)
		}
	}
}

func TestTheSchemaTakesTheTemplatesAndRefusesSlips(t *testing.T) {
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(workflow.JSONSchema(), &schema))
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	check := func(file []byte) error {
		var instance any
		require.NoError(t, yaml.Unmarshal(file, &instance))
		return resolved.Validate(instance)
	}
	for _, template := range Templates() {
		assert.NoError(t, check(workflow.Format(template.Document)), template.ID)
	}
	for _, fields := range []string{
		"kind: agent", "kind: agnet", "kind: output, prompt: p", "kind: agent, prompt: p, effort: lots",
		"kind: agent, prompt: p, checks: make", "kind: loop, body: [{id: b, kind: code}]",
	} {
		assert.Error(t, check([]byte("{troupe: 1, name: n, nodes: [{id: a, "+fields+"}]}")), fields)
	}
}
