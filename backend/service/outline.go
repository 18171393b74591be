package service

import (
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// saveWorkflow stores a workflow's next revision, with the outline by which lists know it.
func saveWorkflow(db *store.Store, stored *store.Workflow) error {
	doc := stored.Document
	outline := store.Outline{Description: doc.Description, Inputs: doc.Inputs}
	for _, node := range doc.Nodes {
		if firesByItself(&node) {
			outline.Triggers = append(outline.Triggers, node)
		}
	}
	for range workflow.Walk(doc.Nodes) {
		outline.Nodes++
	}
	add := func(list *[]string, name string) {
		if name != "" && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, need := range nodes.Needs(doc) {
		switch need.Kind {
		case nodes.NeedsRole:
			add(&outline.Roles, need.Name)
			if _, own := doc.Role(need.Name); !own {
				add(&outline.LibraryRoles, need.Name)
			}
		case nodes.NeedsModel:
			add(&outline.Providers, ownerOf(need.Name))
			outline.OnDefaultModel = outline.OnDefaultModel || need.Name == ""
		case nodes.NeedsSecret:
			add(&outline.Secrets, need.Name)
		case nodes.NeedsWorkflow:
			add(&outline.Calls, need.Name)
		default:
		}
	}
	stored.Outline = outline
	return db.SaveWorkflow(stored)
}

// revise stores another document for a workflow. The workflows that call it follow a change of name.
func revise(db *store.Store, stored *store.Workflow, doc *workflow.Document) error {
	was := stored.Name
	stored.Document = doc
	if err := saveWorkflow(db, stored); err != nil || was == "" || was == doc.Name {
		return err
	}
	return editUsers(db, calls, was, func(caller *workflow.Document) error {
		edit.RedirectCalls(caller, was, doc.Name)
		return nil
	})
}

// ownerOf is the provider of a provider/model, or the server of a SERVER/TOOL.
func ownerOf(pair string) string {
	owner, _, _ := strings.Cut(pair, "/")
	return owner
}

// usersOf names the workflows that use each thing of one sort.
func usersOf(db *store.Store, used func(store.Outline) []string) (map[string][]string, error) {
	all, err := db.Workflows()
	users := map[string][]string{}
	for _, each := range all {
		for _, name := range used(each.Outline) {
			users[name] = append(users[name], each.Name)
		}
	}
	return users, err
}

// editUsers changes each workflow that uses one thing.
func editUsers(db *store.Store, used func(store.Outline) []string, name string, change func(*workflow.Document) error) error {
	users, err := usersOf(db, used)
	if err != nil {
		return err
	}
	for _, user := range users[name] {
		stored, err := db.Workflow(user)
		if err == nil {
			err = change(stored.Document)
		}
		if err == nil {
			err = saveWorkflow(db, stored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
