package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

func (d *desk) describe(id, description string) {
	d.edit(id, func(doc *workflow.Document) { doc.Description = description })
}

// descriptions gives those of a workflow's versions, newest first.
func (d *desk) descriptions(id string) []string {
	return listOf(must(d.Workflows.Versions(id)), func(each Version) string {
		return must(d.Workflows.Version(id, each.Revision)).Description
	})
}

func TestTypingDoesNotFloodTheHistory(t *testing.T) {
	d := newDesk(t)
	id := d.add("Ode", "description: first\nnodes: [{id: out, kind: output}]")
	for i := range 40 {
		d.describe(id, fmt.Sprint(i))
	}
	kept := d.descriptions(id)
	assert.Equal(t, "first", kept[len(kept)-1])
	assert.LessOrEqual(t, len(kept), 2, "the clock may have entered the next stretch")

	stored := must(d.db.Workflow(id))
	require.NoError(t, keepBeforeEdit(d.db, stored, stored.UpdatedAt.Add(versionStretch)))
	assert.Equal(t, "39", d.descriptions(id)[0])
}

func TestWhatARestoreReplacesAndWhatItBringsAreBothKept(t *testing.T) {
	d := newDesk(t)
	id := d.add("Ode", "description: first\nnodes: [{id: out, kind: output}]")
	d.describe(id, "second")
	require.NoError(t, d.Workflows.NameVersion(id, " Good "))
	require.NoError(t, d.Workflows.KeepBeforeRestore(id))
	d.describe(id, "restored")
	d.describe(id, "third")

	assert.Equal(t, []string{"restored", "second", "first"}, d.descriptions(id))
	named := must(d.Workflows.Versions(id))[1]
	assert.Equal(t, Version{2, named.At, "restore", "Good"}, named)
	assert.Error(t, d.Workflows.NameVersion(id, " "))
}
