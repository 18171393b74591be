package nodes

import (
	"slices"

	"troupe/backend/script"
	"troupe/backend/workflow"
)

// FollowWires mends the reads of input.ID that a change of wires has left without their key, and reports whether there were any.
// Such a read goes to the node that has taken that place at the join. Failing that it becomes nodes.ID, which is checked.
func FollowWires(before, after *workflow.Document) (mended bool) {
	was, is := wiringOf(before), wiringOf(after)
	for node := range workflow.Walk(after.Nodes) {
		had, has := was.keys[node.ID], is.keys[node.ID]
		if len(had) == 0 {
			continue
		}
		rewriteSources(node, func(each source) string {
			text := each.text
			for _, read := range script.References(text, each.form) {
				if read.Name != "input" || !had[read.Key] || has[read.Key] || each.seesResult {
					continue
				}
				heir := is.heirOf(read.Key, node.ID, was)
				if text = script.RenameInput(text, each.form, read.Key, heir); !has[heir] {
					text = script.ReadFromNodes(text, each.form, heir)
				}
			}
			mended = mended || text != each.text
			return text
		})
	}
	return mended
}

// wiring holds, by id, the nodes that each waits for and the keys of its input.
type wiring struct {
	sources map[string][]string
	keys    map[string]map[string]bool
}

func wiringOf(doc *workflow.Document) wiring {
	w := wiring{map[string][]string{}, map[string]map[string]bool{}}
	w.add(doc.Nodes)
	return w
}

func (w wiring) add(graph []workflow.Node) {
	plan, keys := workflow.NewPlan(graph), inputKeys(graph)
	for i, node := range plan.Nodes {
		sources := []string{}
		for _, edge := range plan.Needs[i] {
			sources = append(sources, plan.Nodes[edge.From].ID)
		}
		if w.sources[node.ID], w.keys[node.ID] = slices.Compact(sources), keys[node]; len(node.Body) > 0 {
			w.add(node.Body)
		}
	}
}

// heirOf is the node that was put on a key's wire to its reader, or the only one before a deleted key. Otherwise it is the key.
func (w wiring) heirOf(key, reader string, was wiring) string {
	for id := range w.keys[reader] {
		if !was.keys[reader][id] && slices.Equal(w.sources[id], []string{key}) {
			return id
		}
	}
	// Only a node outside any cycle is a key, so this ends.
	heir := key
	for w.sources[heir] == nil {
		if len(was.sources[heir]) != 1 {
			return key
		}
		heir = was.sources[heir][0]
	}
	return heir
}
