package store

import (
	"errors"
	"os"
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Run is a run's own row.
type Run struct {
	Number      int `gorm:"primaryKey"`
	ID          string
	Workflow    string
	WorkflowID  string
	Status      workflow.Status
	Trigger     string
	ResumedFrom string
	ContinuedAs string
	Workspace   string
	StartedAt   time.Time
	EndedAt     *time.Time
	Worked      time.Duration
	Failure     *workflow.Failure `gorm:"serializer:json"`
	Culprit     string
	CancelAsked bool
	// ScheduleID is the schedule or webhook that the run counts against, and Key a caller's idempotency key.
	ScheduleID string
	Key        string
	// Card is the person's card that the run works on, if any.
	Card string
	// Title says what the run is about, where its workflow's name does not.
	Title string
}

// TrialTrigger is the Trigger of a run that tries a part of a workflow from the editor.
const TrialTrigger = "trial"

// IsTrial reports whether the run is a trial, or continues one.
func (r *Run) IsTrial() bool { return r.Trigger == TrialTrigger }

// ByHand reports whether a person started the run: directly, as a trial or through the assistant.
func (r *Run) ByHand() bool { return r.Trigger != "schedule" && r.Trigger != "webhook" }

// Order is all that a run is given when it starts. It never changes.
type Order struct {
	Snapshot *workflow.Snapshot
	Inputs   workflow.Value
	Limits   workflow.Limits
	// Trigger is the id of the node that fired; a run by hand has none.
	Trigger string
	// From is the path of the step that a resumed run was told to run again.
	From string
	// Consented lets its commands run where they cannot be confined.
	Consented bool
	// Notes is the first value of the run's notes.
	Notes workflow.Value
}

type runValue struct {
	Run   int    `gorm:"primaryKey"`
	Name  string `gorm:"primaryKey"`
	Value string
}

// CreateRun stores a new run, which this process then owns. A run that it continues must be owned too.
// If given, claim is called first in the same transaction, and its error leaves no run.
func (s *Store) CreateRun(run *Run, order *Order, claim func(*Store) error) (*Ownership, error) {
	run.ID, run.Status, run.StartedAt = newID(), workflow.Running, time.Now().UTC()
	if run.Workspace == "" {
		run.Workspace = s.WorkFolder(run.ID)
	}
	owned, err := s.Own(run)
	if err != nil {
		return nil, err
	}
	err = s.write(func(tx *gorm.DB) error {
		if err := carryMail(tx, run); err != nil {
			return err
		}
		if claim != nil {
			if err := claim(s.within(tx)); err != nil {
				return err
			}
		}
		if err := tx.Create(run).Error; err != nil {
			return err
		}
		return errors.Join(
			s.putValue(tx, run, "snapshot", workflow.ValueOf(order.Snapshot)),
			s.putValue(tx, run, "inputs", order.Inputs),
			s.putValue(tx, run, "terms", workflow.ValueOf(terms{order.Limits, order.Trigger, order.From, order.Consented})),
			s.putValue(tx, run, notesName, order.Notes),
			markContinued(tx, run))
	}, RunsTopic)
	if err != nil {
		owned.Release(true)
		return nil, err
	}
	return owned, nil
}

type terms struct {
	Limits    workflow.Limits
	Trigger   string
	From      string
	Consented bool
}

// markContinued links the run that this one continues to it, and closes that one's open questions.
func markContinued(tx *gorm.DB, run *Run) error {
	if run.ResumedFrom == "" {
		return nil
	}
	var earlier Run
	if err := tx.Take(&earlier, "id = ?", run.ResumedFrom).Error; err != nil {
		return err
	}
	earlier.ContinuedAs = run.ID
	if earlier.Status == workflow.Waiting {
		earlier.Status, earlier.EndedAt = workflow.Interrupted, &run.StartedAt
	}
	return errors.Join(tx.Save(&earlier).Error, tx.Delete(&question{}, "run = ? AND answer IS NULL", earlier.Number).Error,
		announce(tx, RunTopic(earlier.ID), InboxTopic))
}

func (s *Store) putValue(tx *gorm.DB, run *Run, name string, value workflow.Value) error {
	if value == nil {
		return nil
	}
	column, err := s.pack(run.ID, value)
	if err != nil {
		return err
	}
	return upsert(tx).Create(&runValue{run.Number, name, column}).Error
}

// value is nil if the run has none of that name.
func (s *Store) value(run *Run, name string) (workflow.Value, error) {
	var row runValue
	if err := s.reader.Limit(1).Find(&row, "run = ? AND name = ?", run.Number, name).Error; err != nil {
		return nil, err
	}
	return s.unpack(run.ID, row.Value)
}

// Reopen marks a run that waited, or was interrupted, as running again.
func (s *Store) Reopen(run *Run) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Model(run).Updates(map[string]any{"status": workflow.Running, "ended_at": nil}).Error
	}, RunsTopic, RunTopic(run.ID))
}

