package service

import (
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

// answerAndCrash stores an answer, as a process does that dies before it can act on it.
func (d *desk) answerAndCrash(run string, action workflow.Action) {
	item := must(d.Inbox.List())[0]
	require.NoError(d.t, d.db.Answer(must(d.findRun(run)), item.ID, workflow.Answer{Topic: item.Topic, Action: action, Note: "Seen."}))
	require.NoError(d.t, d.db.Reap())
}

func TestAnAnswerStoredJustBeforeACrashIsNotAskedForAgain(t *testing.T) {
	d := newDesk(t)
	first := d.run(d.add("Rounds", "nodes: [{id: l, kind: loop, count: 2, body: [{id: ok, kind: approval}]}]"))
	d.answerAndCrash(first.ID, workflow.Reject)

	second := d.resume(ResumeRequest{Run: first.ID})
	assert.Equal(t, workflow.Rejected, stepOf(second, "l[0]/ok").Port)
	assert.Equal(t, "Seen.", stepOf(second, "l[0]/ok").Answer.Note)
	assert.Equal(t, workflow.Waiting, stepOf(second, "l[1]/ok").Status)
	assert.Equal(t, workflow.Succeeded, d.answer(workflow.Approve, "").Status)
}

func TestARunIsNotInterruptedBetweenItsOwnerAndWhoeverAnswersIt(t *testing.T) {
	d := newDesk(t)
	id := d.run(d.add("Ask", "nodes: [{id: ok, kind: approval}]")).ID
	item, run := must(d.Inbox.List())[0], must(d.findRun(id))
	// Someone who merely looks holds the lock shared, and so keeps the answerer from it.
	looker := flock.New(filepath.Join(d.home, "locks", id))
	require.True(t, must(looker.TryRLock()))
	answered := make(chan error)
	go func() {
		_, err := d.Inbox.Answer(item.ID, workflow.Approve, "")
		answered <- err
	}()
	d.until(func() bool { return len(must(d.db.Signals(run)).Replies) > 0 })

	assert.Equal(t, workflow.Running, must(d.findRun(id)).Status)
	require.NoError(t, looker.Unlock())
	require.NoError(t, <-answered)
	assert.Equal(t, workflow.Succeeded, d.finish(id).Status)
}

func TestAStoredAnswerDoesNotStandForAnotherQuestion(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.db.Remember("Pay", "sum", workflow.Value("9")))
	first := d.run(d.add("Pay", `nodes: [{id: ok, kind: approval, message: "Pay {{ state.sum }}?"}]`))
	d.answerAndCrash(first.ID, workflow.Approve)
	require.NoError(t, d.db.Remember("Pay", "sum", workflow.Value("900")))

	assert.Equal(t, workflow.Waiting, d.resume(ResumeRequest{Run: first.ID}).Status)
	assert.Equal(t, "Pay 900?", must(d.Inbox.List())[0].Message)
}
