package service

import (
	"cmp"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/script"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// SaveAsWorkflow adds a team's plan to the library as an ordinary graph: a node for each task, and one in which the captain consolidates.
func (t *Teams) SaveAsWorkflow(run, path, name string) (Workflow, error) {
	found, err := t.findTeam(run, path)
	if err != nil {
		return Workflow{}, err
	}
	doc := &workflow.Document{Troupe: workflow.FormatVersion, Name: cmp.Or(strings.TrimSpace(name), found.run.Workflow+" plan")}
	ids := map[string]string{}
	var taken []string
	freeID := func(wanted string) string {
		for slices.Contains(taken, wanted) {
			wanted += "_"
		}
		taken = append(taken, wanted)
		return wanted
	}
	blocked := found.board.Blocked()
	protect, checks := nodes.ProofOf(found.node, found.step.State)
	whole := nodes.JobOf(found.node)
	// A node answers only for what it changes itself, so each that can write protects the team's files.
	guard := func(job nodes.Job) nodes.Job {
		if role, _ := doc.Role(job.Role); role.Tools.Writes() || len(job.Checks) > 0 {
			job.Protect, job.AllowNew = protect, whole.AllowNew
		}
		return job
	}
	for _, task := range found.board.Tasks {
		if task.FollowUp || task.State == team.Cancelled || slices.Contains(blocked, task.ID) {
			continue
		}
		job := nodes.JobFor(doc, found.rules, found.roleFor(task), task)
		job.Prompt = script.Literal(task.Instructions)
		node := guard(job).Node(freeID(strings.ReplaceAll(task.ID, "-", "_")), script.Literal(task.Title))
		for _, id := range task.DependsOn {
			if ids[id] != "" {
				node.DependsOn = append(node.DependsOn, ids[id])
			}
		}
		ids[task.ID], doc.Nodes = node.ID, append(doc.Nodes, node)
	}
	if len(doc.Nodes) == 0 {
		return Workflow{}, refuse(Conflict, "This team has no task to save.")
	}
	goal, err := t.goalOf(found)
	if err != nil {
		return Workflow{}, err
	}
	last := nodes.JobFor(doc, found.rules, found.rules.Captain, team.Task{})
	last.Checks, last.MaxRework, last.OnExhausted = checks, whole.MaxRework, whole.OnExhausted
	if review := whole.Review; review != nil {
		last.Review = &nodes.Review{Role: review.Role, Criteria: review.Criteria}
		if _, held := doc.Role(review.Role); !held {
			reviewer, _ := found.rules.Role(review.Role)
			doc.Roles = append(doc.Roles, reviewer)
		}
	}
	last.Prompt = "Consolidate the reports below into the result for this goal:\n\n" + script.Literal(cmp.Or(goal, found.run.Workflow))
	tasks := slices.Clone(taken)
	result := guard(last).Node(freeID("result"), "Consolidate")
	result.DependsOn = tasks
	doc.Nodes = append(doc.Nodes, result)
	return (&Workflows{t.core}).add(&store.Workflow{Document: doc})
}

// roleFor is the role of whoever did a task, or would do it.
func (f *foundTeam) roleFor(task team.Task) workflow.Role {
	name := task.Assignee
	if last := f.board.LastAttempt(task.ID); last != nil && !last.Revoked {
		name = last.Member
	} else if name == "" && len(f.board.Members) > 0 {
		name = f.board.Members[0].Name
	}
	if member := f.board.Member(name); member != nil {
		role := f.rules.RoleOf(*member)
		// One document cannot hold a role both with the captain's tools and with a member's.
		if role.Name == f.rules.Captain.Name {
			role.Name += " (member)"
		}
		return role
	}
	return f.rules.Captain
}

// goalOf is the first prompt that the captain was given, with its placeholders filled in.
func (c *core) goalOf(found *foundTeam) (string, error) {
	lines, err := c.db.Lines(found.run, found.step.Path, 0)
	for _, line := range lines {
		if line.Prompt {
			return line.Message.Text, err
		}
	}
	return "", err
}
