package agent_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm"
)

func TestARefusedEffortIsNamedAndNoOtherIsTried(t *testing.T) {
	for _, each := range []struct {
		effort, words string
		blamed        bool
	}{
		{"minimal", "Invalid reasoning_effort: minimal", true},
		{"xhigh", "invalid reasoning value: 'xhigh'", true},
		{"max", `"llama" does not support thinking`, true},
		{"none", "Request contains an invalid argument.", true},
		{"high", "Request contains an invalid argument.", false},
		{"low", "no such model", false},
		{"", "bad effort", false},
	} {
		r := newRig(fail(llm.Error{Cause: llm.Refused, Message: each.words}))
		r.Effort = each.effort
		_, err := r.Ask(t.Context(), 0, "TASK")
		require.ErrorContains(t, err, each.words)
		assert.Equal(t, each.blamed, strings.Contains(err.Error(), "refused the effort "+each.effort), each)
		assert.Len(t, r.model.Requests, 1)
	}
}
