package engine

import (
	"fmt"
	"slices"
	"strings"

	"troupe/backend/workflow"
)

// standing is what a step means to those that depend on it.
type standing struct {
	// status is empty until the step settles. A failure that is tolerated stands as succeeded.
	status workflow.Status
	port   string
	// cause names the failed node behind a blocked one.
	cause string
}

func (s standing) feeds(edge workflow.Edge) bool {
	return s.status == workflow.Succeeded && (edge.Port == "" || edge.Port == s.port)
}

func (s standing) blocks() bool { return s.status == workflow.Failed || s.status == workflow.Blocked }

// ruling is what becomes of a node: it is Running, Skipped or Blocked, or else still Pending.
type ruling struct {
	status workflow.Status
	why    string
	cause  string
}

// rule is the engine's readiness logic, a pure function of the graph and its steps' standings.
// rejections lists the approvals that were refused, and fired is the trigger that started the graph.
func rule(plan *workflow.Plan, node int, steps []standing, rejections []int, fired string) ruling {
	needs := plan.Needs[node]
	var live []workflow.Edge
	settled := true
	for _, edge := range needs {
		switch from := steps[edge.From]; {
		case from.blocks():
			return ruling{workflow.Blocked, fmt.Sprintf("It depends on %s, which failed.", named(plan, from.cause)), from.cause}
		case from.feeds(edge):
			live = append(live, edge)
		case from.status == "":
			settled = false
		}
	}
	switch this := plan.Nodes[node]; {
	case !settled:
		return ruling{status: workflow.Pending}
	case this.IsTrigger() && this.ID != fired:
		return skip("The run was started by %s.", named(plan, fired))
	case len(needs) == 0:
		return ruling{status: workflow.Running, why: "It has nothing to wait for."}
	case len(live) == 0:
		return skip("%s", whyDead(plan, needs[0], steps))
	}
	for _, guard := range needs {
		excludes := func(other workflow.Edge) bool { return plan.Exclusive(guard, other) }
		if guard.Port != "" && !steps[guard.From].feeds(guard) && !slices.ContainsFunc(live, excludes) {
			return skip("%s", whyDead(plan, guard, steps))
		}
	}
	for _, approval := range rejections {
		if plan.NeedsApproval(node, approval) {
			return skip("%s was rejected.", quoted(plan.Nodes[approval]))
		}
	}
	return ruling{status: workflow.Running, why: "It follows " + names(plan, live) + "."}
}

func skip(format string, args ...any) ruling {
	return ruling{status: workflow.Skipped, why: fmt.Sprintf(format, args...)}
}

func whyDead(plan *workflow.Plan, edge workflow.Edge, steps []standing) string {
	name := quoted(plan.Nodes[edge.From])
	if from := steps[edge.From]; from.status == workflow.Succeeded {
		return fmt.Sprintf("%s took “%s”, not “%s”.", name, from.port, edge.Port)
	}
	return name + " was skipped."
}

func quoted(node *workflow.Node) string { return "“" + node.Caption() + "”" }

func named(plan *workflow.Plan, id string) string {
	if i, known := plan.Index(id); known {
		return quoted(plan.Nodes[i])
	}
	return id
}

func names(plan *workflow.Plan, edges []workflow.Edge) string {
	const most = 4
	var list []string
	for _, edge := range edges[:min(len(edges), most)] {
		name := quoted(plan.Nodes[edge.From])
		if edge.Port != "" {
			name += " (" + edge.Port + ")"
		}
		list = append(list, name)
	}
	if len(edges) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(list, ", "), len(edges)-most)
	}
	return strings.Join(list, ", ")
}
