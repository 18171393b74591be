package service

import (
	"cmp"
	"fmt"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// PlanResume says what Resume would do. It finds out by rehearsing on the real engine, so the two cannot disagree.
func (r *Runs) PlanResume(request ResumeRequest) (ResumePlan, error) {
	earlier, err := r.findRun(request.Run)
	if err != nil {
		return ResumePlan{}, err
	}
	next, err := r.resumption(earlier, request)
	if err != nil {
		return ResumePlan{}, err
	}
	plan := ResumePlan{Steps: []PlannedStep{}, Problems: orEmpty(next.ready.problems), Limits: next.order.Limits, Edited: r.edited(earlier)}
	line, err := r.lineOf(earlier.ID)
	if err != nil {
		return plan, err
	}
	total, err := r.totalOf(line)
	if plan.Spent, plan.CostUSD = total.Usage, total.CostUSD(); err != nil || len(plan.Problems) > 0 {
		return plan, err
	}
	if !next.order.Consented && next.stored.Consent != digestOf(next.order.Snapshot) {
		plan.Unconfined = r.unconfined(next.ready)
	}
	equipped, problems, err := r.equip(next.order.Snapshot, next.ready.needs)
	if plan.Problems = orEmpty(problems); err == nil {
		plan.Steps, err = r.rehearse(next, equipped)
	}
	return plan, err
}

func (c *core) edited(run *store.Run) bool {
	had, err := c.db.Snapshot(run)
	if err != nil || run.WorkflowID == "" || run.IsTrial() {
		return false
	}
	now, _, err := c.load(run.WorkflowID, "")
	return err == nil && versionOf(now.snapshot) != versionOf(had)
}

// rehearsed keeps, in place of a journal, how each step of a rehearsal came out.
type rehearsed map[string]engine.Record

func (r rehearsed) Write(changes engine.Changes) {
	for _, step := range changes.Steps {
		r[step.Path] = step
	}
}

func (rehearsed) Sync() error { return nil }

func (c *core) rehearse(next *resumption, equipped *nodes.Run) ([]PlannedStep, error) {
	job, _, err := c.jobFor(next.run, next.order, equipped, true)
	if err == nil {
		err = c.place(equipped, next.run, next.order)
	}
	if err != nil {
		return nil, err
	}
	if branch, err := c.inheritedBranch(next.run); err != nil {
		return nil, err
	} else if branch != nil {
		c.placeOnBranch(equipped, branch)
	}
	equipped.Record = c.recordOf(next.run, c.db.Journal(next.run, nil))
	rehearsal, err := equipped.Rehearse(c.life)
	if err != nil {
		return nil, err
	}
	steps := rehearsed{}
	job.Kinds, job.Journal, job.Limits = rehearsal, steps, workflow.Limits{}
	engine.Run(c.life, job)

	reusedWithin := map[string]int{}
	for path, prospect := range rehearsal.Prospects {
		if top := workflow.TopOf(path); top != path && prospect <= nodes.Rechecks {
			reusedWithin[top]++
		}
	}
	graph := workflow.NewPlan(job.Snapshot.Document.Nodes)
	planned := make([]PlannedStep, len(graph.Nodes))
	// forced marks the nodes after which nothing can be reused.
	forced := make([]bool, len(graph.Nodes))
	for _, i := range graph.Order() {
		node, before := graph.Nodes[i], job.Earlier[graph.Nodes[i].ID]
		for _, edge := range graph.Needs[i] {
			forced[i] = forced[i] || forced[edge.From]
		}
		step, reached := steps[node.ID]
		plan, why := planFor(step, rehearsal.Prospects[node.ID], reusedWithin[node.ID])
		switch succeeded := len(before) > 0 && before[0].Status == workflow.Succeeded; {
		case node.ID == job.From:
			plan, why = "run", "You chose to run again from here."
		case plan != "run" || !succeeded:
		case reached:
			why = "It, its role or what it depends on has changed."
		case forced[i]:
			why = "It follows a step that runs again."
		default:
			plan, why = "depends", "It is reused if the steps before it give what they gave before."
		}
		planned[i] = PlannedStep{Path: node.ID, Title: titleOf(node, step, before), Plan: plan, Why: why}
		writes := equipped.Traits(job.Snapshot.Document, node).Writes
		forced[i] = forced[i] || node.ID == job.From || writes && plan != "reuse" && plan != "skip" && plan != "depends"
	}
	return planned, nil
}

func titleOf(node *workflow.Node, step engine.Record, before []*engine.Earlier) string {
	if len(before) > 0 {
		return cmp.Or(step.Title, before[0].Title, node.Title)
	}
	return cmp.Or(step.Title, node.Title)
}

func planFor(step engine.Record, prospect nodes.Prospect, reusedWithin int) (plan, why string) {
	switch {
	case step.Status == workflow.Skipped:
		return "skip", step.Why
	case prospect == nodes.Rechecks:
		return "reuse", "Its work is kept. The workspace was changed outside the run, so its checks run again."
	case step.Pinned:
		return "reuse", "Its output is pinned."
	case step.Disabled:
		return "skip", "It is disabled, and hands its input on."
	case step.Reused:
		return "reuse", "It succeeded, and nothing that it depends on has changed."
	case prospect == nodes.CarriesOn:
		return "continue", "It goes on from its last recorded turn."
	case prospect == nodes.AsksFirst:
		return "run", "Its outcome was lost, so it asks you before it acts again."
	case reusedWithin > 0:
		return "continue", fmt.Sprintf("At least %d of the steps within it are reused.", reusedWithin)
	}
	return "run", "It has yet to succeed."
}
