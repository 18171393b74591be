package service

import (
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// place is where a step's node stands.
type place struct {
	doc   *workflow.Document
	graph []workflow.Node
	node  *workflow.Node
	// task is set where the graph is one that a team made.
	task bool
}

// locate finds the node of a step's path.
func (c *core) locate(run *store.Run, snapshot *workflow.Snapshot, path string) (at place, err error) {
	next, walked := place{doc: snapshot.Document, graph: snapshot.Document.Nodes}, ""
	for part := range strings.SplitSeq(path, "/") {
		id, _, _ := strings.Cut(part, "[")
		if at.node != nil && at.node.Kind == "team" {
			if next, err = c.taskAt(run, walked, id); err != nil {
				return place{}, notFound(err, "The run has no step %s.", path)
			}
		}
		i := slices.IndexFunc(next.graph, func(each workflow.Node) bool { return each.ID == id })
		if i < 0 {
			return place{}, refuse(NotFound, "The run has no step %s.", path)
		}
		at, walked = next, strings.TrimPrefix(walked+"/"+part, "/")
		at.node = &at.graph[i]
		next = place{}
		next.doc, next.graph = nodes.Inside(snapshot, at.doc, at.node)
	}
	return at, nil
}

func (c *core) taskAt(run *store.Run, graphPath, task string) (place, error) {
	teamPath, _ := workflow.SplitRound(graphPath)
	step, err := c.db.Step(run, teamPath)
	if err != nil {
		return place{}, err
	}
	for _, attempt := range nodes.BoardOf(step.State).Attempts {
		if attempt.Path(teamPath) == graphPath+"/"+task {
			child, err := c.db.Child(run, teamPath, attempt.Child)
			if err != nil {
				return place{}, err
			}
			return place{doc: child.Document, graph: child.Document.Nodes, task: true}, nil
		}
	}
	return place{}, store.ErrNotFound
}
