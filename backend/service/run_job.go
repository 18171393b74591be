package service

import (
	"errors"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// jobFor reads what the engine needs to start a run or carry it on, and what its budget has paid for so far.
func (c *core) jobFor(run *store.Run, order *store.Order, steps *nodes.Run, fresh bool) (job engine.Job, spent engine.Spending, err error) {
	job = engine.Job{Snapshot: order.Snapshot, Inputs: order.Inputs, Trigger: order.Trigger, Limits: order.Limits, Worked: run.Worked, From: order.From}
	earlier, err := c.lineOf(run.ResumedFrom)
	if err != nil || fresh && len(earlier) == 0 {
		return job, spent, err
	}
	if !fresh {
		if job.History, err = c.db.OpenHistory(run); err != nil {
			return job, spent, err
		}
	}
	if job.Earlier, steps.Unfinished, err = c.earlierSteps(sinceRest(order.Snapshot, earlier)); err != nil {
		return job, spent, err
	}
	total, err := c.totalOf(append(earlier, *run))
	return job, total.Spending(), err
}

// lineOf lists a run and those that it continues, newest first, as far as they have not been deleted.
func (c *core) lineOf(id string) (line []store.Run, err error) {
	for id != "" {
		run, err := c.db.Run(id)
		if errors.Is(err, store.ErrNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		line, id = append(line, *run), run.ResumedFrom
	}
	return line, nil
}

func (c *core) totalOf(runs []store.Run) (sum store.Total, err error) {
	totals, err := c.db.RunTotals(runs...)
	for _, total := range totals {
		sum.Usage, sum.KnownUSD, sum.Unpriced = sum.Usage.Plus(total.Usage), sum.KnownUSD+total.KnownUSD, sum.Unpriced+total.Unpriced
	}
	return sum, err
}

// earlierSteps gathers, newest first, the steps of a line of runs that hold anything to take over,
// and the State of each whose last try did not succeed.
func (c *core) earlierSteps(line []store.Run) (map[string][]*engine.Earlier, map[string]workflow.Value, error) {
	steps, unfinished := map[string][]*engine.Earlier{}, map[string]workflow.Value{}
	// A step that wrote, was undone, or was told to run again puts its older records out of reach.
	closed, tried := map[string]bool{}, map[string]bool{}
	for i := range line {
		run := &line[i]
		history, historyErr := c.db.History(run)
		undone, undoneErr := c.db.Undone(run)
		from, fromErr := c.db.From(run)
		unread, unreadErr := c.db.Signals(run)
		if err := errors.Join(historyErr, undoneErr, fromErr, unreadErr); err != nil {
			return nil, nil, err
		}
		for _, path := range undone {
			closed[path] = true
		}
		for path, step := range history.Steps {
			if at := slices.IndexFunc(unread.Replies, func(reply engine.Reply) bool { return reply.ID == step.Question }); at >= 0 {
				step.Reply = &unread.Replies[at].Answer
			}
			holdsWork := step.Status == workflow.Succeeded || step.Reply != nil || step.State != nil || step.Children > 0 || path == from
			known := slices.ContainsFunc(steps[path], func(newer *engine.Earlier) bool { return newer.Fingerprint == step.Fingerprint })
			if holdsWork && !known && !closed[path] {
				earlier := &engine.Earlier{Record: step, Run: run.ID}
				for _, child := range history.Children[path] {
					earlier.Children = append(earlier.Children, *child.Child)
				}
				steps[path] = append(steps[path], earlier)
			}
			if step.State != nil || step.Status == workflow.Succeeded || step.Status == workflow.Failed {
				if !tried[path] && step.Status != workflow.Succeeded {
					unfinished[path] = step.State
				}
				tried[path], closed[path] = true, closed[path] || !step.Untouched && (step.Stamp != 0 || step.Before != "")
			}
		}
		closed[from] = true
	}
	return steps, unfinished, nil
}
