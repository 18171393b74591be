package trial

import (
	"slices"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Staleness says why an output is no longer what its node would give. It is empty while it is.
type Staleness string

// The reasons.
const (
	Edited       Staleness = "edited"
	InputChanged Staleness = "input"
	AfterStale   Staleness = "upstream"
	FilesChanged Staleness = "files"
)

// Standing is what a node has to show.
type Standing struct {
	Node *workflow.Node
	// Now is how an output would be made at present. Its Basis is empty in a loop, and on a branch not taken.
	Now workflow.Making
	Pin *workflow.Given
	// Last is its newest output that still stands or, with none, its newest. Failed is a later try.
	Last, Failed *Output
	// Stale is about the pin, if there is one.
	Stale Staleness
}

// Survey is a workflow with all that its nodes have given.
type Survey struct {
	*graph
	Standings map[string]*Standing
	// Trigger is the node that a trial fires.
	Trigger string
	skipped map[string]string
	// waits adds to reads the nodes whose changes to the workspace each may find.
	waits [][]int
}

// NewSurvey weighs outputs, newest first, against a draft and its pins. With a target, it fires a trigger that leads to it.
func NewSurvey(draft workflow.Snapshot, pins map[string]workflow.Given, inputs workflow.Value, outputs []Output, target string) *Survey {
	draft.Trial = &workflow.Trial{Given: map[string]workflow.Given{}}
	s := &Survey{Standings: map[string]*Standing{}}
	for node := range workflow.Walk(draft.Document.Nodes) {
		s.Standings[node.ID] = &Standing{Node: node}
		if pin, pinned := pins[node.ID]; pinned && Pinnable(node) == nil && fits(node, pin.Port) {
			draft.Trial.Given[node.ID], s.Standings[node.ID].Pin = pin, &pin
		}
	}
	s.graph = graphOf(&draft)
	s.Trigger = s.triggerFor(target)
	own, orphans := map[string][]*Output{}, map[workflow.Making][]*Output{}
	for i := range outputs {
		if each := &outputs[i]; s.Standings[each.Node] == nil {
			making := workflow.Making{Definition: each.Definition, Basis: each.Basis}
			orphans[making] = append(orphans[making], each)
		} else if s.Standings[each.Node].Node.Kind == each.Kind {
			own[each.Node] = append(own[each.Node], each)
		}
	}
	for id, standing := range s.Standings {
		standing.Now.Definition = s.definitionOf(standing.Node)
		standing.choose(own[id])
	}
	s.skipped = s.replay(inputs, s.Trigger, func(i int, basis string) engine.Outcome {
		standing := s.Standings[s.Nodes[i].ID]
		standing.Now.Basis = basis
		// A renamed node finds what it gave under its old id.
		standing.choose(slices.Concat(own[standing.Node.ID], orphans[standing.Now]))
		return standing.outcome()
	})
	s.findWaits()
	for _, i := range s.Order() {
		s.judge(i)
	}
	return s
}

func fits(node *workflow.Node, port string) bool {
	return port == "" && !node.Branches() || slices.Contains(node.Ports(), port)
}

// Top finds the top-level node that is, or holds, a node.
func (s *Survey) Top(id string) (int, bool) {
	for i, top := range s.Nodes {
		if top.ID == id || holds(top, id) {
			return i, true
		}
	}
	return 0, false
}

// Uses gives the top-level nodes whose outputs reach a node, directly or through those that only hand theirs on.
func (s *Survey) Uses(id string) map[string]bool {
	used := map[string]bool{}
	var add func(i int)
	add = func(i int) {
		for _, other := range s.reads[i] {
			if node := s.Nodes[other]; !used[node.ID] {
				if used[node.ID] = true; (node.Disabled || node.Branches()) && s.Standings[node.ID].Pin == nil {
					add(other)
				}
			}
		}
	}
	if i, known := s.Top(id); known {
		add(i)
	}
	return used
}

func holds(loop *workflow.Node, id string) bool {
	for node := range workflow.Walk(loop.Body) {
		if node.ID == id {
			return true
		}
	}
	return false
}

func (s *Survey) triggerFor(target string) string {
	manual := s.ManualTrigger()
	if i, known := s.Top(target); known {
		if s.Nodes[i].IsTrigger() {
			return target
		}
		leading := s.ancestors(i, func(other int) bool { return s.Nodes[other].IsTrigger() })
		if len(leading) > 0 && !slices.ContainsFunc(leading, func(other int) bool { return s.Nodes[other].ID == manual }) {
			return s.Nodes[leading[0]].ID
		}
	}
	return manual
}

func (s *Standing) choose(outputs []*Output) {
	s.Last, s.Failed = nil, nil
	if s.Node.Disabled {
		return
	}
	stands := func(output *Output) bool { return s.compare(output.Making) == "" }
	for _, each := range outputs {
		switch {
		case each.Error != nil:
			if s.Failed == nil {
				s.Failed = each
			}
		case !fits(s.Node, each.Port):
		case s.Last == nil, stands(each) && !stands(s.Last), stands(each) == stands(s.Last) && each.At.After(s.Last.At):
			s.Last = each
		}
	}
	if s.Failed != nil && (s.Last != nil && s.Last.At.After(s.Failed.At) || !stands(s.Failed)) {
		s.Failed = nil
	}
}

func (s *Standing) compare(made workflow.Making) Staleness {
	switch {
	case made.Definition != s.Now.Definition:
		return Edited
	case made.Basis != s.Now.Basis && s.Now.Basis != "" && (made.Basis != "" || s.Pin == nil):
		return InputChanged
	}
	return ""
}

func (s *Standing) outcome() engine.Outcome {
	switch {
	case s.Pin != nil:
		return engine.Outcome{Output: workflow.ValueOf(digest(s.Pin.Output)), Port: s.Pin.Port}
	case s.Last != nil && !s.Node.IsApproval():
		return engine.Outcome{Output: workflow.ValueOf(s.Last.digest), Port: s.Last.Port}
	case s.Node.Branches():
		return engine.Outcome{Output: workflow.ValueOf("unknown"), Port: s.Node.Ports()[0]}
	}
	return engine.Outcome{Output: workflow.ValueOf("unknown")}
}

func (s *Survey) findWaits() {
	s.waits = slices.Clone(s.reads)
	for i, profile := range s.profiles {
		if profile.UsesWorkspace {
			s.waits[i] = slices.Concat(s.reads[i], s.ancestors(i, func(other int) bool { return s.profiles[other].Writes }))
		}
	}
}

// judge marks a node's output, once those before it are marked. What follows a pin rests on the pin, stale or not.
func (s *Survey) judge(i int) {
	standing := s.Standings[s.Nodes[i].ID]
	made := standing.made()
	if made != nil {
		standing.Stale = standing.compare(*made)
	}
	for _, other := range s.waits[i] {
		switch before := s.Standings[s.Nodes[other].ID]; {
		case standing.Stale != "" || before.Pin != nil || before.Now.Basis == "":
		case before.Stale != "":
			standing.Stale = AfterStale
		case made != nil && s.profiles[other].Writes && s.profiles[i].UsesWorkspace && before.Last != nil && before.Last.At.After(made.At):
			standing.Stale = FilesChanged
		}
	}
	for node := range workflow.Walk(standing.Node.Body) {
		inner := s.Standings[node.ID]
		if made := inner.made(); made != nil {
			if inner.Stale = inner.compare(*made); inner.Stale == "" && standing.Stale != "" && standing.Stale != Edited {
				inner.Stale = AfterStale
			}
		}
	}
	s.judgeBody(standing.Node.Body)
}

// judgeBody hands staleness down the wires of a loop's body.
func (s *Survey) judgeBody(body []workflow.Node) {
	if len(body) == 0 {
		return
	}
	plan := workflow.NewPlan(body)
	for _, i := range plan.Order() {
		standing := s.Standings[plan.Nodes[i].ID]
		for _, edge := range plan.Needs[i] {
			if before := s.Standings[plan.Nodes[edge.From].ID]; standing.Stale == "" && before.Stale != "" && before.Pin == nil {
				standing.Stale = AfterStale
			}
		}
		s.judgeBody(standing.Node.Body)
	}
}

func (s *Standing) made() *workflow.Making {
	if s.Pin != nil {
		return &s.Pin.Making
	} else if s.Last != nil {
		return &s.Last.Making
	}
	return nil
}
