package workflow

import (
	"slices"
	"strings"
	"sync"
)

// Edge is one dependency: a node's place in its Plan and, if it branches, a port.
type Edge struct {
	From int
	Port string
}

// Plan is one valid graph, analysed once however many times it runs. Notes are left out.
type Plan struct {
	Nodes []*Node
	// Needs and Feeds are each node's dependencies and dependents.
	Needs [][]Edge
	Feeds [][]int
	// Results are what the graph's result comes from.
	Results []Edge

	index     map[string]int
	ancestors func() []bits
	branching func() *branching
}

// NewPlan analyses a graph. Dependencies that name no node are ignored, so a draft can be analysed too.
func NewPlan(nodes []Node) *Plan {
	p := &Plan{index: make(map[string]int, len(nodes))}
	for i := range nodes {
		if !nodes[i].IsNote() {
			p.index[nodes[i].ID] = len(p.Nodes)
			p.Nodes = append(p.Nodes, &nodes[i])
		}
	}
	p.Needs, p.Feeds = make([][]Edge, len(p.Nodes)), make([][]int, len(p.Nodes))
	for i := range p.Nodes {
		p.connect(i)
	}
	p.Results = p.findResults()
	p.ancestors, p.branching = sync.OnceValue(p.findAncestors), sync.OnceValue(p.findBranching)
	return p
}

func (p *Plan) connect(to int) {
	seen := map[Edge]bool{}
	for _, name := range p.Nodes[to].DependsOn {
		id, port, _ := strings.Cut(name, ".")
		from, known := p.index[id]
		if known && port == "" && p.Nodes[from].IsApproval() {
			port = Approved
		}
		if edge := (Edge{from, port}); known && !seen[edge] {
			seen[edge] = true
			p.Needs[to] = append(p.Needs[to], edge)
			p.Feeds[from] = append(p.Feeds[from], to)
		}
	}
}

func (p *Plan) findResults() []Edge {
	var outputs, ends []Edge
	for i, node := range p.Nodes {
		if KindOf(node.Kind).GivesResult {
			outputs = append(outputs, Edge{From: i})
		} else if len(p.Feeds[i]) == 0 {
			ends = append(ends, Edge{From: i})
		}
	}
	if outputs != nil {
		return outputs
	}
	return ends
}

// Index finds a node's place by its id.
func (p *Plan) Index(id string) (int, bool) {
	i, ok := p.index[id]
	return i, ok
}

// ManualTrigger is the id of the node that a run by hand fires, or empty if the graph has no trigger.
func (p *Plan) ManualTrigger() string {
	for _, kind := range kinds {
		if !kind.Starts {
			continue
		}
		if i := slices.IndexFunc(p.Nodes, func(n *Node) bool { return n.Kind == kind.Name }); i >= 0 {
			return p.Nodes[i].ID
		}
	}
	return ""
}

// Precedes reports whether node depends on ancestor, however indirectly.
func (p *Plan) Precedes(ancestor, node int) bool { return p.ancestors()[node].has(ancestor) }

func (p *Plan) findAncestors() []bits {
	ancestors := make([]bits, len(p.Nodes))
	for _, i := range p.Order() {
		for _, edge := range p.Needs[i] {
			ancestors[i] = ancestors[i].add(ancestors[edge.From]).with(edge.From)
		}
	}
	return ancestors
}

// Order lists the nodes, each after its dependencies. Those in or behind a cycle are left out.
func (p *Plan) Order() []int {
	open := make([]int, len(p.Nodes))
	var order []int
	for i, needs := range p.Needs {
		if open[i] = len(needs); open[i] == 0 {
			order = append(order, i)
		}
	}
	for next := 0; next < len(order); next++ {
		for _, i := range p.Feeds[order[next]] {
			if open[i]--; open[i] == 0 {
				order = append(order, i)
			}
		}
	}
	return order
}

// Combine makes a node's input, or a graph's result, from several edges. output gives nil for an edge that is not live.
func (p *Plan) Combine(edges []Edge, output func(Edge) Value) Value {
	var live []Member
	for _, edge := range edges {
		if value := output(edge); value != nil {
			live = append(live, Member{p.Nodes[edge.From].ID, value})
		}
	}
	switch {
	case len(live) == 0:
		return Null
	case len(live) == 1 && p.allExclusive(edges):
		return live[0].Value
	}
	return ObjectOf(live)
}
