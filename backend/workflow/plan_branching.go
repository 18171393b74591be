package workflow

import (
	"slices"
	"sync"
)

// branching numbers every port of a graph, and knows what each means for each node.
type branching struct {
	// ports holds each branching node's ports, and number the number of each.
	ports  []bits
	number map[Edge]int
	// upstream holds the ports that lead to a node; fatal, those that rule it out once taken.
	upstream, fatal []bits
	// approvals lists the numbers of the approved ports. Each one's rejected port comes next.
	approvals []int
	owner     []int
}

func (p *Plan) findBranching() *branching {
	size := len(p.Nodes)
	b := &branching{number: map[Edge]int{}, ports: make([]bits, size), upstream: make([]bits, size), fatal: make([]bits, size)}
	for _, i := range p.Order() {
		for _, edge := range p.Needs[i] {
			b.upstream[i] = b.upstream[i].add(b.upstream[edge.From])
			if number, isPort := b.number[edge]; isPort {
				b.upstream[i] = b.upstream[i].with(number)
			}
		}
		b.fatal[i] = b.fatalToNode(p.Needs[i], b.upstream[i])
		if p.Nodes[i].IsApproval() {
			b.approvals = append(b.approvals, len(b.owner))
		}
		for _, port := range p.Nodes[i].Ports() {
			b.number[Edge{i, port}] = len(b.owner)
			b.ports[i] = b.ports[i].with(len(b.owner))
			b.owner = append(b.owner, i)
		}
	}
	return b
}

// fatalToNode mirrors the three ways in which a node is skipped: no live dependency, a guard, a rejection.
func (b *branching) fatalToNode(needs []Edge, upstream bits) bits {
	if len(upstream) == 0 {
		return nil
	}
	// Edges from one node rule each other out, so they are taken together: there may be one for each case of a wide switch.
	bySource := map[int][]Edge{}
	for _, edge := range needs {
		bySource[edge.From] = append(bySource[edge.From], edge)
	}
	fatal := b.fatalTo(needs[0])
	for _, edges := range bySource {
		fatal = fatal.keep(b.fatalTo(edges...))
	}
	for source, guards := range bySource {
		together := sync.OnceValue(func() bits { return b.fatalTo(guards...) })
		for _, guard := range guards {
			if guard.Port == "" {
				continue
			}
			unguarded := slices.Clone(together())
			for from, others := range bySource {
				for i := 0; from != source && i < len(others) && len(unguarded) > 0; i++ {
					if b.exclusive(guard, others[i]) {
						unguarded = unguarded.keep(b.fatalTo(others[i]))
					}
				}
			}
			fatal = fatal.add(unguarded)
		}
	}
	for _, approved := range b.approvals {
		if upstream.has(approved) && !upstream.has(approved+1) {
			fatal = fatal.with(approved + 1)
		}
	}
	return fatal
}

// fatalTo gives the ports that rule out every one of these edges, which all come from one node.
func (b *branching) fatalTo(edges ...Edge) bits {
	from := edges[0].From
	untaken := slices.Clone(b.ports[from])
	for _, edge := range edges {
		number, isPort := b.number[edge]
		if !isPort {
			return slices.Clone(b.fatal[from])
		}
		untaken = untaken.without(number)
	}
	return untaken.add(b.fatal[from])
}

func (b *branching) exclusive(x, y Edge) bool { return b.separator(x, y) != nil }

// separator gives the ports of a branching node, each of which rules out one edge or the other, or nil.
func (b *branching) separator(x, y Edge) bits {
	if x.From == y.From && x.Port != y.Port {
		return b.ports[x.From]
	}
	first, second := b.fatalTo(x), b.fatalTo(y)
	if len(first) == 0 || len(second) == 0 {
		return nil
	}
	either, tried := slices.Clone(first).add(second), -1
	for number := range first.all() {
		if owner := b.owner[number]; owner != tried {
			ports := b.ports[owner]
			if tried = owner; either.covers(ports) && !first.covers(ports) && !second.covers(ports) {
				return ports
			}
		}
	}
	return nil
}

// Exclusive reports whether two dependencies can never both be live.
func (p *Plan) Exclusive(x, y Edge) bool { return p.branching().exclusive(x, y) }

func (p *Plan) allExclusive(edges []Edge) bool {
	if len(edges) < 2 || !slices.ContainsFunc(edges, func(edge Edge) bool { return edge.From != edges[0].From }) {
		return true
	}
	ports := p.branching().separator(edges[0], edges[len(edges)-1])
	if ports == nil || len(edges) == 2 {
		return ports != nil
	}
	// Edges behind different ports need not be compared, which spares a wide switch the square of its cases.
	if groups := p.branching().byPort(edges, ports); groups != nil {
		for _, group := range groups {
			if !p.allExclusive(group) {
				return false
			}
		}
		return true
	}
	for i, x := range edges {
		if slices.ContainsFunc(edges[:i], func(y Edge) bool { return !p.Exclusive(x, y) }) {
			return false
		}
	}
	return true
}

// byPort groups edges by the one of these ports that serves each. It gives nil if some edge has more, or none.
func (b *branching) byPort(edges []Edge, ports bits) map[int][]Edge {
	groups := map[int][]Edge{}
	for _, edge := range edges {
		serving := slices.Collect(ports.less(b.fatalTo(edge)).all())
		if len(serving) != 1 {
			return nil
		}
		groups[serving[0]] = append(groups[serving[0]], edge)
	}
	return groups
}

// NeedsApproval reports whether a node is downstream of that approval's approved port, and not of its rejected one.
func (p *Plan) NeedsApproval(node, approval int) bool {
	b := p.branching()
	approved := b.number[Edge{approval, Approved}]
	return b.upstream[node].has(approved) && !b.upstream[node].has(approved+1)
}
