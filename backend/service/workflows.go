package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"troupe/backend/edit"
	"troupe/backend/library"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Workflows is the library of workflows.
type Workflows struct{ *core }

// List gives the workflows, last changed first.
func (w *Workflows) List() ([]WorkflowSummary, error) {
	all, listErr := w.db.Workflows()
	callers, callersErr := usersOf(w.db, calls)
	runs, runsErr := w.db.LastRuns()
	summaries, summariesErr := w.summaries(runs...)
	last := map[string]*RunSummary{}
	for i, run := range summaries {
		last[run.WorkflowID] = &summaries[i]
	}
	return listOf(all, func(each store.Workflow) WorkflowSummary {
		outline := each.Outline
		return WorkflowSummary{each.ID, each.Name, outline.Description, orEmpty(outline.Inputs), outline.Nodes, orEmpty(outline.Roles),
			orEmpty(callers[each.Name]), each.UpdatedAt, last[each.ID]}
	}), errors.Join(listErr, callersErr, runsErr, summariesErr)
}

func calls(outline store.Outline) []string { return outline.Calls }

func findWorkflow(db *store.Store, idOrName string) (*store.Workflow, error) {
	stored, err := db.Workflow(idOrName)
	if err != nil {
		names, _ := workflowNames(db)
		return nil, notFound(err, "%s", sentence(fmt.Sprintf("There is no workflow named %s%s", idOrName, workflow.DidYouMean(idOrName, names))))
	}
	return stored, nil
}

func workflowNames(db *store.Store) ([]string, error) {
	all, err := db.Workflows()
	return listOf(all, func(each store.Workflow) string { return each.Name }), err
}

// Get finds a workflow by id or name.
func (w *Workflows) Get(idOrName string) (Workflow, error) {
	stored, err := findWorkflow(w.db, idOrName)
	if err != nil {
		return Workflow{}, err
	}
	return workflowOf(stored), nil
}

func workflowOf(stored *store.Workflow) Workflow {
	stored.Document.Nodes = orEmpty(stored.Document.Nodes)
	return Workflow{stored.ID, stored.Revision, stored.Document, stored.Workspace}
}

// Create adds an empty workflow, or one from a template. A name that is taken is numbered.
func (w *Workflows) Create(name, template string) (Workflow, error) {
	doc := &workflow.Document{Troupe: workflow.FormatVersion, Name: "Untitled"}
	if template != "" {
		all := library.Templates()
		i := slices.IndexFunc(all, func(each library.Template) bool { return each.ID == template })
		if i < 0 {
			return Workflow{}, refuse(NotFound, "There is no template %s.", template)
		}
		doc = w.translated(all[i].Document)
	}
	doc.Name = cmp.Or(strings.TrimSpace(name), doc.Name)
	return w.add(&store.Workflow{Document: doc})
}

// Duplicate copies a workflow, without its state or its runs.
func (w *Workflows) Duplicate(id string) (Workflow, error) {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return Workflow{}, err
	}
	stored.Document.Name += " copy"
	return w.add(&store.Workflow{Document: stored.Document, Workspace: stored.Workspace, Imported: stored.Imported, ByModel: stored.ByModel})
}

func (w *Workflows) add(stored *store.Workflow) (Workflow, error) {
	if err := checkWorkflowName(stored.Document.Name); err != nil {
		return Workflow{}, err
	}
	err := w.db.Atomically(func(db *store.Store) error {
		names, err := workflowNames(db)
		if err != nil {
			return err
		}
		stored.Document.Name = freeName(stored.Document.Name, names)
		return saveWorkflow(db, stored)
	})
	return workflowOf(stored), err
}

func checkWorkflowName(name string) error {
	for _, problem := range workflow.Validate(&workflow.Document{Name: name}) {
		if problem.Field == "name" {
			return badField("name", "%s", sentence(problem.Message))
		}
	}
	return nil
}

// Save stores a draft, whatever its problems, if the workflow is still at that revision.
// The workflows that call it follow a change of name.
func (w *Workflows) Save(id string, revision int, doc *workflow.Document) (saved Saved, err error) {
	if doc == nil {
		return saved, refuse(Invalid, "There is no document to save.")
	}
	doc.Name = strings.TrimSpace(doc.Name)
	if err := checkWorkflowName(doc.Name); err != nil {
		return saved, err
	}
	err = w.db.Atomically(func(db *store.Store) error {
		stored, err := db.Workflow(id)
		if err != nil {
			return notFound(err, "This workflow has been deleted.")
		}
		if stored.Revision != revision {
			return refuse(Conflict, "%s has been changed elsewhere since you opened it.", stored.Name)
		}
		if other, err := db.Workflow(doc.Name); err == nil && other.ID != stored.ID {
			return badField("name", "There is already a workflow named %s.", doc.Name)
		}
		if err := keepBeforeEdit(db, stored, time.Now()); err != nil {
			return err
		}
		err = revise(db, stored, doc)
		saved.Revision = stored.Revision
		return err
	})
	if err == nil {
		saved.Problems, err = w.Check(doc)
	}
	return saved, err
}

// Check lists all that would keep a document from running.
func (w *Workflows) Check(doc *workflow.Document) ([]workflow.Problem, error) {
	if doc == nil {
		return nil, refuse(Invalid, "There is no document to check.")
	}
	ready, err := w.prepare(doc)
	if err != nil {
		return nil, err
	}
	return orEmpty(ready.problems), nil
}

func isID(id string) bool {
	return id != "" && !strings.ContainsFunc(id, func(r rune) bool { return !workflow.IsIDRune(r) })
}

// RenameNode gives the document with one node's id changed, and every reference to it.
func (w *Workflows) RenameNode(doc *workflow.Document, from, to string) (*workflow.Document, error) {
	if doc == nil || !isID(to) {
		return nil, badField("id", "An id holds only letters, digits and _.")
	}
	for node := range workflow.Walk(doc.Nodes) {
		if node.ID == to && to != from {
			return nil, badField("id", "Another node has the id %s.", to)
		}
	}
	renamed, err := edit.Clone(doc)
	if err == nil {
		nodes.Rename(renamed, from, to)
	}
	return renamed, err
}

// Delete removes a workflow with its state and its schedules. Its runs stay.
func (w *Workflows) Delete(id string) error {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return err
	}
	schedules, err := w.db.Schedules(stored.ID)
	if err == nil {
		err = w.db.DeleteWorkflow(stored)
	}
	for i := 0; i < len(schedules) && err == nil; i++ {
		err = hookVault.Delete(w.db, schedules[i].ID)
	}
	return err
}

// Templates lists the built-in workflows to start from.
func (w *Workflows) Templates() []Template {
	return listOf(library.Templates(), func(each library.Template) Template {
		return Template{each.ID, w.translated(each.Document)}
	})
}

// SetWorkspace changes the folder that a workflow's runs work in. None gives each run its own.
func (w *Workflows) SetWorkspace(id, folder string) error {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return err
	}
	if folder, err = w.checkWorkspace(folder); err != nil {
		return err
	}
	return w.db.SetWorkspace(stored.ID, folder)
}

// State lists what a workflow remembers.
func (w *Workflows) State(id string) ([]StateEntry, error) {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return nil, err
	}
	members, err := w.db.State(stored.Name)
	return listOf(members, func(member workflow.Member) StateEntry { return StateEntry(member) }), err
}

// ResetState forgets one key or, given none, all.
func (w *Workflows) ResetState(id, key string) error {
	stored, err := findWorkflow(w.db, id)
	if err != nil {
		return err
	}
	return w.db.Forget(stored.Name, key)
}
