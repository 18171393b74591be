package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"troupe/backend/workflow"
)

// PinsTopic covers every workflow's pins.
const PinsTopic = "pins"

type pin struct {
	WorkflowID string `gorm:"primaryKey"`
	// Node is an id. While the node is deleted, a space and its likeness follow, so that undo brings the pin back and a namesake does not get it.
	Node  string         `gorm:"primaryKey"`
	Given workflow.Given `gorm:"serializer:json"`
}

// Pins gives a workflow's pinned outputs, by node.
func (s *Store) Pins(workflowID string) (map[string]workflow.Given, error) {
	var rows []pin
	err := s.reader.Find(&rows, "workflow_id = ? AND NOT instr(node, ' ')", workflowID).Error
	pins := map[string]workflow.Given{}
	for _, row := range rows {
		pins[row.Node] = row.Given
	}
	return pins, err
}

// Pin sets the output that trials take for a node.
func (s *Store) Pin(workflowID, node string, given workflow.Given) error {
	return s.write(func(tx *gorm.DB) error { return upsert(tx).Create(&pin{workflowID, node, given}).Error }, PinsTopic)
}

// Unpin removes the pins under a node's id or, given no node, all of a workflow's.
func (s *Store) Unpin(workflowID, node string) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Delete(&pin{}, "workflow_id = ? AND (instr(node || ' ', ?) = 1 OR ? = '')", workflowID, node+" ", node).Error
	}, PinsTopic)
}

// movePins keeps each pin with its node, as a workflow's next document is about to be stored.
func movePins(tx *gorm.DB, next *Workflow) error {
	var keys []string
	if err := tx.Model(&pin{}).Where("workflow_id = ?", next.ID).Pluck("node", &keys).Error; err != nil || len(keys) == 0 {
		return err
	}
	var failures []error
	move := func(from, to string) {
		failures = append(failures, tx.Exec("UPDATE OR REPLACE pins SET node = ? WHERE workflow_id = ? AND node = ?", to, next.ID, from).Error)
	}
	after, gone := nodesByID(next.Document), []string{}
	for _, key := range keys {
		switch id, likeness, deleted := strings.Cut(key, " "); {
		case !deleted && after[id] == nil:
			gone = append(gone, id)
		case deleted && after[id] != nil && likenessOf(after[id]) == likeness && !slices.Contains(keys, id):
			move(key, id)
		}
	}
	if len(gone) == 0 {
		return errors.Join(failures...)
	}
	var last Workflow
	if err := tx.Take(&last, "id = ?", next.ID).Error; err != nil {
		return err
	}
	before, added := nodesByID(last.Document), []*workflow.Node{}
	for node := range workflow.Walk(next.Document.Nodes) {
		if before[node.ID] == nil {
			added = append(added, node)
		}
	}
	for _, id := range gone {
		old := before[id]
		if old == nil {
			continue
		}
		if i := slices.IndexFunc(added, func(node *workflow.Node) bool { return isRenamed(old, node) }); i >= 0 {
			move(id, added[i].ID)
			added = slices.Delete(added, i, i+1)
		} else {
			move(id, id+" "+likenessOf(old))
		}
	}
	return errors.Join(failures...)
}

func nodesByID(doc *workflow.Document) map[string]*workflow.Node {
	found := map[string]*workflow.Node{}
	for node := range workflow.Walk(doc.Nodes) {
		found[node.ID] = node
	}
	return found
}

// isRenamed reports whether a node that came in the save in which another went is that one: it stands in its place, or does the same.
func isRenamed(old, node *workflow.Node) bool {
	inPlace := old.Position != nil && node.Position != nil && *old.Position == *node.Position && slices.Equal(old.DependsOn, node.DependsOn)
	return old.Kind == node.Kind && (inPlace || likenessOf(old) == likenessOf(node))
}

// likenessOf digests a node, whatever it is called and wherever it stands.
func likenessOf(node *workflow.Node) string {
	bare := *node
	bare.ID, bare.Title, bare.DependsOn, bare.Position, bare.Body = "", "", nil, nil, nil
	return fmt.Sprintf("%.16x", sha256.Sum256(workflow.ValueOf(bare)))
}
