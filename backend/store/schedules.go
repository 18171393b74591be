package store

import (
	"time"

	"gorm.io/gorm"

	"troupe/backend/schedule"
	"troupe/backend/workflow"
)

// Publication is the version of a workflow that its schedules and webhooks run.
type Publication struct {
	WorkflowID string `gorm:"primaryKey"`
	Digest     string
	Consented  bool
	At         time.Time
	Snapshot   *workflow.Snapshot `gorm:"serializer:json"`
}

// Schedule is a schedule or a webhook that has been set up.
type Schedule struct {
	ID         string
	WorkflowID string
	// Node is its node's id in the published version.
	Node    string
	Webhook bool
	Enabled bool
	// Every slot up to Cursor has been dealt with. NextAt is the one after, or 0 if none is to come.
	Cursor, NextAt int64
	SecretHash     string
	Terms          ScheduleTerms `gorm:"serializer:json"`
}

// ScheduleTerms say when a schedule's runs start, and with what.
type ScheduleTerms struct {
	Rule      schedule.Rule
	Inputs    map[string]string
	Workspace string
	// Daily bounds the tokens and the cost of one day's runs.
	Daily workflow.Limits
}

// Publish replaces a workflow's published version.
func (s *Store) Publish(publication *Publication) error {
	return s.write(func(tx *gorm.DB) error { return upsert(tx).Create(publication).Error }, SchedulesTopic)
}

// Publication finds a workflow's published version.
func (s *Store) Publication(workflowID string) (*Publication, error) {
	var found Publication
	return &found, s.reader.Take(&found, "workflow_id = ?", workflowID).Error
}

// Publications lists the published versions without their snapshots.
func (s *Store) Publications() (all []Publication, err error) {
	err = s.reader.Omit("snapshot").Find(&all).Error
	return all, err
}

// Schedules lists one workflow's schedules and webhooks or, given no id, everyone's.
func (s *Store) Schedules(workflowID string) (all []Schedule, err error) {
	err = s.reader.Where(&Schedule{WorkflowID: workflowID}).Order("rowid").Find(&all).Error
	return all, err
}

// Schedule finds one by its id.
func (s *Store) Schedule(id string) (*Schedule, error) {
	var found Schedule
	return &found, s.reader.Take(&found, "id = ?", id).Error
}

// SaveSchedule adds or replaces one. Call it in the transaction that read it.
func (s *Store) SaveSchedule(each *Schedule) error {
	if each.ID == "" {
		each.ID = newID()
	}
	return s.write(func(tx *gorm.DB) error { return upsert(tx).Create(each).Error }, SchedulesTopic)
}

// DeleteSchedule removes one with its slots. Its runs stay.
func (s *Store) DeleteSchedule(id string) error {
	return s.write(func(tx *gorm.DB) error { return tx.Delete(&Schedule{ID: id}).Error }, SchedulesTopic)
}

// Agenda is all that a scheduler needs to know while nothing is due.
type Agenda struct {
	// NextAt is the earliest slot to come, or 0, and Cursor the furthest that any schedule has got.
	NextAt, Cursor int64
	Queued         bool
}

// Agenda costs the same however many schedules there are.
func (s *Store) Agenda() (agenda Agenda, err error) {
	err = s.reader.Raw(`SELECT coalesce((SELECT min(next_at) FROM schedules WHERE next_at > 0), 0),
		coalesce((SELECT max(cursor) FROM schedules WHERE next_at > 0), 0),
		EXISTS (SELECT 1 FROM slots WHERE outcome = 'queued')`).Row().Scan(&agenda.NextAt, &agenda.Cursor, &agenda.Queued)
	return agenda, err
}

// DueSchedules lists those with a slot by now, or whose cursor is past that other time.
func (s *Store) DueSchedules(now, ahead int64) (due []Schedule, err error) {
	err = s.reader.Find(&due, "next_at > 0 AND (next_at <= ? OR cursor > ?)", now, ahead).Error
	return due, err
}

// ofSchedule lets SQLite use the partial index.
const ofSchedule = "schedule_id != '' AND schedule_id = ?"

// LiveRuns lists the runs that are running or waiting, of one schedule or, given no id, of any.
func (s *Store) LiveRuns(scheduleID string) (runs []Run, err error) {
	err = s.reader.Raw(`SELECT * FROM runs INDEXED BY runs_by_status WHERE status IN ('running', 'waiting')
		AND schedule_id != '' AND (schedule_id = ? OR ? = '')`, scheduleID, scheduleID).Scan(&runs).Error
	return runs, err
}

// InterruptedRuns gives the ids of the schedules' and webhooks' runs that were cut off and have not been continued.
func (s *Store) InterruptedRuns() (ids []string, err error) {
	err = s.reader.Raw(`SELECT id FROM runs INDEXED BY runs_by_status WHERE status = 'interrupted'
		AND schedule_id != '' AND continued_as = '' ORDER BY number`).Scan(&ids).Error
	return ids, err
}

// ScheduleRuns lists a schedule's newest runs.
func (s *Store) ScheduleRuns(scheduleID string, limit int) (runs []Run, err error) {
	err = s.reader.Order("number DESC").Limit(limit).Find(&runs, ofSchedule, scheduleID).Error
	return runs, err
}

// RunWithKey finds the run that a webhook's caller started with an idempotency key, or gives no id.
func (s *Store) RunWithKey(scheduleID, key string) (id string, err error) {
	err = s.reader.Model(&Run{}).Select("id").Limit(1).Where("key != '' AND schedule_id = ? AND key = ?", scheduleID, key).Scan(&id).Error
	return id, err
}

// SpentSince adds up the calls of a schedule's runs from a moment on.
func (s *Store) SpentSince(scheduleID string, moment time.Time) (Total, error) {
	const lately = "SELECT number FROM runs WHERE " + ofSchedule + " AND (ended_at IS NULL OR ended_at >= ?)"
	all, err := totals(s.reader.Where("at >= ? AND run IN ("+lately+")", moment.Unix(), scheduleID, moment.UTC()), "at > 0")
	if len(all) == 0 {
		return Total{}, err
	}
	return all[0], nil
}
