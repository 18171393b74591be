package edit

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

var (
	fenced  = regexp.MustCompile("(?s)\\A\\s*```\\w*(\n.*\n)\\s*```\\s*\\z")
	nodeKey = regexp.MustCompile(`\b(nodes|kind)"?\s*:`)
)

// AsFile makes a workflow file of a list of nodes or of one node, by adding some lines above it.
func AsFile(text string) (file string, added int, holdsNodes bool) {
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

// Fit readies copied nodes to join a document. Those whose ids are taken get new ones, and their references to each
// other follow. Of the roles and inputs that they use, it keeps the ones that the document must gain.
func Fit(clip, into *workflow.Document, library []workflow.Role) {
	// An empty workflow takes on all that a file declares.
	if len(into.Nodes) > 0 {
		clip.Inputs, clip.Roles = nodes.InputsRead(clip), WithRoles(&workflow.Document{Nodes: clip.Nodes}, clip.Roles).Roles
	}
	clip.Inputs = slices.DeleteFunc(clip.Inputs, func(input workflow.Input) bool { return HasInput(into, input.Name) })
	fitRoles(clip, into, library)
	nodes.RenameAll(clip, freshIDs(clip, IDs(into)))
}

// IDs is the set of ids that a document takes.
func IDs(doc *workflow.Document) map[string]bool {
	ids := map[string]bool{}
	for node := range workflow.Walk(doc.Nodes) {
		ids[node.ID] = true
	}
	return ids
}

// freshIDs numbers the ids that are taken: draft gives draft2, and then draft3.
func freshIDs(clip *workflow.Document, taken map[string]bool) map[string]string {
	own, fresh, last := IDs(clip), map[string]string{}, map[string]int{}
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
	inUse, brought := WithRoles(into, library), &workflow.Document{Roles: clip.Roles}
	clip.Roles = nil
	names := map[string]string{}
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
		names[was] = role.Name
	}
	Recast(clip, names)
}
