// Package edit changes documents on behalf of people and models. It stores nothing.
package edit

import (
	"cmp"
	"encoding/json"
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// Clone shares nothing with the document.
func Clone(doc *workflow.Document) (*workflow.Document, error) {
	clone := &workflow.Document{}
	return clone, json.Unmarshal(workflow.ValueOf(doc), clone)
}

// HasInput reports whether the document declares that input.
func HasInput(doc *workflow.Document, name string) bool {
	return slices.ContainsFunc(doc.Inputs, func(input workflow.Input) bool { return input.Name == name })
}

// WithRoles is a document that holds every role of the library that it uses.
func WithRoles(doc *workflow.Document, library []workflow.Role) *workflow.Document {
	whole := *doc
	whole.Roles = slices.Clone(doc.Roles)
	add := func(name string) {
		if _, held := whole.Role(name); !held {
			if i := slices.IndexFunc(library, func(role workflow.Role) bool { return role.Name == name }); i >= 0 {
				whole.Roles = append(whole.Roles, library[i])
			}
		}
	}
	for node := range workflow.Walk(doc.Nodes) {
		job := nodes.JobOf(node)
		if add(job.Role); job.Review != nil {
			add(job.Review.Role)
		}
	}
	return &whole
}

// Recast gives the nodes other roles, all at once: a new name may be another role's old one.
func Recast(doc *workflow.Document, names map[string]string) {
	for node := range workflow.Walk(doc.Nodes) {
		nodes.EditJob(node, func(job *nodes.Job) {
			job.Role = cmp.Or(names[job.Role], job.Role)
			if job.Review != nil {
				job.Review.Role = cmp.Or(names[job.Review.Role], job.Review.Role)
			}
		})
	}
}

// RedirectCalls has each call of one workflow call another.
func RedirectCalls(doc *workflow.Document, from, to string) {
	for node := range workflow.Walk(doc.Nodes) {
		if nodes.Callee(node) == from {
			workflow.EditKeys(node, func(keys *nodes.Call) { keys.Workflow = to })
		}
	}
}

// KeepPositions gives a node that has no place on the canvas the one that it had.
func KeepPositions(old, doc *workflow.Document) {
	positions := map[string]*workflow.Position{}
	for node := range workflow.Walk(old.Nodes) {
		positions[node.ID] = node.Position
	}
	for node := range workflow.Walk(doc.Nodes) {
		node.Position = cmp.Or(node.Position, positions[node.ID])
	}
}
