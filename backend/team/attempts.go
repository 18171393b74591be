package team

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"troupe/backend/workflow"
)

// match pairs each ready task with its assignee, or with an idle member. Nobody gets two.
func (b *Board) match() (pairs []Attempt) {
	if b.replaying() {
		return nil // What is done may yet turn out differently.
	}
	idle := func(name string) bool {
		return b.WorkOf(name) == nil && !slices.ContainsFunc(pairs, func(pair Attempt) bool { return pair.Member == name })
	}
	// Assigned tasks go first, so that one which anyone could do does not take their member.
	for _, assigned := range []bool{true, false} {
		for i := range b.Tasks {
			task := &b.Tasks[i]
			if assigned != (task.Assignee != "") || !b.Ready(task) || b.Pending != "" && i >= b.Planned {
				continue
			}
			candidates := b.names()
			if assigned {
				candidates = []string{task.Assignee}
			}
			if j := slices.IndexFunc(candidates, idle); j >= 0 {
				pairs = append(pairs, Attempt{Task: task.ID, Member: candidates[j]})
			}
		}
	}
	return pairs
}

// Dispatch starts an attempt at each task that can have one. The first takes that place among the step's children.
func (b *Board) Dispatch(child int) []Attempt {
	started := b.match()
	for i := range started {
		attempt := &started[i]
		if last := b.LastAttempt(attempt.Task); last != nil {
			attempt.Number = last.Number
		}
		attempt.Number, attempt.Child, attempt.Live = attempt.Number+1, child+i, true
		b.Task(attempt.Task).State, b.Attempts = Running, append(b.Attempts, *attempt)
	}
	return started
}

// End records how a child came out. A revoked attempt changes nothing, and nor does an end that is already known.
// A task whose report or stamp differs from the last has been done anew.
func (b *Board) End(child int, report workflow.Value, stamp uint64, failure *workflow.Failure) {
	attempt := find(b.Attempts, func(each *Attempt) bool { return each.Live && each.Child == child })
	if attempt == nil {
		return
	}
	if attempt.Live, attempt.Replayed = false, false; attempt.Revoked {
		return
	}
	task, digest := b.Task(attempt.Task), sha256.Sum256(fmt.Appendf(nil, "%d %s", stamp, report))
	state, outcome := Done, hex.EncodeToString(digest[:8])
	if failure != nil {
		state, outcome = Failed, fmt.Sprintf("%.2000s", failure.Message)
	}
	if task.State = state; task.Outcome == outcome {
		return
	}
	if task.Outcome != "" {
		b.reopenAfter(task.ID)
	}
	if task.Outcome, task.Untold = outcome, true; state == Done && !task.FollowUp {
		b.Idle = 0
	}
}

// reopenAfter has the tasks done again that built on a report which has changed.
func (b *Board) reopenAfter(id string) {
	changed := []string{id}
	for i := range b.Tasks {
		task := &b.Tasks[i]
		if task.State != Cancelled && slices.ContainsFunc(task.DependsOn, func(each string) bool { return slices.Contains(changed, each) }) {
			task.State, changed = Open, append(changed, task.ID)
			_ = b.withdraw(task.ID, Open) // It exists, and is open.
		}
	}
}

// Revoked lists the attempts whose workers have yet to stop.
func (b *Board) Revoked() (revoked []Attempt) {
	for _, attempt := range b.Attempts {
		if attempt.Live && attempt.Revoked {
			revoked = append(revoked, attempt)
		}
	}
	return revoked
}

// StopRevoked names the children to stop. A replayed one has no worker, and ends by itself.
func (b *Board) StopRevoked(stop func(child int)) {
	for _, attempt := range b.Revoked() {
		if !attempt.Replayed {
			stop(attempt.Child)
		}
	}
}

// Replay moves a board into a resumed run, and lists the earlier run's children that it is to have:
// each task's latest attempt, which is reused if it succeeded and otherwise goes on. Those that succeeded come first.
// A team that is woken tries no failed task again and, if its captain is outside, leaves what is done where it is.
func (b *Board) Replay(earlierRun string, woken bool) (earlier []int) {
	var done, unfinished []*Attempt
	for i := range b.Attempts {
		attempt := &b.Attempts[i]
		task := b.Task(attempt.Task)
		if attempt.Child < 0 {
			continue
		}
		stays := woken && (task.State == Failed || task.State == Done && b.Seat != nil)
		if stays || attempt.Revoked || attempt != b.LastAttempt(task.ID) || task.State == Open || task.State == Cancelled {
			attempt.Child, attempt.Run, attempt.Live, attempt.Replayed = -1, earlierRun, false, false
			continue
		}
		if attempt.Replayed = attempt.Replayed || task.State == Done; attempt.Replayed {
			done = append(done, attempt)
		} else {
			unfinished = append(unfinished, attempt)
		}
		task.State = Running
	}
	for child, attempt := range append(done, unfinished...) {
		earlier = append(earlier, attempt.Child)
		attempt.Child, attempt.Live = child, true
	}
	b.Idle, b.Asked = 0, nil
	return earlier
}

func (b *Board) replaying() bool {
	return slices.ContainsFunc(b.Attempts, func(attempt Attempt) bool { return attempt.Replayed })
}
