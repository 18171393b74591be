package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func TestARunThatEndsWhileItIsListedIsNotTakenForInterrupted(t *testing.T) {
	s, _ := newRun(t)
	for _, status := range []workflow.Status{workflow.Succeeded, workflow.Failed, workflow.Cancelled, workflow.Waiting} {
		run := &Run{}
		owned, err := s.CreateRun(run, &Order{}, nil)
		require.NoError(t, err)
		listed := []Run{*run}
		_, err = s.Conclude(run, engine.Result{Status: status})
		require.NoError(t, err)
		owned.Release(status.Settled())

		s.markOwnerless(listed)
		assert.Equal(t, status, listed[0].Status)
		assert.Equal(t, status.Settled(), listed[0].EndedAt != nil)
	}
}
