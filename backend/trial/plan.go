package trial

import (
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// Mode says how much a trial runs around its target.
type Mode string

// Only takes what the nodes before it last gave, even if that is stale. UpTo and From run those again.
const (
	Only Mode = "only"
	UpTo Mode = "to"
	From Mode = "from"
)

// Fate is what a trial does with a node.
type Fate string

// The fates. MayRun is behind a branch or an approval that is yet to decide.
const (
	Runs    Fate = "run"
	MayRun  Fate = "maybe"
	Pinned  Fate = "pin"
	Kept    Fate = "keep"
	Skipped Fate = "skip"
	LeftOut Fate = "out"
)

// Step is one top-level node of a trial.
type Step struct {
	*Standing
	nodes.Profile
	Fate Fate
	// Why a node runs: chosen, failed, new, stale, follows, files or asks. For one that is skipped, it is the engine's sentence.
	Why string
}

// Works reports whether the node may really run.
func (s Step) Works() bool { return s.Fate == Runs || s.Fate == MayRun }

type planner struct {
	*Survey
	mode Mode
	// hasFiles reports whether what an output's step wrote is in the trial's workspace.
	hasFiles func(*Output) bool
	// due says why a node must run if it is needed, and undecided that a branch or an approval before it will.
	due       []string
	undecided []bool
	steps     []Step
}

// Plan lists, in order, the nodes of a trial of one top-level node.
func (s *Survey) Plan(target int, mode Mode, hasFiles func(*Output) bool) (steps []Step) {
	size := len(s.Nodes)
	p := planner{s, mode, hasFiles, make([]string, size), make([]bool, size), make([]Step, size)}
	p.due[target] = "chosen"
	if s.Standings[s.Nodes[target].ID].Pin != nil {
		for _, next := range s.Feeds[target] {
			p.due[next] = "follows"
		}
	}
	order := s.Order()
	committed := make([]bool, size)
	for _, i := range order {
		p.weigh(i)
		committed[i] = s.profiles[i].Commits || slices.ContainsFunc(s.Needs[i], func(edge workflow.Edge) bool { return committed[edge.From] })
	}
	p.need(target)
	for _, i := range order {
		if mode == From && s.Precedes(target, i) && !committed[i] {
			p.need(i)
		}
	}
	// The order leaves out the nodes of a cycle, which must be there for validation to find.
	for i := range s.Nodes {
		if len(order) < size && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	for _, i := range order {
		if p.steps[i].Fate != "" {
			steps = append(steps, p.steps[i])
		}
	}
	return steps
}

func (p *planner) weigh(i int) {
	standing := p.Standings[p.Nodes[i].ID]
	p.undecided[i] = slices.ContainsFunc(p.Needs[i], func(edge workflow.Edge) bool {
		from := p.Nodes[edge.From]
		return p.undecided[edge.From] || from.IsApproval() && !p.dead(edge.From) || from.Branches() && p.due[edge.From] != ""
	})
	switch {
	case standing.Pin != nil || p.dead(i):
		p.due[i] = ""
	case p.due[i] != "":
	case handsOn(standing.Node):
	case standing.Failed != nil:
		p.due[i] = "failed"
	case standing.Last == nil:
		p.due[i] = "new"
	case p.profiles[i].Writes && !p.hasFiles(standing.Last):
		p.due[i] = "files"
	case p.mode != Only && standing.Stale != "":
		p.due[i] = "stale"
	case standing.Now.Basis == "":
		// It was not reached last time, so nothing says that its older output fits.
		p.due[i] = "follows"
	}
	follows := slices.ContainsFunc(p.waits[i], func(other int) bool { return p.due[other] != "" })
	if p.due[i] == "" && follows && p.mode != Only && standing.Pin == nil && !p.dead(i) {
		p.due[i] = "follows"
	}
}

// dead reports whether the trial is sure to skip a node.
func (p *planner) dead(i int) bool { return p.skipped[p.Nodes[i].ID] != "" && !p.undecided[i] }

// need settles the fate of a node whose output the trial uses, and of all before it.
func (p *planner) need(i int) {
	if fate := p.steps[i].Fate; fate != "" && fate != LeftOut {
		return
	}
	node := p.Nodes[i]
	step := Step{Standing: p.Standings[node.ID], Profile: p.profiles[i], Fate: Runs, Why: p.due[i]}
	switch {
	case p.dead(i):
		step.Fate, step.Why = Skipped, p.skipped[node.ID]
	case step.Pin != nil:
		step.Fate = Pinned
	case node.IsApproval():
		step.Why = "asks"
	case step.Why == "" && !node.Disabled && step.Last != nil:
		step.Fate = Kept
	}
	if step.Fate == Runs && p.undecided[i] {
		step.Fate = MayRun
	}
	if p.steps[i] = step; step.Works() {
		for _, other := range p.waits[i] {
			p.need(other)
		}
	}
	p.include(i)
}

// include keeps the wiring that leads to a node. A branch or an approval on the way always has its say.
func (p *planner) include(i int) {
	for _, edge := range p.Needs[i] {
		if from := p.Nodes[edge.From]; from.Branches() {
			p.need(edge.From)
		} else if p.steps[edge.From].Fate == "" {
			p.steps[edge.From] = Step{Standing: p.Standings[from.ID], Fate: LeftOut}
			p.include(edge.From)
		}
	}
}

// Part is the document that a trial runs: its steps, with those that do no work disabled, so that they need nothing.
func (s *Survey) Part(steps []Step) *workflow.Document {
	fates := map[string]Step{}
	for _, step := range steps {
		fates[step.Node.ID] = step
	}
	part := *s.snapshot.Document
	part.Nodes = nil
	for _, node := range s.Nodes {
		if step, included := fates[node.ID]; included {
			part.Nodes = append(part.Nodes, s.copyOf(*node, step.Works()))
		}
	}
	return &part
}

func (s *Survey) copyOf(node workflow.Node, works bool) workflow.Node {
	if !works && !node.Branches() && !node.IsTrigger() {
		node.Disabled = true
		nodes.EditJob(&node, func(job *nodes.Job) { job.Start = "" })
	}
	node.Body = slices.Clone(node.Body)
	for i, inner := range node.Body {
		node.Body[i] = s.copyOf(inner, s.Standings[inner.ID].Pin == nil)
	}
	return node
}
