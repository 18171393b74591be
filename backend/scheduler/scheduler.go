// Package scheduler claims the slots that are due and starts their runs. Any number of processes may do so at once.
package scheduler

import (
	"context"
	"errors"
	"time"

	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	// The wall clock is read this often, since timers stand still while a machine sleeps.
	tickPeriod = 500 * time.Millisecond
	// A longer silence between two ticks, or a clock further behind a cursor, means sleep or a change of the clock.
	clockSlack = 3 * time.Second
	// A run that starts later than this after its slot is late, even if Troupe was awake.
	punctual = time.Minute
	// A slot is left to the background service for this long, so that closing a window interrupts no scheduled run.
	deference = 10 * time.Second
)

// The reasons for which a slot is skipped.
const (
	overlapping = "overlap"
	heldUp      = "waiting"
	overBudget  = "budget"
	paused      = "paused"
)

// Scheduler is one process's view of the clock.
type Scheduler struct {
	DB *store.Store
	// Now has no monotonic reading, which would hide sleep and changes of the clock.
	Now func() time.Time
	// Defers reports whether another process should fire the slots.
	Defers func() bool
	// Start starts a schedule's run. claim shares the transaction that stores it, and may refuse it.
	Start func(row *store.Schedule, run *store.Run, claim func(*store.Store) error) error
	// Alert tells a person about a schedule.
	Alert func(row *store.Schedule, what, body string)

	// awake is since when it has been looking without a break, and seen when it last looked.
	awake, seen time.Time
}

// Tick deals with all that is due, and says how long to wait for the next.
func (s *Scheduler) Tick(ctx context.Context) (time.Duration, error) {
	now := s.Now()
	if now.Sub(s.seen).Abs() > clockSlack {
		s.awake = now
	}
	agenda, err := s.DB.Agenda()
	due := agenda.NextAt > 0 && agenda.NextAt <= now.Unix() || agenda.Cursor > now.Add(clockSlack).Unix()
	overdue := agenda.NextAt > 0 && agenda.NextAt < now.Add(-deference).Unix()
	if (due || agenda.Queued) && !overdue && s.Defers() {
		due, agenda.Queued = false, false
	}
	if err == nil && (due || agenda.Queued) {
		err = s.DB.Reap()
	}
	if err == nil && due {
		err = s.DB.Atomically(s.claimDue)
	}
	if err == nil && (due || agenda.Queued) {
		err = s.startQueued(ctx)
	}
	s.seen = s.Now()
	if wait := time.Unix(agenda.NextAt, 0).Sub(s.seen); wait > 0 {
		return min(wait, tickPeriod), err
	}
	return tickPeriod, err
}

// claimDue moves each due schedule's cursor on in the transaction that records its slots, so each slot is claimed once.
func (s *Scheduler) claimDue(db *store.Store) error {
	now := s.Now()
	due, err := db.DueSchedules(now.Unix(), now.Add(clockSlack).Unix())
	for i := 0; i < len(due) && err == nil; i++ {
		err = s.claim(db, &due[i], now)
	}
	return err
}

func (s *Scheduler) claim(db *store.Store, row *store.Schedule, now time.Time) error {
	table, err := row.Terms.Rule.Read()
	if err != nil {
		row.NextAt = 0
		return errors.Join(db.SaveSchedule(row), db.AddSlot(slotAt(row, now, store.Refused, err.Error())))
	}
	latest, missed := table.Due(time.Unix(row.Cursor, 0), now)
	if latest.IsZero() {
		// The clock was set back. The slots that have run keep their records, and so do not run again.
		Advance(row, table, now)
		return db.SaveSchedule(row)
	}
	Advance(row, table, latest)
	slot := slotAt(row, latest, store.Queued, "")
	slot.Late = latest.Before(s.awake.Add(-tickPeriod)) || now.Sub(latest) > punctual
	queued, err := db.QueuedSlots(row.ID)
	if slot.Late && len(queued) > 0 {
		// It was still waiting its turn when the gap began, and is now as stale as the slots in it.
		queued[0].Outcome, queued[0].Late = store.Missed, false
		err, queued = db.SettleSlot(queued[0]), nil
	}
	if missed.Count > 0 {
		gap := slotAt(row, missed.First, store.Missed, "")
		gap.Until, gap.Count = missed.Last.Unix(), missed.Count
		err = errors.Join(err, db.AddSlot(gap))
	}
	switch {
	case slot.Late && row.Terms.Rule.Missed == "skip":
		slot = slotAt(row, latest, store.Missed, "")
	case len(queued) > 0:
		// One slot at most waits its turn, so a backlog never comes out as a burst.
		slot = slotAt(row, latest, store.Skipped, overlapping)
	}
	return errors.Join(err, db.SaveSchedule(row), db.AddSlot(slot))
}

