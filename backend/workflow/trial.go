package workflow

import "time"

// Trial marks the snapshot of a run that tries a part of a workflow. Its document holds that part
// and what leads to it, with the nodes that are not to work disabled.
type Trial struct {
	// Given holds, by node, the outputs that stand in for running it.
	Given map[string]Given `json:"given"`
}

// Given is an output that a person pinned, or that is kept from an earlier run.
type Given struct {
	Output Value  `json:"output" ts_type:"unknown"`
	Port   string `json:"port,omitempty"`
	// Detail is what the step's record says in place of its own work.
	Detail Detail `json:"detail"`
	Making Making `json:"making"`
}

// Making says when an output was made and, as digests, by what definition of its node and from what values.
type Making struct {
	At         time.Time `json:"at" ts_type:"string"`
	Definition string    `json:"definition"`
	Basis      string    `json:"basis"`
}

// GivenTo finds what stands in for a node of the workflow itself. Only a trial has any.
func (s *Snapshot) GivenTo(doc *Document, node *Node) (given Given, found bool) {
	if s.Trial != nil && doc == s.Document {
		given, found = s.Trial.Given[node.ID]
	}
	return given, found
}

// ShowGiven readies a snapshot for display: a node that a trial had an output for is not drawn as disabled.
func (s *Snapshot) ShowGiven() {
	for node := range Walk(s.Document.Nodes) {
		if _, given := s.GivenTo(s.Document, node); given {
			node.Disabled = false
		}
	}
}
