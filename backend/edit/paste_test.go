package edit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

func parsed(t *testing.T, text string) *workflow.Document {
	doc, _, problems := workflow.Parse([]byte(text))
	require.Empty(t, problems)
	return doc
}

func TestAPastedRoleKeepsItsPersonaWhenItsNewNameIsAnothersOldOne(t *testing.T) {
	into := parsed(t, `
roles: {poet: {persona: Rhyme.}, poet 2: {persona: Sing.}}
nodes: [{id: x, kind: agent, role: poet}]`)
	clip := parsed(t, `
roles: {poet: {persona: Sing.}, poet 2: {persona: Shout.}}
nodes: [{id: a, kind: agent, role: poet, review: {role: poet 2}}]`)
	edit.Fit(clip, into, nil)
	job := nodes.JobOf(&clip.Nodes[0])
	assert.Equal(t, []string{"poet 2", "poet 2 2"}, []string{job.Role, job.Review.Role})
	assert.Equal(t, []workflow.Role{{Name: "poet 2 2", Persona: "Shout."}}, clip.Roles)
}
