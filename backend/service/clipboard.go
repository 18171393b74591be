package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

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
	return string(workflow.Format(withRoles(part, slices.Concat(clip.Roles, library)))), err
}

// ReadNodes reads text that is pasted into a workflow: a whole file, a list of nodes or one node.
// As after an import, what it may do is shown before the workflow next runs.
func (w *Workflows) ReadNodes(workflowID, text string) (*workflow.Document, error) {
	text, err := workflow.FileText([]byte(text))
	if err != nil {
		return nil, refuse(Invalid, "Nothing was pasted: the clipboard must hold text of at most %d MB.", workflow.MaxFileBytes>>20)
	}
	file, added, holdsNodes := asFile(text)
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
	if err == nil && len(actsOf(&workflow.Snapshot{Document: withRoles(clip, library)})) > 0 {
		err = w.db.MarkImported(workflowID)
	}
	return clip, err
}

var (
	fenced  = regexp.MustCompile("(?s)\\A\\s*```\\w*(\n.*\n)\\s*```\\s*\\z")
	nodeKey = regexp.MustCompile(`\b(nodes|kind)"?\s*:`)
)

// asFile makes a workflow file of a list of nodes or of one node, by adding some lines above it.
func asFile(text string) (file string, added int, holdsNodes bool) {
	if inner := fenced.FindStringSubmatch(text); inner != nil {
		text = inner[1]
	}
	var root yaml.Node
	if !nodeKey.MatchString(text) || yaml.Unmarshal([]byte(text), &root) != nil || len(root.Content) == 0 {
		return text, 0, nodeKey.MatchString(text)
	}
	top, indented := root.Content[0], "  "+strings.ReplaceAll(strings.TrimPrefix(text, "---"), "\n", "\n  ")
	if top.Kind == yaml.SequenceNode {
		return "nodes:\n" + indented, 1, true
	}
	for i := 0; i < len(top.Content); i += 2 {
		if top.Content[i].Value == "kind" {
			return "nodes:\n-\n" + indented, 2, true
		}
	}
	return text, 0, true
}

// FitNodes readies copied nodes to join a document. Those whose ids are taken get new ones, and their references to each
// other follow. Of the roles and inputs that they use, it keeps the ones that the document must gain.
func (w *Workflows) FitNodes(into, copied *workflow.Document) (*workflow.Document, error) {
	if into == nil || copied == nil {
		return nil, refuse(Invalid, "There is nothing to paste.")
	}
	library, err := roleShelf.List(w.db)
	if err != nil {
		return nil, err
	}
	clip, err := cloneOf(copied)
	if err != nil {
		return nil, err
	}
	taken := idsOf(into)
	if len(taken)+len(idsOf(clip)) > workflow.MaxNodes {
		return nil, refuse(Invalid, "Nothing was pasted: a workflow holds at most %d nodes.", workflow.MaxNodes)
	}
	// An empty workflow takes on all that a file declares.
	if len(into.Nodes) > 0 {
		clip.Inputs, clip.Roles = nodes.InputsRead(clip), withRoles(&workflow.Document{Nodes: clip.Nodes}, clip.Roles).Roles
	}
	clip.Inputs = slices.DeleteFunc(clip.Inputs, func(input workflow.Input) bool { return hasInput(into, input.Name) })
	fitRoles(clip, into, library)
	nodes.RenameAll(clip, freshIDs(clip, taken))
	return clip, nil
}

func cloneOf(doc *workflow.Document) (*workflow.Document, error) {
	clone := &workflow.Document{}
	return clone, json.Unmarshal(workflow.ValueOf(doc), clone)
}

func hasInput(doc *workflow.Document, name string) bool {
	return slices.ContainsFunc(doc.Inputs, func(input workflow.Input) bool { return input.Name == name })
}

func idsOf(doc *workflow.Document) map[string]bool {
	ids := map[string]bool{}
	for node := range workflow.Walk(doc.Nodes) {
		ids[node.ID] = true
	}
	return ids
}

// freshIDs numbers the ids that are taken: draft gives draft2, and then draft3.
func freshIDs(clip *workflow.Document, taken map[string]bool) map[string]string {
	own, fresh, last := idsOf(clip), map[string]string{}, map[string]int{}
	for node := range workflow.Walk(clip.Nodes) {
		stem := cmp.Or(strings.TrimRight(node.ID, "0123456789"), "node")
		for id := node.ID; taken[id] || own[id] && id != node.ID; fresh[node.ID] = id {
			last[stem] = max(last[stem], 1) + 1
			id = stem + strconv.Itoa(last[stem])
		}
	}
	return fresh
}

// fitRoles drops the roles that the document has already. One that differs from its namesake there gets another name,
// so that neither the pasted nodes nor the others change who they run as.
func fitRoles(clip, into *workflow.Document, library []workflow.Role) {
	known := &workflow.Document{Roles: slices.Concat(into.Roles, library)}
	inUse, brought := withRoles(into, library), &workflow.Document{Roles: clip.Roles}
	clip.Roles = nil
	for _, role := range brought.Roles {
		was := role.Name
		for n := 2; ; n++ {
			if held, _ := known.Role(role.Name); bytes.Equal(workflow.ValueOf(held), workflow.ValueOf(role)) {
				break
			}
			_, used := inUse.Role(role.Name)
			if _, another := brought.Role(role.Name); !used && (role.Name == was || !another) {
				clip.Roles = append(clip.Roles, role)
				break
			}
			role.Name = was + " " + strconv.Itoa(n)
		}
		recast(clip, was, role.Name)
	}
}

// RenameInput gives the document with one input's name changed, and every reference to it.
func (w *Workflows) RenameInput(doc *workflow.Document, from, to string) (*workflow.Document, error) {
	if doc == nil || to == "" || strings.ContainsAny(to, "=\"'`\\{}") {
		return nil, badField("inputs", "An input's name cannot be empty, or hold =, quotes, backslashes or braces.")
	}
	if to != from && hasInput(doc, to) {
		return nil, badField("inputs", "Another input has the name %s.", to)
	}
	renamed, err := cloneOf(doc)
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
	mended, err := cloneOf(after)
	if err != nil || !nodes.FollowWires(before, mended) {
		return nil, err
	}
	return mended, nil
}
