package store

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func TestTheStepsOfPastRoundsAreReadOnlyWhenAskedFor(t *testing.T) {
	s, run := newRun(t)
	var changes engine.Changes
	child := func(parent string, index int, spec engine.Child, status workflow.Status) {
		changes.Added = append(changes.Added, engine.ChildRecord{Child: &spec, Parent: parent, Index: index, Status: status})
	}
	child("each", 0, engine.Child{Suffix: "[0]"}, workflow.Succeeded)
	child("each[0]/call", 0, engine.Child{Workflow: "Other"}, workflow.Succeeded)
	child("each", 1, engine.Child{Suffix: "[1]"}, workflow.Failed)
	child("each", 2, engine.Child{Suffix: "[2]"}, workflow.Waiting)
	child("each[2]/call", 0, engine.Child{Workflow: "Other"}, workflow.Succeeded)
	child("keyed", 0, engine.Child{Suffix: "[0]", Key: "a"}, workflow.Succeeded)
	past := []string{"each[0]/call", "each[0]/call/a"}
	open := []string{"each", "keyed", "each[1]/call", "each[2]/call", "each[2]/call/a", "keyed[0]/a"}
	for _, path := range slices.Concat(past, open) {
		changes.Steps = append(changes.Steps, engine.Record{Step: workflow.Step{Path: path}})
	}
	journal := s.Journal(run, func(failure *workflow.Failure) { t.Error(failure) })
	journal.Write(changes)
	require.NoError(t, journal.Sync())

	history, err := s.OpenHistory(run)
	require.NoError(t, err)
	assert.ElementsMatch(t, open, slices.Collect(maps.Keys(history.Steps)))
	under, err := history.Under("each")
	require.NoError(t, err)
	assert.Subset(t, slices.Collect(maps.Keys(under)), past)
}
