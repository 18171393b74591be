package engine_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// askingEachRound is a loop of three rounds that write and then ask, answered up to its last question.
func askingEachRound(t *testing.T) *rig {
	write := code("write")
	keysOf(&write).Writes = true
	r := newRig(loop("each", 3, 1, write, node("ask", "approval", "write")))
	r.run(t.Context())
	for round := range 2 {
		r.run(t.Context(), r.reply(fmt.Sprintf("each[%d]/ask", round), workflow.Approve))
	}
	return r
}

func TestRoundsThatArePastStillCountInTheLoopsResultAndStamp(t *testing.T) {
	r := askingEachRound(t)
	result := r.run(t.Context(), r.reply("each[2]/ask", workflow.Approve))
	assert.Equal(t, "[0,1,2]", string(result.Output))
	assert.Equal(t, r.step("each[0]/write").Stamp^r.step("each[1]/write").Stamp^r.step("each[2]/write").Stamp, r.step("each").Within)
}

func TestALoopWhosePastRoundsCannotBeReadFails(t *testing.T) {
	r := askingEachRound(t)
	job := r.Job
	job.History, job.Answered = r.withoutPast(), []engine.Reply{r.reply("each[2]/ask", workflow.Approve)}
	job.History.Under = func(string) (map[string]engine.Record, error) { return nil, errors.New("no disk") }
	result := engine.Run(t.Context(), job)
	if assert.Equal(t, workflow.Failed, result.Status) {
		assert.Contains(t, result.Failure.Message, "no disk")
	}
}