// Conclude records where the engine left a run. It refuses to park one as waiting while an answer
// or a cancel is unread, so that neither is ever left without a process to act on it.
func (s *Store) Conclude(run *Run, result engine.Result) (concluded bool, err error) {
	err = s.write(func(tx *gorm.DB) error {
		update := Run{Status: result.Status, Worked: result.Worked, Failure: result.Failure, Culprit: result.Culprit}
		if result.Status != workflow.Waiting {
			update.EndedAt = new(time.Now().UTC())
		} else if unread, err := s.within(tx).Signals(run); err != nil || unread.Cancel || len(unread.Replies) > 0 {
			return err
		}
		if result.Status.Settled() {
			if err := tx.Delete(&question{}, "run = ?", run.Number).Error; err != nil {
				return err
			}
		}
		if err := s.interruptSteps(tx, run); err != nil {
			return err
		}
		concluded = true
		return errors.Join(tx.Model(run).Updates(update).Error, s.putValue(tx, run, "output", result.Output))
	}, RunsTopic, RunTopic(run.ID), InboxTopic)
	return concluded, err
}

// AskToCancel leaves a request that the run's owner watches for.
func (s *Store) AskToCancel(run *Run) error {
	return s.write(func(tx *gorm.DB) error { return tx.Model(run).Update("cancel_asked", true).Error })
}

// DeleteRun removes a run with its files. With the last run that uses a workspace go its history and,
// if Troupe made it, the folder; one that a person chose is never touched.
func (s *Store) DeleteRun(run *Run) (lastInWorkspace bool, err error) {
	var sharing int64
	err = s.write(func(tx *gorm.DB) error {
		// The announcement comes first: were the newest change deleted, its version would be given out again.
		return errors.Join(announce(tx, RunsTopic, InboxTopic), tx.Delete(&change{}, "topic = ?", RunTopic(run.ID)).Error,
			tx.Delete(run).Error, tx.Delete(&mail{}, "run_id = ?", run.ID).Error,
			tx.Model(&Run{}).Where("workspace = ?", run.Workspace).Count(&sharing).Error)
	})
	if err != nil {
		return false, err
	}
	if sharing == 0 {
		err = os.RemoveAll(s.HistoryFolder(run.Workspace))
		if s.IsWorkFolder(run.Workspace) {
			err = errors.Join(err, os.RemoveAll(run.Workspace), ignoreMissing(os.Remove(s.HoldFile(run.Workspace))))
		}
	}
	return sharing == 0, errors.Join(err, os.RemoveAll(s.RunFolder(run.ID)))
}

// GiveSpaceBack shrinks the database after deletions.
func (s *Store) GiveSpaceBack() error {
	// The pragma frees one page for each row that is read from it.
	rows, err := s.writer.Raw("PRAGMA incremental_vacuum").Rows()
	if err != nil {
		return err
	}
	for rows.Next() {
		continue
	}
	return errors.Join(rows.Err(), rows.Close(), s.writer.Exec("PRAGMA wal_checkpoint(TRUNCATE)").Error)
}
