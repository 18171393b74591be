package workflow

import (
	"reflect"
	"slices"
)

// Kind is what the file format says of a kind of node.
type Kind struct {
	Name string
	// Keys is the zero value of the struct that holds its own keys.
	Keys any
	// Required is the key that it cannot do without.
	Required string
	// Validate checks what the tags of its keys cannot say.
	Validate func(*Node, Faults)
	// Ports lists its exits, if it branches.
	Ports func(*Node) []string
	// StaysEnabled says why a node cannot be disabled, if it cannot.
	StaysEnabled func(*Node) string
	// Guide tells a model that writes workflows what it needs to know, in one line.
	Guide string

	HasBody     bool
	CallsModels bool
	// OnBranch is set if it needs the run to have a git branch of its own.
	OnBranch bool
	// Starts is set if a run can be fired through it. A run by hand prefers the kind that is listed first.
	Starts bool
	// GivesResult is set if its output is its graph's result.
	GivesResult bool
	// Approves is set if a person chooses between the ports Approved and Rejected.
	Approves bool
	// NeverRuns is set if it is only there to be read.
	NeverRuns bool

	layout *layout
}

// The ports of an approval. Its bare id means Approved.
const (
	Approved = "approved"
	Rejected = "rejected"
)

var (
	kinds       []*Kind
	kindsByName map[string]*Kind
	unknownKind = &Kind{Keys: struct{}{}, layout: nodeLayout(struct{}{}, false)}
	extraTools  []string
)

// Define gives the format its kinds of node, and the built-in tools that a role may name. Package nodes calls it as
// the program starts. They cannot be passed instead, since Wails and GORM decode documents by themselves.
func Define(all []Kind, tools []string) {
	kinds, kindsByName, extraTools = nil, map[string]*Kind{}, tools
	for _, kind := range all {
		kind.layout = nodeLayout(kind.Keys, kind.HasBody)
		kinds, kindsByName[kind.Name] = append(kinds, &kind), &kind
	}
}

// nodeLayout is the fields that all nodes have, with a kind's own among them.
func nodeLayout(keys any, hasBody bool) *layout {
	common := slices.Clone(fieldsOf(reflect.TypeFor[Node]()))
	if !hasBody {
		common = slices.DeleteFunc(common, func(f field) bool { return f.key == "body" })
	}
	own := tagged(reflect.TypeOf(keys))
	for i := range own {
		own[i].ofKind = true
	}
	return newLayout(slices.Insert(common, slices.IndexFunc(common, func(f field) bool { return f.key == "timeout" }), own...))
}

// KindOf finds a kind. For an unknown name it gives one with no name and no keys.
func KindOf(name string) *Kind {
	if kind := kindsByName[name]; kind != nil {
		return kind
	}
	return unknownKind
}

// IsKind reports whether there are nodes of that kind.
func IsKind(name string) bool { return kindsByName[name] != nil }

// Kinds lists the kinds' names.
func Kinds() []string { return kindsWith(func(*layout) bool { return true }) }

func kindsWith(has func(*layout) bool) (names []string) {
	for _, kind := range kinds {
		if has(kind.layout) {
			names = append(names, kind.Name)
		}
	}
	return names
}
