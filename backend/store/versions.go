package store

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"troupe/backend/workflow"
)

// Version is an earlier document of a workflow.
type Version struct {
	WorkflowID string
	Revision   int
	At         time.Time
	KeptBefore Change
	// Name is the one that a person gave it.
	Name     string
	Document *workflow.Document `gorm:"serializer:json"`
}

// Change is what replaces a document.
type Change string

// Every change but an edit replaces the whole document.
const (
	Edit      Change = ""
	Import    Change = "import"
	ModelEdit Change = "assistant"
	Restore   Change = "restore"
	Overwrite Change = "overwrite"
)

// KeepBefore adds the workflow, as it stands, to its history.
func (s *Store) KeepBefore(change Change, w *Workflow) error {
	return s.keep(&Version{w.ID, w.Revision, w.UpdatedAt, change, "", w.Document}, "kept_before")
}

// KeepNamed adds the workflow, as it stands, to its history under a name.
func (s *Store) KeepNamed(name string, w *Workflow) error {
	return s.keep(&Version{w.ID, w.Revision, w.UpdatedAt, Edit, name, w.Document}, "name")
}

// keep changes only that column of a version that is there already.
func (s *Store) keep(version *Version, column string) error {
	return s.write(func(tx *gorm.DB) error {
		key := []clause.Column{{Name: "workflow_id"}, {Name: "revision"}}
		return tx.Clauses(clause.OnConflict{Columns: key, DoUpdates: clause.AssignmentColumns([]string{column})}).Create(version).Error
	}, WorkflowsTopic)
}

// WorkflowVersions lists a workflow's newest versions without their documents. A limit of -1 gives all.
func (s *Store) WorkflowVersions(id string, limit int) (all []Version, err error) {
	err = s.reader.Omit("document").Order("revision DESC").Limit(limit).Find(&all, "workflow_id = ?", id).Error
	return all, err
}

// WorkflowVersion finds one version.
func (s *Store) WorkflowVersion(id string, revision int) (*Version, error) {
	var found Version
	return &found, s.reader.Take(&found, "workflow_id = ? AND revision = ?", id, revision).Error
}
