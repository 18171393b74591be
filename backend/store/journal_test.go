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

func TestEachOfManyWritersFindsItsOwnStepStoredAfterSync(t *testing.T) {
	s, err := Open(t.TempDir(), func(*Store) error { return nil })
	require.NoError(t, err)
	defer s.Close()
	run := &Run{}
	owned, err := s.CreateRun(run, &Order{}, nil)
	require.NoError(t, err)
	defer owned.Release(true)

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
