package service

import (
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// CopyNodes writes some nodes as a workflow file, with only the roles and inputs that they use.
func (w *Workflows) CopyNodes(clip *workflow.Document) (string, error) {
	if clip == nil {
		return "", refuse(Invalid, "There is nothing to copy.")
	}
	library, err := roleShelf.List(w.db)
	part := &workflow.Document{Troupe: workflow.FormatVersion, Name: clip.Name, Inputs: nodes.InputsRead(clip), Nodes: clip.Nodes}
	return string(workflow.Format(edit.WithRoles(part, slices.Concat(clip.Roles, library)))), err
}

// ReadNodes reads text that is pasted into a workflow: a whole file, a list of nodes or one node.
// As after an import, what it may do is shown before the workflow next runs.
func (w *Workflows) ReadNodes(workflowID, text string) (*workflow.Document, error) {
	text, err := workflow.FileText([]byte(text))
	if err != nil {
		return nil, refuse(Invalid, "Nothing was pasted: the clipboard must hold text of at most %d MB.", workflow.MaxFileBytes>>20)
	}
	file, added, holdsNodes := edit.AsFile(text)
	if !holdsNodes {
		return nil, refuse(Invalid, "The clipboard holds no nodes. Copy some from a canvas, or as YAML from a workflow file.")
	}
	clip, lines, problems := workflow.Parse([]byte(file))
	if len(problems) == 0 {
		// Any other problem can be shown on the canvas, and mended there.
		problems = slices.DeleteFunc(workflow.Validate(clip), func(each workflow.Problem) bool {
			return !slices.Contains([]string{"id", "kind"}, each.Field[strings.LastIndex(each.Field, ".")+1:])
		})
	}
	if problems = lines.Locate(problems); len(problems) > 0 {
		for i := range problems {
			problems[i].Line = max(problems[i].Line-added, 0)
		}
		return nil, refuseProblems("Nothing was pasted.", problems)
	}
	if len(clip.Nodes) == 0 {
		return nil, refuse(Invalid, "The workflow on the clipboard has no nodes.")
	}
	library, err := roleShelf.List(w.db)
	if err == nil && len(actsOf(&workflow.Snapshot{Document: edit.WithRoles(clip, library)})) > 0 {
		err = w.db.MarkImported(workflowID)
	}
	return clip, err
}

// FitNodes readies copied nodes to join a document.
func (w *Workflows) FitNodes(into, copied *workflow.Document) (*workflow.Document, error) {
	if into == nil || copied == nil {
		return nil, refuse(Invalid, "There is nothing to paste.")
	}
	library, err := roleShelf.List(w.db)
	if err != nil {
		return nil, err
	}
	clip, err := edit.Clone(copied)
	if err != nil {
		return nil, err
	}
	if len(edit.IDs(into))+len(edit.IDs(clip)) > workflow.MaxNodes {
		return nil, refuse(Invalid, "Nothing was pasted: a workflow holds at most %d nodes.", workflow.MaxNodes)
	}
	edit.Fit(clip, into, library)
	return clip, nil
}

// RenameInput gives the document with one input's name changed, and every reference to it.
func (w *Workflows) RenameInput(doc *workflow.Document, from, to string) (*workflow.Document, error) {
	if doc == nil || to == "" || strings.ContainsAny(to, "=\"'`\\{}") {
		return nil, badField("inputs", "An input's name cannot be empty, or hold =, quotes, backslashes or braces.")
	}
	if to != from && edit.HasInput(doc, to) {
		return nil, badField("inputs", "Another input has the name %s.", to)
	}
	renamed, err := edit.Clone(doc)
	if err == nil {
		nodes.RenameInput(renamed, from, to)
	}
	return renamed, err
}

// FollowWires gives the later document with its joins' reads of input.ID mended, or nothing if the change of wires has left them right.
func (w *Workflows) FollowWires(before, after *workflow.Document) (*workflow.Document, error) {
	if before == nil || after == nil {
		return nil, refuse(Invalid, "There is no document to compare.")
	}
	mended, err := edit.Clone(after)
	if err != nil || !nodes.FollowWires(before, mended) {
		return nil, err
	}
	return mended, nil
}
