// Package timeline works out from a run's stored steps when each was under way, and how far each role has got.
package timeline

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Timeline lays a run's work out in time. Times are milliseconds from the run's start.
type Timeline struct {
	Lanes []Lane  `json:"lanes"`
	Span  float64 `json:"span"`
	// AtOnce is the most steps that were under way at one moment.
	AtOnce int `json:"atOnce"`
}

// Lane holds steps that followed one another. A role that worked on several at once has as many lanes.
type Lane struct {
	// Agents is false for the lanes of steps that call no model.
	Agents bool   `json:"agents"`
	Role   string `json:"role"`
	Bars   []Bar  `json:"bars"`
}

// Bar is one step that did work of its own in this run.
type Bar struct {
	Path   string          `json:"path"`
	Title  string          `json:"title,omitempty"`
	Status workflow.Status `json:"status"`
	From   float64         `json:"from"`
	To     float64         `json:"to"`
	// Critical marks the chain of steps, each waiting for the one before, that the run's end waited for.
	Critical bool `json:"critical,omitempty"`
}

// Of gives every step that took time, at any depth, with the critical path so far.
func Of(run *store.Run, snapshot *workflow.Snapshot, marks map[string][]*store.Mark) Timeline {
	c := newCourse(run, snapshot, marks)
	c.trace("", snapshot.Document.Nodes)
	type owner struct {
		agents bool
		role   string
	}
	var steps []*store.Mark
	for _, graph := range slices.Sorted(maps.Keys(c.marks)) {
		for _, step := range c.marks[graph] {
			// A loop or a call is its steps. A team is also its captain's work.
			if !step.StartedAt.IsZero() && !step.Reused && !step.Pinned && !step.Disabled && (step.Children == 0 || step.Kind == "team") {
				steps = append(steps, step)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b *store.Mark) int { return a.StartedAt.Compare(b.StartedAt) })

	since := func(moment time.Time) float64 { return float64(max(0, moment.Sub(c.began).Microseconds())) / 1000 }
	var owners []owner
	lanes, all := map[owner][]Lane{}, []Lane{}
	for _, step := range steps {
		who := owner{workflow.KindOf(step.Kind).CallsModels, step.Role}
		if lanes[who] == nil {
			owners = append(owners, who)
		}
		bar := Bar{step.Path(), step.Title, step.Status, since(step.StartedAt), since(c.endOf(step)), c.critical[step]}
		lanes[who], all = withBar(lanes[who], Lane{Agents: who.agents, Role: who.role}, bar), withBar(all, Lane{}, bar)
	}
	timeline := Timeline{Lanes: []Lane{}, Span: since(c.ended), AtOnce: len(all)}
	for _, who := range owners {
		timeline.Lanes = append(timeline.Lanes, lanes[who]...)
	}
	// Roles come first, in the order that they began.
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(timeline.Lanes, func(a, b Lane) int { return cmp.Compare(rank[a.Agents], rank[b.Agents]) })
	return timeline
}

// withBar puts a bar in the first lane that is free by then, or else in a new one.
func withBar(lanes []Lane, fresh Lane, bar Bar) []Lane {
	i := slices.IndexFunc(lanes, func(lane Lane) bool { return lane.Bars[len(lane.Bars)-1].To <= bar.From })
	if i < 0 {
		i, lanes = len(lanes), append(lanes, fresh)
	}
	lanes[i].Bars = append(lanes[i].Bars, bar)
	return lanes
}
