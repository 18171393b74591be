package edit

import (
	"fmt"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// AddSchedule gives a document a schedule node that changes nothing about what its steps are given.
func AddSchedule(doc *workflow.Document) (id string, err error) {
	var triggers []*workflow.Node
	for node := range workflow.Walk(doc.Nodes) {
		if node.IsTrigger() {
			triggers = append(triggers, node)
		}
	}
	// A run by hand fires a schedule where there is no trigger, so the one can take the other's place.
	if len(triggers) == 1 && triggers[0].Kind == "trigger" && !nodes.IsWebhook(triggers[0]) {
		triggers[0].Kind, triggers[0].Keys = "schedule", nodes.Schedule{Text: nodes.TextOfTrigger(triggers[0])}
		return triggers[0].ID, nil
	}
	if len(triggers) > 0 {
		return "", fmt.Errorf("%s already starts from %s. Add another schedule on its canvas, and wire it to what it should start.", doc.Name, triggers[0].ID)
	}
	taken := IDs(doc)
	for id = "schedule"; taken[id]; {
		id += "_"
	}
	added := workflow.Node{ID: id, Kind: "schedule"}
	for i := range doc.Nodes {
		if node := &doc.Nodes[i]; len(node.DependsOn) == 0 && !node.IsNote() {
			node.DependsOn = []string{id}
			if left := node.Position; left != nil && (added.Position == nil || left.X-columnWidth < added.Position.X) {
				added.Position = &workflow.Position{X: left.X - columnWidth, Y: left.Y}
			}
		}
	}
	doc.Nodes = append([]workflow.Node{added}, doc.Nodes...)
	return id, nil
}

// columnWidth leaves room for a card and its wire.
const columnWidth = 336

// RemoveTrigger makes a schedule or a webhook a plain trigger, so that what follows it stays wired as it was.
// One that nothing follows goes altogether.
func RemoveTrigger(doc *workflow.Document, node *workflow.Node) {
	plain := workflow.Node{ID: node.ID, Kind: "trigger", Title: node.Title, Keys: nodes.Trigger{Text: nodes.TextOfTrigger(node)}, Position: node.Position}
	i := slices.IndexFunc(doc.Nodes, func(each workflow.Node) bool { return each.ID == plain.ID })
	followed := slices.ContainsFunc(doc.Nodes, func(each workflow.Node) bool {
		return slices.ContainsFunc(each.DependsOn, func(dependency string) bool { return strings.Split(dependency, ".")[0] == plain.ID })
	})
	manual := workflow.NewPlan(doc.Nodes).ManualTrigger()
	switch {
	case !followed:
		doc.Nodes = slices.Delete(doc.Nodes, i, i+1)
	case manual == plain.ID:
		doc.Nodes[i] = plain
	default:
		// A run by hand fires the first trigger, which this one must not become.
		doc.Nodes = append(slices.Delete(doc.Nodes, i, i+1), plain)
	}
}
