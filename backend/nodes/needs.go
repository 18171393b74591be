package nodes

import (
	"troupe/backend/script"
	"troupe/backend/workflow"
)

// NeedKind is a sort of thing that a workflow needs from outside itself.
type NeedKind int

// The kinds of need.
const (
	// NeedsRole is any role that a node names, whether or not the document brings it.
	NeedsRole NeedKind = iota
	// NeedsModel has no name for the default model, and NeedsSecret none for a secret whose name is computed.
	NeedsModel
	NeedsSecret
	NeedsWorkflow
	NeedsTool
	// NeedsLanguage names python or shell. Such code, an agent's shell and a check also have NeedsCommands.
	NeedsLanguage
	NeedsCommands
	NeedsJavaScript
	NeedsWorkspace
	NeedsSnapshots
	// NeedsLibrary is a team's: its captain may choose any role and any connected provider.
	NeedsLibrary
)

// Need is one thing that one field of a node needs.
type Need struct {
	Kind        NeedKind
	Name        string
	Node, Field string
}

type addNeed func(kind NeedKind, name, field string)

// Needs lists what a document needs. It sees through only the roles that the document holds.
func Needs(doc *workflow.Document) (needs []Need) {
	if doc.Isolation != "" {
		needs = append(needs, Need{Kind: NeedsWorkspace, Field: "isolation"})
	}
	for node := range workflow.Enabled(doc.Nodes) {
		add := func(kind NeedKind, name, field string) { needs = append(needs, Need{kind, name, node.ID, field}) }
		eachSource(node, func(each source) {
			if each.form != script.Template && !isCommand(node) {
				add(NeedsJavaScript, "", each.field)
			}
			if each.takesSecrets {
				for _, used := range script.References(each.text, each.form) {
					if used.Name == "secrets" {
						add(NeedsSecret, used.Key, each.field)
					}
				}
			}
		})
		if list := kinds[node.Kind].needs; list != nil {
			list(doc, node, add)
		}
	}
	return needs
}
