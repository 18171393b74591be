package service

import (
	"errors"
	"log/slog"
	"time"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/scheduler"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Runs whose process has died are looked for this often.
const lookoutPeriod = 10 * time.Second

// RunSchedules fires the schedules that are on until the services close. Any number of processes may do so at once.
func (s *Services) RunSchedules() {
	s.inBackground(func() {
		watch, fault := s.scheduler(), ""
		for wait := time.Duration(0); s.pause(wait); {
			var err error
			if wait, err = watch.Tick(s.life); err != nil && err.Error() != fault {
				slog.Error("schedules cannot fire", "error", err)
				s.alert("scheduler", "Troupe's schedules cannot fire", err.Error())
			}
			fault = messageOf(err)
		}
	})
	s.inBackground(func() {
		for going := true; going; going = s.pause(lookoutPeriod) {
			_ = s.alertAboutInterrupted() // The next look tries again.
		}
	})
}

func (c *core) scheduler() *scheduler.Scheduler {
	return &scheduler.Scheduler{
		DB: c.db, Now: c.wallClock, Defers: c.servedElsewhere, Alert: c.alertOfSchedule,
		Start: func(row *store.Schedule, run *store.Run, claim func(*store.Store) error) error {
			return c.startPublished(row, run, nil, claim)
		},
	}
}

// wallClock drops the monotonic reading, which would hide sleep and changes of the clock.
func (c *core) wallClock() time.Time { return c.now().Round(0) }

// RunNow starts a run by hand, as a schedule that is on would at its next slot, and gives its id.
func (s *Schedules) RunNow(workflowID, node string) (string, error) {
	stored, found, err := findPairing(s.db, workflowID, node)
	if err != nil {
		return "", err
	}
	if !found.on() {
		return "", refuse(Conflict, "This is switched off, so it has no published version to run. Switch it on, or run %s from its canvas.", stored.Name)
	}
	if err := s.db.Reap(); err != nil {
		return "", err
	}
	run := &store.Run{Trigger: "manual"}
	err = s.startPublished(found.row, run, nil, func(db *store.Store) error {
		live, err := db.LiveRuns(found.row.ID)
		if len(live) > 0 && !found.row.Webhook {
			return refuse(Conflict, "Its last run is still %s. Let that end, or stop it.", live[0].Status)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return run.ID, nil
}

// startPublished starts a run of the published version. The members of a webhook's body go over the stored inputs.
func (c *core) startPublished(row *store.Schedule, run *store.Run, body []workflow.Member, claim func(*store.Store) error) error {
	publication, publicationErr := c.db.Publication(row.WorkflowID)
	stored, storedErr := c.db.Workflow(row.WorkflowID)
	preferences, preferencesErr := c.preferences()
	if err := errors.Join(publicationErr, storedErr, preferencesErr); err != nil {
		return err
	}
	doc := publication.Snapshot.Document
	// State goes by name, and has followed any change of it.
	doc.Name = stored.Name
	for i := range doc.Nodes {
		if doc.Nodes[i].ID == row.Node {
			nodes.SetRule(&doc.Nodes[i], row.Terms.Rule)
		}
	}
	given, _ := storedInputs(doc, row) // They were checked against this version.
	var members []workflow.Member
	for name, value := range given {
		members = append(members, workflow.Member{Key: name, Value: value})
	}
	inputs, problems := inputsFrom(doc, workflow.ObjectOf(append(members, body...)))
	if len(problems) > 0 {
		return refuseProblems(doc.Name+" cannot run with these inputs.", problems)
	}
	workspace, err := c.checkWorkspace(row.Terms.Workspace)
	if err != nil {
		return err
	}
	run.Workflow, run.WorkflowID, run.ScheduleID, run.Workspace = doc.Name, row.WorkflowID, row.ID, workspace
	return c.create(run, &store.Order{
		Snapshot: publication.Snapshot, Inputs: inputs, Limits: doc.Limits.Over(preferences.Budget), Trigger: row.Node, Consented: publication.Consented,
	}, claim)
}

// DefaultDaily is the daily budget of a schedule or a webhook that sets none.
func (*Schedules) DefaultDaily() workflow.Limits { return scheduler.DefaultDaily() }

// budgetOf holds an unattended run to its schedule's daily budget as well as its own. A webhook's
// runs in this process share one, so that together they cannot overshoot it.
func (c *core) budgetOf(a *activeRun, own *engine.Budget) (agent.Budget, error) {
	if !isUnattended(a.run) {
		return own, nil
	}
	row, err := c.db.Schedule(a.run.ScheduleID)
	if errors.Is(err, store.ErrNotFound) {
		return own, nil
	}
	var daily *scheduler.Daily
	if err == nil {
		daily, err = scheduler.ReadDaily(c.db, row, c.now())
	}
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, other := range c.active {
		if other.run.ScheduleID == row.ID && daily.Same(other.daily) {
			daily = other.daily
		}
	}
	a.daily = daily
	return agent.Budgets{own, daily}, nil
}

// isUnattended is false for a run that a person started or continued, though it belongs to a schedule.
func isUnattended(run *store.Run) bool {
	return !run.ByHand() && run.ResumedFrom == ""
}
