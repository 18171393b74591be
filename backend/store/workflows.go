package store

import (
	"crypto/rand"
	"strings"
	"time"

	"gorm.io/gorm"

	"troupe/backend/workflow"
)

// Workflow is a document in the library.
type Workflow struct {
	ID        string
	Name      string
	Revision  int
	Workspace string
	// Imported holds from an import until the first run.
	Imported bool
	// ByModel holds from a model's edit, of it or of a role that it uses, until a person has seen what it may do.
	ByModel bool
	// Consent digests the workflow as it stood when a person let its commands run unconfined.
	Consent   string
	UpdatedAt time.Time          `gorm:"autoUpdateTime:false"`
	Outline   Outline            `gorm:"serializer:json"`
	Document  *workflow.Document `gorm:"serializer:json"`
}

// Outline is what lists need of a document, so that they never read it.
type Outline struct {
	Description string
	Inputs      []workflow.Input
	Nodes       int
	// Roles are all that it uses, and LibraryRoles those that it does not bring itself.
	Roles, LibraryRoles       []string
	Calls, Secrets, Providers []string
	// OnDefaultModel is set if an agent has no model, leaving aside those with a role from the library.
	OnDefaultModel bool
	// Triggers are its schedule nodes and webhooks.
	Triggers []workflow.Node
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// Workflows lists the library without its documents, last changed first.
func (s *Store) Workflows() (all []Workflow, err error) {
	err = s.reader.Omit("document").Order("updated_at DESC").Find(&all).Error
	return all, err
}

// Workflow finds a workflow by id or name.
func (s *Store) Workflow(idOrName string) (*Workflow, error) {
	var found Workflow
	return &found, s.reader.Take(&found, "id = ? OR name = ?", idOrName, idOrName).Error
}

// SaveWorkflow stores the next revision of a workflow's document, or the first of a new one.
// Call it in the transaction that read the last.
func (s *Store) SaveWorkflow(w *Workflow) error {
	return s.write(func(tx *gorm.DB) error {
		if w.ID == "" {
			w.ID = newID()
		} else if w.Name != w.Document.Name {
			if err := tx.Exec("UPDATE OR REPLACE states SET workflow = ? WHERE workflow = ?", w.Document.Name, w.Name).Error; err != nil {
				return err
			}
		}
		if err := movePins(tx, w); err != nil {
			return err
		}
		w.Name, w.Revision, w.UpdatedAt = w.Document.Name, w.Revision+1, time.Now().UTC()
		return upsert(tx).Create(w).Error
	}, WorkflowsTopic)
}

// SetWorkspace changes the folder that a workflow remembers.
func (s *Store) SetWorkspace(id, folder string) error {
	return s.updateWorkflow(id, map[string]any{"workspace": folder})
}

// AcceptWorkflow notes that a person has seen what the workflow may do, and any consent that they gave.
func (s *Store) AcceptWorkflow(id, consent string) error {
	return s.updateWorkflow(id, map[string]any{"imported": false, "by_model": false, "consent": consent})
}

func (s *Store) updateWorkflow(id string, columns map[string]any) error {
	return s.write(func(tx *gorm.DB) error { return tx.Model(&Workflow{ID: id}).Updates(columns).Error }, WorkflowsTopic)
}

// DeleteWorkflow removes a workflow with its versions and its state. Its runs stay.
func (s *Store) DeleteWorkflow(w *Workflow) error {
	return s.write(func(tx *gorm.DB) error {
		if err := s.within(tx).Forget(w.Name, ""); err != nil {
			return err
		}
		return tx.Delete(&Workflow{ID: w.ID}).Error
	}, WorkflowsTopic, SchedulesTopic)
}
