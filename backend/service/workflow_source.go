package service

import (
	"fmt"
	"slices"
	"strings"

	"troupe/backend/workflow"
)

// Source is a workflow as the editor's YAML view shows it.
type Source struct {
	Text string `json:"text"`
	// Document is missing if taking the text would drop a part of it, or give nodes that cannot be drawn or told apart.
	Document *workflow.Document `json:"document,omitempty"`
	Problems []workflow.Problem `json:"problems"`
	// Lines gives the line that each node starts on.
	Lines map[string]int `json:"lines"`
}

// WriteSource gives a document as YAML.
func (w *Workflows) WriteSource(id string, doc *workflow.Document) (Source, error) {
	if doc == nil {
		return Source{}, refuse(Invalid, "There is no document to show.")
	}
	return w.ReadSource(id, string(workflow.Format(doc)))
}

// ReadSource reads the YAML that was typed for a workflow, and stores nothing.
func (w *Workflows) ReadSource(id, text string) (Source, error) {
	source := Source{Text: text, Lines: map[string]int{}}
	doc, lines, faults := workflow.Parse([]byte(text))
	if doc == nil {
		source.Problems = faults
		return source, nil
	}
	doc.Name = strings.TrimSpace(doc.Name)
	if other, err := w.db.Workflow(doc.Name); err == nil && other.ID != id {
		faults = append(faults, workflow.Problem{Field: "name", Message: fmt.Sprintf("There is already a workflow named %s.", doc.Name)})
	}
	problems, err := w.Check(doc)
	source.Problems = orEmpty(lines.Locate(slices.Concat(faults, problems)))
	if len(faults) == 0 && isEditable(doc) {
		source.Document = doc
	}
	var starts []workflow.Problem
	for node := range workflow.Walk(doc.Nodes) {
		starts = append(starts, workflow.Problem{Node: node.ID})
	}
	for _, start := range lines.Locate(starts) {
		source.Lines[start.Node] = start.Line
	}
	return source, err
}

// isEditable asks of a draft only what the canvas itself could not get wrong.
func isEditable(doc *workflow.Document) bool {
	seen := map[string]bool{}
	for node := range workflow.Walk(doc.Nodes) {
		if !isID(node.ID) || seen[node.ID] || !workflow.IsKind(node.Kind) {
			return false
		}
		seen[node.ID] = true
	}
	return doc.Troupe == workflow.FormatVersion && checkWorkflowName(doc.Name) == nil
}