// Advance moves a schedule's cursor, and finds its next slot.
func Advance(row *store.Schedule, table *schedule.Timetable, cursor time.Time) {
	row.Cursor, row.NextAt = cursor.Unix(), max(table.Next(cursor).Unix(), 0)
}

func slotAt(row *store.Schedule, at time.Time, outcome, reason string) store.Slot {
	return store.Slot{ScheduleID: row.ID, At: at.Unix(), Until: at.Unix(), Count: 1, Outcome: outcome, Reason: reason}
}

func (s *Scheduler) startQueued(ctx context.Context) error {
	queued, err := s.DB.QueuedSlots("")
	for _, slot := range queued {
		// Another process may have settled the slot, or a person deleted its schedule.
		if failure := s.startSlot(ctx, slot); ctx.Err() != nil {
			return nil
		} else if !errors.Is(failure, store.ErrNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// startSlot starts a claimed slot's run, leaves it to wait its turn, or records why it has none.
func (s *Scheduler) startSlot(ctx context.Context, slot store.Slot) error {
	row, err := s.DB.Schedule(slot.ScheduleID)
	if err != nil {
		return err
	}
	reason, err := s.obstacle(ctx, row)
	if err != nil || row.Terms.Rule.Overlap == "queue" && (reason == overlapping || reason == heldUp) {
		return err
	}
	if reason != "" {
		if slot.Outcome, slot.Reason, slot.Late = store.Skipped, reason, false; reason == overBudget {
			s.Alert(row, "has used its daily budget", "Its slots are skipped until tomorrow.")
		}
		return s.DB.SettleSlot(slot)
	}
	run, taken := &store.Run{Trigger: "schedule"}, false
	err = s.Start(row, run, func(db *store.Store) error {
		slot.Outcome, slot.RunID, slot.Late = store.Ran, run.ID, slot.Late || s.Now().Sub(time.Unix(slot.At, 0)) > punctual
		live, err := db.LiveRuns(row.ID)
		if err == nil && len(live) == 0 {
			err = db.SettleSlot(slot)
		}
		// The slot's record, or the next tick, says what became of one that is taken.
		if taken = len(live) > 0 || errors.Is(err, store.ErrNotFound); taken {
			return store.ErrNotFound
		}
		return err
	})
	if err == nil || taken {
		return nil
	}
	slot.Outcome, slot.Reason, slot.Late, slot.RunID = store.Refused, err.Error(), false, ""
	s.Alert(row, "could not start", slot.Reason)
	return s.DB.SettleSlot(slot)
}

// obstacle is the reason why a schedule may start no run now, if there is one.
func (s *Scheduler) obstacle(ctx context.Context, row *store.Schedule) (string, error) {
	if !row.Enabled {
		return paused, nil
	}
	live, err := s.DB.LiveRuns(row.ID)
	switch {
	case len(live) > 0 && live[0].Status == workflow.Waiting:
		return heldUp, nil
	case len(live) > 0 || err != nil:
		return overlapping, err
	}
	if spent, err := DaySpent(ctx, s.DB, row, s.Now()); err != nil || spent {
		return overBudget, err
	}
	return "", nil
}
