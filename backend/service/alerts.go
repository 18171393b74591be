package service

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

// The same news of the same schedule is given once in this time, however often it fires.
const alertPeriod = time.Hour

// alerts tells a person who is not looking about unattended runs.
type alerts struct {
	send  func(title, body string) error
	mutex sync.Mutex
	last  map[string]time.Time
}

func (c *core) alert(subject, title, body string) {
	title, body = c.language().Word(title), c.language().Said(fmt.Sprintf("%.300s", body))
	a := &c.alerts
	a.mutex.Lock()
	defer a.mutex.Unlock()
	now := c.wallClock()
	for old, at := range a.last {
		if now.Sub(at).Abs() >= alertPeriod {
			delete(a.last, old)
		}
	}
	if _, told := a.last[subject+title]; told {
		return
	}
	if a.last == nil {
		a.last = map[string]time.Time{}
	}
	a.last[subject+title] = now
	c.inBackground(func() {
		if err := a.send(title, body); err != nil {
			slog.Info("no desktop took this notification", "title", title)
		}
	})
}

func (c *core) alertOfSchedule(row *store.Schedule, what, body string) {
	if stored, err := c.db.Workflow(row.WorkflowID); err == nil {
		c.alert(row.ID, stored.Name+" "+c.language().Word(what), body)
	}
}

// announced holds the interrupted runs that a person has been told of, under the one name "interrupted".
const announced store.Shelf[[]string] = "announced"

// alertAboutInterrupted speaks for the processes that died with an unattended run. Each run is reported by one process, once.
func (c *core) alertAboutInterrupted() error {
	if err := c.db.Reap(); err != nil {
		return err
	}
	// Asked first so that no news costs no write, and again where it is certain.
	_, news, err := unannounced(c.db)
	if err != nil || len(news) == 0 {
		return err
	}
	err = c.db.Atomically(func(db *store.Store) (err error) {
		var all []string
		// A process that is closing has just interrupted its own runs, and can no longer tell anyone.
		if all, news, err = unannounced(db); err != nil || c.life.Err() != nil {
			return cmp.Or(err, c.life.Err())
		}
		return announced.Put(db, "interrupted", all)
	})
	if err != nil {
		return err
	}
	for _, id := range news {
		if run, err := c.db.Run(id); err == nil && isUnattended(run) {
			c.alert(run.ScheduleID, c.language().Say("%s was interrupted", run.Workflow), "Troupe stopped while it ran. What it had done is kept: continue it from Runs.")
		}
	}
	return nil
}

func unannounced(db *store.Store) (all, news []string, err error) {
	all, allErr := db.InterruptedRuns()
	told, _, err := announced.Get(db, "interrupted")
	return all, slices.DeleteFunc(slices.Clone(all), func(id string) bool { return slices.Contains(told, id) }), errors.Join(allErr, err)
}

// alertAbout reports an unattended run that has failed, or waits for a person.
func (c *core) alertAbout(ended *store.Run) {
	if !isUnattended(ended) {
		return
	}
	run, err := c.db.Run(ended.ID)
	switch {
	case err != nil:
	case run.Status == workflow.Failed:
		c.alert(run.ScheduleID, c.language().Say("%s failed", run.Workflow), run.Failure.Message)
	case run.Status == workflow.Waiting && run.Trigger == "schedule":
		c.alert(run.ID, c.language().Say("%s is waiting for you", run.Workflow), "Answer in Troupe's Inbox. Until you do, its schedule starts no other run.")
	case run.Status == workflow.Waiting:
		c.alert(run.ScheduleID, c.language().Say("%s is waiting for you", run.Workflow), "Answer in Troupe's Inbox.")
	}
}
