package workflow

import "slices"

// kind is what the file format says of a kind of node. Its keys are the fields of Node that name it, and package nodes does its work.
type kind struct {
	name string
	// required is the key that it cannot do without.
	required string
	// validate checks what the tags of its keys cannot say.
	validate func(*validator, *Node, place)
	// ports lists its exits, if it branches.
	ports func(*Node) []string
	// staysEnabled says why it cannot be disabled.
	staysEnabled string
	// onBranch is set if it needs the run to have a git branch of its own.
	onBranch bool
	hasBody  bool
}

var kinds = []kind{
	{name: "trigger", staysEnabled: "a trigger starts the run, so it cannot be disabled"},
	{name: "schedule", validate: (*validator).schedule, staysEnabled: "a schedule cannot be disabled here; turn it off on the Schedules page"},
	{name: "agent", required: "prompt", validate: (*validator).agent},
	{name: "team", required: "prompt", validate: (*validator).agent},
	{name: "code", required: "code", validate: (*validator).code},
	{name: "http", required: "url", validate: (*validator).request},
	{name: "if", required: "condition", ports: func(*Node) []string { return []string{"true", "false"} }},
	{name: "switch", required: "select", validate: (*validator).cases, ports: func(n *Node) []string { return append(slices.Clip(n.Cases), "default") }},
	{name: "loop", validate: (*validator).loop, hasBody: true},
	{name: "while", required: "condition", validate: (*validator).while, hasBody: true},
	{name: "approval", ports: func(*Node) []string { return []string{Approved, Rejected} },
		staysEnabled: "an approval cannot be disabled: what follows it would run as if approved"},
	{name: "ask", required: "message"},
	{name: "remember", required: "key"},
	{name: "workflow", required: "workflow", validate: (*validator).call},
	{name: "setup", validate: (*validator).checks, onBranch: true},
	{name: "commit", required: "message", onBranch: true},
	{name: "output", validate: (*validator).output},
	{name: "note", staysEnabled: "a note never runs, so it cannot be disabled"},
}

// kindOf is the zero kind for an unknown name.
func kindOf(name string) kind {
	for i := range kinds {
		if kinds[i].name == name {
			return kinds[i]
		}
	}
	return kind{}
}

// Kinds lists the node kinds that this version runs.
func Kinds() (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.name)
	}
	return names
}

// IsKind reports whether there are nodes of that kind.
func IsKind(name string) bool { return kindOf(name).name != "" }

// The ports of an approval. Its bare id means Approved.
const (
	Approved = "approved"
	Rejected = "rejected"
)

// Ports lists a branching node's exits; other nodes have none.
func (n *Node) Ports() []string {
	if ports := kindOf(n.Kind).ports; ports != nil {
		return ports(n)
	}
	return nil
}

// Branches reports whether the node leaves by one of several ports.
func (n *Node) Branches() bool { return kindOf(n.Kind).ports != nil }

// RejectedBy reports whether leaving by that port is an approval's refusal.
func (n *Node) RejectedBy(port string) bool { return n.Kind == "approval" && port == Rejected }

// IsTrigger reports whether the node is one that a run can be fired through.
func (n *Node) IsTrigger() bool { return n.Kind == "trigger" || n.Kind == "schedule" }
