package nodes

import (
	"cmp"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/library"
	"troupe/backend/workflow"
)

// roleOf finds a role with its defaults filled in. No name means no persona and no tools.
func roleOf(doc *workflow.Document, name string) (role workflow.Role, found bool) {
	if name == "" {
		return workflow.Role{Tools: workflow.NoTools}, true
	}
	if role, found = doc.Role(name); found {
		role.Tools = cmp.Or(role.Tools, workflow.ReadOnly)
	}
	return role, found
}

// workerOf is the node's role with the node's overrides.
func workerOf(doc *workflow.Document, node *workflow.Node) (workflow.Role, bool) {
	job := JobOf(node)
	role, found := roleOf(doc, job.Role)
	role.Model, role.Effort = cmp.Or(job.Model, role.Model), cmp.Or(job.Effort, role.Effort)
	role.MaxOutputTokens = cmp.Or(job.MaxOutputTokens, role.MaxOutputTokens)
	return role, found
}

// castOf is the worker, then any reviewer, then what stands for any members.
func castOf(doc *workflow.Document, node *workflow.Node) []workflow.Role {
	worker, _ := workerOf(doc, node)
	cast := []workflow.Role{worker}
	if review := JobOf(node).Review; review != nil {
		reviewer, _ := roleOf(doc, review.Role)
		cast = append(cast, reviewer)
	}
	if node.Kind == "team" {
		cast = append(cast, membersOf(worker, node))
	}
	return cast
}

// writes reports whether anyone in an agent's or a team's step can change the workspace.
func writes(doc *workflow.Document, node *workflow.Node) bool {
	return slices.ContainsFunc(castOf(doc, node), func(role workflow.Role) bool { return role.Tools.Writes() })
}

// watchesWorkspace reports whether an agent step needs snapshots: it can write, or its gate looks at files.
func watchesWorkspace(doc *workflow.Document, node *workflow.Node) bool {
	job := JobOf(node)
	return job.checked() || job.protects() || writes(doc, node) || job.Isolation != "" || job.Start == "gate" && anyWrites(doc)
}

// anyWrites reports whether a document may change the workspace, so that a gate which starts first has a diff to judge.
func anyWrites(doc *workflow.Document) bool {
	for node := range workflow.Enabled(doc.Nodes) {
		if isCommand(node) || node.CallsModels() && writes(doc, node) {
			return true
		}
	}
	return false
}

func usesWorkspace(doc *workflow.Document, node *workflow.Node) bool {
	return watchesWorkspace(doc, node) || slices.ContainsFunc(castOf(doc, node), func(role workflow.Role) bool { return role.Tools != workflow.NoTools })
}

func agentTraits(r *Run, doc *workflow.Document, node *workflow.Node) engine.Traits {
	cast := castOf(doc, node)
	for i := range cast {
		cast[i] = library.InEnglish(cast[i])
		cast[i].Model, cast[i].Description, cast[i].Color = cmp.Or(cast[i].Model, r.Snapshot.DefaultModel), "", ""
	}
	return engine.Traits{Timeout: cast[0].Timeout.Span(), Writes: writes(doc, node), Identity: string(workflow.ValueOf(cast))}
}
