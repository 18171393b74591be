package service

import (
	"context"
	"errors"
	"reflect"
	"time"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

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
func (*Schedules) DefaultDaily() workflow.Limits { return defaultDaily() }

func defaultDaily() workflow.Limits {
	return workflow.Limits{Tokens: new(5_000_000), CostUSD: new(10.0)}
}

// dayOf is the start of the day in a schedule's zone.
func (c *core) dayOf(row *store.Schedule) time.Time {
	zone, err := schedule.LoadZone(row.Terms.Rule.Zone)
	if err != nil {
		zone = time.Local
	}
	year, month, day := c.now().In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// dailyBudget is one schedule's budget for one day.
type dailyBudget struct {
	*engine.Budget
	day    time.Time
	limits workflow.Limits
}

// Admit words a refusal for the day, since the engine's words are about one run.
func (d *dailyBudget) Admit(ctx context.Context, tokens int, costUSD float64) (func(workflow.Usage, *float64), error) {
	done, err := d.Budget.Admit(ctx, tokens, costUSD)
	if err != nil && ctx.Err() == nil {
		err = workflow.Fail(workflow.BudgetFailure, "The daily budget of the schedule or webhook that started this run is used up. Raise it on the Schedules page, or continue the run by hand.")
	}
	return done, err
}

func (c *core) readDaily(row *store.Schedule) (*dailyBudget, error) {
	day, limits := c.dayOf(row), row.Terms.Daily.Over(defaultDaily())
	spent, err := c.db.SpentSince(row.ID, day)
	return &dailyBudget{engine.NewBudget(limits, spendingOf(spent)), day, limits}, err
}

func (c *core) daySpent(row *store.Schedule) (bool, error) {
	daily, err := c.readDaily(row)
	if err != nil {
		return false, err
	}
	_, refusal := daily.Admit(c.life, 0, 0)
	return refusal != nil, nil
}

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
	var daily *dailyBudget
	if err == nil {
		daily, err = c.readDaily(row)
	}
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, other := range c.active {
		if other.run.ScheduleID == row.ID && other.daily != nil && other.daily.day.Equal(daily.day) && reflect.DeepEqual(other.daily.limits, daily.limits) {
			daily = other.daily
		}
	}
	a.daily = daily
	return agent.Budgets{own, daily}, nil
}

// isUnattended is false for a run that a person started or continued, though it belongs to a schedule.
func isUnattended(run *store.Run) bool {
	return run.Trigger != "manual" && !run.IsTrial() && run.ResumedFrom == ""
}
