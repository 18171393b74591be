package service

import (
	"errors"
	"iter"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// A stored step may hold 64 KB of its output.
const stepsAPage = 200

// stepsInOrder gives a run's steps in the order of its document, without their outputs.
// It holds a page of them at a time, and no lock on the database in between.
func stepsInOrder(db *store.Store, run *store.Run) iter.Seq2[*store.Step, error] {
	return func(yield func(*store.Step, error) bool) {
		order, err := orderOf(db, run)
		var page []slot
		turn := func() bool {
			var steps []*store.Step
			steps, err = stepsFor(db, run, page)
			page = page[:0]
			return err == nil && !slices.ContainsFunc(steps, func(step *store.Step) bool { return !yield(step, nil) })
		}
		add := func(next slot) bool {
			page = append(page, next)
			return len(page) < stepsAPage || turn()
		}
		if err == nil && order.graph("", order.own, add) {
			turn()
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// slot is a place for a step, which is pending until it is stored. A team's task has no kind, and is left out until then.
type slot struct{ path, kind string }

func stepsFor(db *store.Store, run *store.Run, slots []slot) (steps []*store.Step, err error) {
	stored, err := db.StepsAt(run, listOf(slots, func(each slot) string { return each.path }))
	for _, each := range slots {
		if step := stored[each.path]; step != nil {
			steps = append(steps, step)
		} else if each.kind != "" {
			steps = append(steps, &store.Step{Record: engine.Record{Step: pending(each.path, each.kind)}})
		}
	}
	return steps, err
}

// stepOrder is all that says where a run's steps go.
type stepOrder struct {
	own    []store.Skeleton
	called map[string][]store.Skeleton
	// begun lists, by a step's path, the numbers of its graphs that hold a step.
	begun map[string][]int
	teams map[string][]team.Attempt
}

func orderOf(db *store.Store, run *store.Run) (*stepOrder, error) {
	own, called, skeletonsErr := db.Skeletons(run)
	order := &stepOrder{own, called, map[string][]int{}, map[string][]team.Attempt{}}
	teams, teamsErr := db.TeamSteps(run)
	for _, step := range teams {
		order.teams[step.Path] = nodes.BoardOf(step.State).Attempts
	}
	return order, errors.Join(skeletonsErr, teamsErr, db.EachGraph(run, func(graph string) {
		parent, round := workflow.SplitRound(graph)
		order.begun[parent] = append(order.begun[parent], round)
	}))
}

// graph and step give each slot to add, until that reports false.
func (o *stepOrder) graph(path string, graph []store.Skeleton, add func(slot) bool) bool {
	for _, node := range graph {
		if !workflow.KindOf(node.Kind).NeverRuns && !o.step(engine.PathOf(path, node.ID), node, add) {
			return false
		}
	}
	return true
}

func (o *stepOrder) step(path string, node store.Skeleton, add func(slot) bool) bool {
	more, rounds := add(slot{path, node.Kind}), o.begun[path]
	for _, attempt := range o.teams[path] {
		more = more && o.step(attempt.Path(path), store.Skeleton{}, add)
	}
	if node.Workflow != "" && rounds != nil {
		return more && o.graph(path, o.called[node.Workflow], add)
	}
	slices.Sort(rounds)
	for _, round := range rounds {
		more = more && o.graph(workflow.RoundPath(path, round), node.Body, add)
	}
	return more
}
