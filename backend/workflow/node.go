package workflow

import "iter"

// Node is one box on the canvas.
type Node struct {
	ID        string   `json:"id" doc:"Letters, digits and _; unique in the file."`
	Kind      string   `json:"kind" doc:"What the node does."`
	Title     string   `json:"title,omitempty" doc:"Shown on the card."`
	DependsOn []string `json:"dependsOn,omitempty" doc:"Nodes of the same graph, or ports of them (check.true)."`
	Disabled  bool     `json:"disabled,omitempty" doc:"The node does nothing, and hands its input on. Not for triggers, schedules, branches, approvals or start: gate."`
	// Keys is its kind's own struct, or nil if none of those keys is set. It is held by value, so a copy of a node
	// has its own, but for the lists and pointers in it.
	Keys     any       `json:"-"`
	Timeout  Duration  `json:"timeout,omitempty" doc:"How long the step may work, such as 90s."`
	OnError  string    `json:"onError,omitempty" enum:"stop continue" doc:"With continue, dependents run and get null. Default: stop."`
	Position *Position `json:"position,omitempty" doc:"Absent: laid out automatically."`
	Body     []Node    `json:"body,omitempty" doc:"The graph that each round runs."`
	// strays came through the API but are not its kind's. They are kept, and Validate names them.
	strays []Member
}

// Position is a node's place on the canvas; in a body, from the corner of its loop.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Check is a command that must succeed for a step's work to pass.
type Check struct {
	Run      string   `json:"run" doc:"A shell command, run in the workspace."`
	MinTests int      `json:"minTests,omitempty" doc:"The fewest passed tests that count as proof."`
	Timeout  Duration `json:"timeout,omitempty" doc:"Default: 10m."`
}

// KeysOf gives a node's keys. For a node of another kind, none of them is set.
func KeysOf[K any](n *Node) K {
	keys, _ := n.Keys.(K)
	return keys
}

// EditKeys changes a node's keys, if it is of the kind that has them.
func EditKeys[K any](n *Node, edit func(*K)) {
	if keys, ok := n.keys().(K); ok {
		edit(&keys)
		n.Keys = keys
	}
}

func (n *Node) keys() any {
	if n.Keys == nil {
		return KindOf(n.Kind).Keys
	}
	return n.Keys
}

// Ports lists a branching node's exits; other nodes have none.
func (n *Node) Ports() []string {
	if ports := KindOf(n.Kind).Ports; ports != nil {
		return ports(n)
	}
	return nil
}

// Branches reports whether the node leaves by one of several ports.
func (n *Node) Branches() bool { return KindOf(n.Kind).Ports != nil }

// IsApproval reports whether a person chooses the node's port.
func (n *Node) IsApproval() bool { return KindOf(n.Kind).Approves }

// RejectedBy reports whether leaving by that port is an approval's refusal.
func (n *Node) RejectedBy(port string) bool { return port == Rejected && n.IsApproval() }

// IsTrigger reports whether the node is one that a run can be fired through.
func (n *Node) IsTrigger() bool { return KindOf(n.Kind).Starts }

// IsNote reports whether the node never runs.
func (n *Node) IsNote() bool { return KindOf(n.Kind).NeverRuns }

// CallsModels reports whether the node is an agent or a team.
func (n *Node) CallsModels() bool { return KindOf(n.Kind).CallsModels }

// Walk yields each node of a graph and of the bodies within it, outer ones first.
func Walk(nodes []Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { walk(nodes, true, yield) }
}

// Enabled is Walk without the disabled nodes and their bodies.
func Enabled(nodes []Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { walk(nodes, false, yield) }
}

func walk(nodes []Node, all bool, yield func(*Node) bool) bool {
	for i := range nodes {
		if nodes[i].Disabled && !all {
			continue
		}
		if !yield(&nodes[i]) || !walk(nodes[i].Body, all, yield) {
			return false
		}
	}
	return true
}
