package store

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func newRun(t *testing.T) (*Store, *Run) {
	s, err := Open(t.TempDir(), func(*Store) error { return nil })
	require.NoError(t, err)
	run := &Run{}
	owned, err := s.CreateRun(run, &Order{}, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		owned.Release(true)
		assert.NoError(t, s.Close())
	})
	return s, run
}

func TestDeletingTheRunThatChangedLastIsSeenAsAChange(t *testing.T) {
	s, run := newRun(t)
	require.NoError(t, s.Announce(RunsTopic, InboxTopic, StateTopic, RunTopic(run.ID)))
	seen, err := s.Version()
	require.NoError(t, err)
	_, err = s.DeleteRun(run)
	require.NoError(t, err)
	topics, _, err := s.ChangedSince(seen)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{RunsTopic, InboxTopic}, topics)
}

func TestEachOfManyWritersFindsItsOwnStepStoredAfterSync(t *testing.T) {
	s, run := newRun(t)
	journal := s.Journal(run, func(failure *workflow.Failure) { t.Error(failure) })
	var writers sync.WaitGroup
	for writer := range 20 {
		writers.Go(func() {
			for turn := range 5 {
				wanted := workflow.Step{Path: fmt.Sprint("n", writer), Title: fmt.Sprint(turn)}
				journal.Write(engine.Changes{Steps: []engine.Record{{Step: wanted}}})
				assert.NoError(t, journal.Sync())
				if stored, err := s.Step(run, wanted.Path); assert.NoError(t, err) {
					assert.Equal(t, wanted.Title, stored.Title)
				}
			}
		})
	}
	writers.Wait()
}
