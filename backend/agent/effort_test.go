package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/agent/agenttest"
	"troupe/backend/llm"
)

func effortsSentTo(model *agenttest.Client) (efforts []string) {
	for _, request := range model.Requests {
		efforts = append(efforts, request.Effort)
	}
	return efforts
}

func TestARefusedEffortGivesWayToTheNext(t *testing.T) {
	for words, want := range map[string][]string{
		`Invalid reasoning_effort: minimal`:     {"minimal", "low"},
		`invalid reasoning value: 'xhigh'`:      {"xhigh", "high"},
		`"llama" does not support thinking`:     {"max", "xhigh", "high", ""},
		`Request contains an invalid argument.`: {"none", "low"},
	} {
		var scripts []agenttest.Script
		for range want[1:] {
			scripts = append(scripts, fail(llm.Error{Cause: llm.Refused, Message: words}))
		}
		r := newRig(append(scripts, call("x", "{}"), say("done"))...)
		var told []string
		r.Effort, r.MaxRetries, r.OnEffort = want[0], 0, func(effort string) { told = append(told, effort) }
		assert.Equal(t, "done", r.answer(t))
		assert.Equal(t, append(want, want[len(want)-1]), effortsSentTo(r.model))
		assert.Equal(t, want[1:], told)
	}
}

func TestAnyOtherRefusalLeavesTheEffortAlone(t *testing.T) {
	for effort, words := range map[string]string{"high": "Request contains an invalid argument.", "low": "no such model", "": "bad effort"} {
		r := newRig(fail(llm.Error{Cause: llm.Refused, Message: words}))
		r.Effort = effort
		_, err := r.Ask(t.Context(), 0, "TASK")
		require.ErrorContains(t, err, words)
		assert.Len(t, r.model.Requests, 1)
	}
}

func TestTheFallbackStartsFromTheRolesEffort(t *testing.T) {
	r := newRig(fail(llm.Error{Cause: llm.Refused, Message: "bad effort"}), fail(llm.Error{Cause: llm.QuotaSpent}))
	spare := &agenttest.Client{Script: say("spare")}
	r.Effort, r.Fallback = "high", new(spare.Model("spare"))
	r.answer(t)
	assert.Equal(t, []string{"high"}, effortsSentTo(spare))
}
