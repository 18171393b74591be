package nodes

import (
	"cmp"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// replay gives a resumed run the earlier one's tasks, with their roles as they now are.
func (c *crew) replay(woken bool) (children []engine.Child) {
	rules := c.rules()
	for _, index := range c.state.Team.Replay(c.earlier.Run, woken) {
		child := c.earlier.Children[index]
		child.Document = recast(*child.Document, rules, c.state.Team.Member(decoded[assignment](child.Item).Member))
		children = append(children, child)
	}
	return children
}

// rehearseTasks hands out a finished team's tasks, since it is reused only if they all are.
func (r *Run) rehearseTasks(step *engine.Step) engine.Outcome {
	if !step.Fresh {
		return engine.Outcome{}
	}
	step.Detail = step.Earlier.Detail
	c := &crew{work: &work{Step: step, run: r, earlier: step.Earlier}, state: new(decoded[agentState](step.Earlier.State))}
	return c.outcomeWith(c.replay(false))
}

// recast leaves a task's graph as it is unless one of its roles has been edited. The member follows its role to a new model or effort.
func recast(doc workflow.Document, rules team.Rules, member *team.Member) *workflow.Document {
	doc.Roles, doc.Nodes = slices.Clone(doc.Roles), slices.Clone(doc.Nodes)
	node := &doc.Nodes[0]
	for i, old := range doc.Roles {
		now, known := rules.Role(old.Name)
		if !known || old.Name == rules.Captain.Name {
			continue
		}
		now.Model = cmp.Or(now.Model, old.Model)
		if doc.Roles[i] = rules.Capped(now); member == nil || old.Name != JobOf(node).Role {
			continue
		}
		if now.Model != old.Model && rules.MemberModel == "" && rules.Usable(now.Model) == nil {
			EditJob(node, func(job *Job) { job.Model, member.Model = now.Model, now.Model })
		}
		if now.Effort != old.Effort {
			EditJob(node, func(job *Job) { job.Effort, member.Effort = now.Effort, now.Effort })
		}
	}
	return &doc
}
