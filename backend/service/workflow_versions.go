package service

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	// The editor saves every few keystrokes. The history keeps only the last save in each such stretch of the clock.
	versionStretch     = 10 * time.Minute
	longestVersionName = 100
)

// keepBeforeEdit also keeps a workflow as it was made, imported, restored or left by the assistant.
func keepBeforeEdit(db *store.Store, stored *store.Workflow, now time.Time) error {
	newest, err := db.WorkflowVersions(stored.ID, 1)
	if err != nil || len(stored.Document.Nodes) == 0 {
		return err
	}
	worthKeeping := stored.Revision == 1 || !stored.UpdatedAt.Truncate(versionStretch).Equal(now.Truncate(versionStretch))
	for _, last := range newest {
		if last.Revision == stored.Revision {
			return nil
		}
		worthKeeping = worthKeeping || last.Revision == stored.Revision-1 && last.KeptBefore != store.Edit
	}
	if !worthKeeping {
		return nil
	}
	return db.KeepBefore(store.Edit, stored)
}

// Versions lists a workflow's history, newest first.
func (w *Workflows) Versions(id string) ([]Version, error) {
	all, err := w.db.WorkflowVersions(id, -1)
	return listOf(all, func(each store.Version) Version {
		return Version{each.Revision, each.At, string(each.KeptBefore), each.Name}
	}), err
}

// Version gives the document of one version.
func (w *Workflows) Version(id string, revision int) (*workflow.Document, error) {
	version, err := w.db.WorkflowVersion(id, revision)
	if err != nil {
		return nil, notFound(err, "This version is not in the workflow's history.")
	}
	version.Document.Nodes = orEmpty(version.Document.Nodes)
	return version.Document, nil
}

// NameVersion adds the workflow, as it is stored, to its history under a name.
func (w *Workflows) NameVersion(id, name string) error {
	if name = strings.TrimSpace(name); name == "" || utf8.RuneCountInString(name) > longestVersionName {
		return badField("name", "Give the version a name of up to %d characters.", longestVersionName)
	}
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return err
	}
	return w.db.KeepNamed(name, stored)
}

// KeepBeforeRestore adds the workflow, as it is stored, to its history, since an earlier document is about to be saved over it.
func (w *Workflows) KeepBeforeRestore(id string) error { return w.keepBefore(store.Restore, id) }

// KeepBeforeOverwrite does the same for the side of a conflict that a person has decided against.
func (w *Workflows) KeepBeforeOverwrite(id string) error { return w.keepBefore(store.Overwrite, id) }

func (w *Workflows) keepBefore(change store.Change, id string) error {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return err
	}
	return w.db.KeepBefore(change, stored)
}

// Diff is the unified diff of two documents' YAML. It is empty if they are the same.
func (w *Workflows) Diff(before, after *workflow.Document) (string, error) {
	if before == nil || after == nil {
		return "", refuse(Invalid, "There is no document to compare.")
	}
	return udiff.Unified("before", "after", string(workflow.Format(before)), string(workflow.Format(after))), nil
}
