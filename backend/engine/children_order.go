package engine

import (
	"container/heap"
	"slices"

	"troupe/backend/workflow"
)

// order decides which child goes next: the first whose predecessors have succeeded and whose locks are free.
// A child takes its locks as it joins the queue, so no child is looked at more than a few times.
type order struct {
	queue queue
	// locked holds, for each lock that is taken, the children that wait for it.
	locked map[string][]*child
}

func (o *order) offer(c *child) {
	if c.awaited > 0 {
		return
	}
	for _, name := range c.Locks {
		if waiting, taken := o.locked[name]; taken {
			o.locked[name] = append(waiting, c)
			return
		}
	}
	o.lock(c)
	heap.Push(&o.queue, c)
}

func (o *order) lock(c *child) {
	if o.locked == nil {
		o.locked = map[string][]*child{}
	}
	for _, name := range c.Locks {
		o.locked[name] = nil
	}
}

func (o *order) any() bool { return len(o.queue) > 0 }

func (o *order) next() *child {
	next, _ := heap.Pop(&o.queue).(*child)
	return next
}

func (o *order) finish(c *child) {
	lines := make([][]*child, len(c.Locks))
	for i, name := range c.Locks {
		lines[i] = o.locked[name]
		delete(o.locked, name)
	}
	for i, name := range c.Locks {
		o.handOver(name, lines[i])
	}
	if c.Status == workflow.Succeeded {
		for _, follower := range c.followers {
			follower.awaited--
			o.offer(follower)
		}
	}
}

// handOver offers a freed lock down its line until someone takes it.
func (o *order) handOver(name string, line []*child) {
	for i, waiting := range line {
		if behind, taken := o.locked[name]; taken {
			o.locked[name] = append(line[i:], behind...)
			return
		}
		o.offer(waiting)
	}
}

type queue []*child

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].Index < (*q)[j].Index }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }

func (q *queue) Push(item any) {
	added, _ := item.(*child)
	*q = append(*q, added)
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = slices.Delete(*q, len(*q)-1, len(*q))
	return last
}
