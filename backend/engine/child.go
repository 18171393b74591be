package engine

import (
	"context"
	"encoding/binary"

	"troupe/backend/workflow"
)

// child is one graph of a step.
type child struct {
	ChildRecord
	owner *children
	graph *graph
	calls int
	// stamps sums up the stamps of its steps, once it has ended.
	stamps uint64
	// awaited counts the children that it still waits for, and followers are those that wait for it.
	awaited   int
	followers []*child
}

func (c *child) start() {
	s := c.owner.step
	outer, run := s.graph, s.graph.run
	g := &graph{run: run, path: s.Path + c.Suffix, parent: c}
	g.ctx, g.stop = context.WithCancelCause(s.ctx)
	if c.Workflow != "" {
		g.doc, g.inputs, g.reworksLeft = run.Snapshot.Callee(c.Workflow), c.Item, outer.reworksLeft
		g.design = run.designOf(g.doc, g.doc.Nodes)
	} else if c.Document != nil {
		g.doc, g.inputs, g.reworksLeft, g.item = c.Document, outer.inputs, run.newReworks(), c.Item
		g.design = run.designOf(g.doc, g.doc.Nodes)
	} else {
		g.doc, g.inputs, g.reworksLeft, g.item = outer.doc, outer.inputs, run.newReworks(), c.Item
		g.design = run.designOf(g.doc, s.node.Body)
	}
	var deps []workflow.Member
	stamps := c.Stamp
	for _, key := range c.After {
		before := c.owner.byKey[key]
		deps = append(deps, workflow.Member{Key: key, Value: c.owner.results[before.Index]})
		stamps += before.stamps
	}
	g.deps, g.fired = workflow.ObjectOf(deps), g.design.manualTrigger
	g.lineage = s.lineage.and(c.Item, g.deps, binary.AppendUvarint(nil, stamps))
	c.graph = g
	g.start()
}

// ended lets go of the graph, so that a long loop holds only its results.
func (c *child) ended() {
	g, owner := c.graph, c.owner
	c.graph = nil
	g.stop(nil)
	ended := Ended{Index: c.Index, Item: c.Item}
	switch {
	case c.Status == workflow.Cancelled:
	case g.failure != nil:
		ended.Failure, ended.Culprit = g.failure, g.culprit
	default:
		ended.Result = g.result()
		owner.results[c.Index] = ended.Result
	}
	if c.Workflow != "" {
		owner.step.ReworksWithin += g.reworks
	}
	c.stamps, owner.step.NewWithin = g.stamps, owner.step.NewWithin || g.anyNew
	owner.step.Within ^= c.stamps
	ended.Stamp = c.stamps
	// A child that is only replayed for its result was reported long ago.
	if c.Status == workflow.Succeeded || c.Status == workflow.Failed {
		return
	}
	owner.untold = append(owner.untold, ended)
	if !owner.holding {
		owner.advance()
	}
}

func (c *child) supersede() {
	c.show(workflow.Cancelled)
	if c.graph != nil {
		c.graph.stop(ErrCancelled)
		c.closeIfSuperseded()
	}
}

func (c *child) closeIfSuperseded() {
	if c.Status != workflow.Cancelled || c.calls > 0 || c.graph == nil {
		return
	}
	if c.graph.abort(ending{status: workflow.Cancelled}); c.graph != nil {
		c.ended()
	}
}

func (c *child) addCalls(n int) {
	if c.calls += n; c.calls > 0 {
		c.show(workflow.Running)
	} else if c.graph != nil {
		c.show(workflow.Waiting)
	}
	c.closeIfSuperseded()
	c.owner.step.addCalls(n)
}

func (c *child) show(status workflow.Status) {
	if c.Status != status && !c.Status.Settled() {
		c.Status = status
		changes := &c.owner.step.graph.run.changes
		changes.Children = append(changes.Children, c.ChildRecord)
	}
}
