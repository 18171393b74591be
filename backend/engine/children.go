package engine

import (
	"cmp"
	"maps"
	"slices"

	"troupe/backend/workflow"
)

// children runs a step's child graphs, and gathers what its kind has yet to be told.
type children struct {
	step *step
	// all holds nil for a round that is past, of which only the result is left.
	all     []*child
	results []workflow.Value
	byKey   map[string]*child
	order   order
	// underWay counts those started that the kind has not been told the end of, so that it
	// always has its say before the next one takes the place.
	underWay int
	untold   []Ended
	// past holds the rounds that an earlier process saw succeed, whose results have yet to be read.
	past []*child
	// woken asks for a call though no child has ended.
	woken bool
	// holding puts off the kind's next call while several children are being started.
	holding bool
}

// adopt acts on an outcome that leaves the step to its children.
func (s *step) adopt(outcome Outcome) {
	if s.children == nil {
		s.children = &children{step: s}
	}
	s.children.holding, s.children.woken = true, s.children.woken || outcome.Again
	s.graph.run.parents[s.Path] = s
	s.Concurrency, s.Halted = cmp.Or(outcome.Concurrency, s.Concurrency, 1), s.Halted || outcome.Halt
	records := make([]ChildRecord, len(outcome.Children))
	for i := range records {
		records[i] = ChildRecord{Child: &outcome.Children[i], Parent: s.Path, Index: s.Children + i, Status: workflow.Pending, Stamp: s.Stamp}
		if records[i].Document == nil {
			records[i].Stamp ^= s.Within
		}
	}
	s.Children += len(records)
	s.graph.run.changes.Added = append(s.graph.run.changes.Added, records...)
	for _, added := range s.children.add(records) {
		s.children.order.offer(added)
	}
	s.children.advance()
}

func (c *children) add(records []ChildRecord) []*child {
	first := len(c.all)
	c.all, c.results = slices.Grow(c.all, len(records)), append(c.results, make([]workflow.Value, len(records))...)
	for _, record := range records {
		added := &child{ChildRecord: record, owner: c}
		c.all = append(c.all, added)
		if record.Key != "" {
			if c.byKey == nil {
				c.byKey = map[string]*child{}
			}
			c.byKey[record.Key] = added
		}
	}
	for _, added := range c.all[first:] {
		for _, key := range added.After {
			if before := c.byKey[key]; before.Status != workflow.Succeeded {
				added.awaited++
				before.followers = append(before.followers, added)
			}
		}
	}
	return c.all[first:]
}

func (c *children) restore(records []ChildRecord) {
	all := c.add(records)
	c.holding, c.step.graph.run.parents[c.step.Path] = true, c.step
	// Those that ended come first: the others may need their results.
	for _, restored := range all {
		if restored.Past() {
			c.past = append(c.past, restored)
		} else if restored.Status == workflow.Succeeded || restored.Status == workflow.Failed {
			restored.start()
		}
	}
	for _, restored := range all {
		if restored.Status != workflow.Pending && !restored.Status.Settled() {
			c.order.lock(restored)
			c.underWay++
			restored.show(workflow.Waiting)
			restored.start()
		}
	}
	for _, restored := range all {
		if restored.Status == workflow.Pending {
			c.order.offer(restored)
		}
	}
	c.advance()
}

// advance starts the children that may start, and calls the kind if there is something to tell it.
func (c *children) advance() {
	s := c.step
	c.holding = true
	for len(c.untold) == 0 && c.mayStart() && c.underWay < s.Concurrency {
		next := c.order.next()
		if next.Status == workflow.Cancelled {
			c.order.finish(next)
			continue
		}
		c.underWay++
		next.show(workflow.Running)
		next.start()
	}
	c.holding = false
	due := len(c.untold) > 0 || c.woken || s.Reply != nil || c.underWay == 0 && s.Question == ""
	if s.ctx.Err() == nil && !s.calling && due {
		c.woken = false
		s.call(false)
	}
}

func (c *children) mayStart() bool {
	return !c.step.Halted && c.step.ctx.Err() == nil && c.order.any()
}

// news is what the kind's next call is given.
func (c *children) news() (settled []Ended, results []workflow.Value) {
	if settled, c.untold = c.untold, nil; len(settled) > 0 || c.underWay > 0 || c.mayStart() {
		return settled, nil
	}
	if err := c.recall(); err != nil {
		c.step.fail(workflow.Fail(workflow.InfrastructureFailure, "The earlier rounds could not be read: %v", err))
	}
	return nil, append([]workflow.Value{}, c.results...)
}

// recall replays the rounds that are past, for their results. Left until now, they cost an answer in a long loop little.
func (c *children) recall() error {
	s, history := c.step, c.step.graph.run.History
	if len(c.past) > 0 && history.Under != nil {
		steps, err := history.Under(s.Path)
		if err != nil {
			return err
		}
		maps.Copy(history.Steps, steps)
	}
	within := s.Within
	for _, round := range c.past {
		round.start()
	}
	s.Within, c.past = within, nil
	return nil
}

// told records that the kind has heard of these ends, and frees what those children held.
func (c *children) told(settled []Ended, forget bool) {
	for _, ended := range settled {
		done := c.all[ended.Index]
		c.underWay--
		c.step.Settled++
		if ended.Failure == nil {
			done.show(workflow.Succeeded)
		} else {
			done.show(workflow.Failed)
			c.step.Culprit = cmp.Or(c.step.Culprit, ended.Culprit)
		}
		if done.Past() {
			c.step.WithinPast ^= done.stamps
			c.all[done.Index] = nil
		}
		if forget {
			c.results[ended.Index] = nil
		}
		c.order.finish(done)
	}
}

func (c *children) allReused() bool {
	return c.step.earlier != nil && c.step.earlier.Status == workflow.Succeeded && !c.step.NewWithin
}

func (c *children) abort(end ending) {
	for _, each := range c.all {
		if each == nil {
			continue
		}
		if each.graph != nil {
			each.graph.abort(end)
		}
		if each.Status != workflow.Pending {
			each.show(end.status)
		}
	}
}
