package engine

import "time"

const (
	// Past firstRoom kinds at work, steps that are ready begin as those return. If none has begun within
	// patience, those are waiting on the world, and there is room for moreRoom more.
	firstRoom = 128
	moreRoom  = 16
	patience  = 2 * time.Millisecond
)

// crowd paces the start of very many steps, which would otherwise all hold memory while they queue for the processor.
type crowd struct {
	atWork, returns, grown int
	held                   []heldNode
	// stalled is nil while nothing is held.
	stalled <-chan time.Time
}

type heldNode struct {
	graph *graph
	index int
}

func (c *crowd) hasRoom() bool { return c.atWork < firstRoom+c.grown }

// returned takes back half of the room that calls free, so that a passing stall leaves no lasting crowd.
func (c *crowd) returned() {
	c.atWork--
	if c.returns++; c.returns%2 == 0 && c.grown > 0 {
		c.grown--
	}
}

// holds puts a ready node in line, unless it can begin at once. There it counts as a call, so that its graph is not taken for idle.
func (c *crowd) holds(g *graph, index int) bool {
	if len(c.held) == 0 && c.hasRoom() {
		return false
	}
	c.held = append(c.held, heldNode{g, index})
	g.addCalls(1)
	return true
}

// admit begins the nodes that there is room for.
func (c *crowd) admit() {
	for len(c.held) > 0 && c.hasRoom() {
		next := c.held[0]
		c.held[0], c.held, c.stalled = heldNode{}, c.held[1:], nil
		next.graph.consider(next.index, true)
		next.graph.addCalls(-1)
	}
	if len(c.held) > 0 && c.stalled == nil {
		c.stalled = time.After(patience)
	}
}
