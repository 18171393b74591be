package service

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

//go:embed prompts/format.md
var formatText string

func (*caller) workflowFormat(struct{}) (string, error) {
	text := strings.Replace(formatText, "EXTRA_TOOLS", strings.Join(tools.Extras(), ", "), 1)
	for _, kind := range workflow.Kinds() {
		text += "- " + kind + ": " + workflow.KindOf(kind).Guide + "\n"
	}
	return text, nil
}

func (c *caller) getWorkflow(given struct{ WorkflowID string }) (string, error) {
	if given.WorkflowID == "" {
		all, err := c.db.Workflows()
		return cmp.Or(strings.Join(listOf(all, func(each store.Workflow) string {
			return strings.TrimSpace(fmt.Sprintf("%s (id %s, %d nodes) %.160s", each.Name, each.ID, each.Outline.Nodes, each.Outline.Description))
		}), "\n"), "There are no workflows yet."), err
	}
	stored, err := findWorkflow(c.db, given.WorkflowID)
	if err != nil {
		return "", err
	}
	for node := range workflow.Walk(stored.Document.Nodes) {
		node.Position = nil
	}
	return fmt.Sprintf("# id %s, revision %d, workspace %s\n%s", stored.ID, stored.Revision, cmp.Or(stored.Workspace, "none"), workflow.Format(stored.Document)), nil
}

func (c *caller) saveWorkflow(given struct {
	YAML, WorkflowID string
	Revision         int
}) (string, error) {
	doc, lines, unread := workflow.Parse([]byte(given.YAML))
	if doc == nil {
		return "", refuseProblems(notSaved, unread)
	}
	stored := &store.Workflow{}
	if given.WorkflowID != "" {
		var err error
		if stored, err = findWorkflow(c.db, given.WorkflowID); err != nil {
			return "", err
		}
		if stored.Revision != given.Revision && len(stored.Document.Nodes) > 0 {
			return "", refuse(Conflict, "%s has changed since that revision. Read it again, and make your change to that.", stored.Name)
		}
		edit.KeepPositions(stored.Document, doc)
	}
	return c.keep(stored, doc, func(problems []workflow.Problem) []workflow.Problem { return lines.Locate(append(unread, problems...)) })
}

const notSaved = "Nothing was saved. Mend these and try again:"

// keep stores a model's document as one revision, unless it has a problem that the model can mend.
func (c *caller) keep(stored *store.Workflow, doc *workflow.Document, locate func([]workflow.Problem) []workflow.Problem) (string, error) {
	ready, err := c.prepare(doc)
	if err != nil {
		return "", err
	}
	allowed := ready.budget
	if stored.ID != "" {
		allowed = stored.Document.Limits.Over(allowed)
	}
	problems := locate(append(ready.problems, raisedLimits(doc.Limits, allowed, ready.budget)...))
	if slices.ContainsFunc(problems, func(problem workflow.Problem) bool { return problem.Fix == "" || problem.Fix == "roles" }) {
		return "", refuseProblems(notSaved, problems)
	}
	err = c.db.Atomically(func(db *store.Store) error {
		if other, err := db.Workflow(doc.Name); err == nil && other.ID != stored.ID {
			return refuse(Conflict, "There is already a workflow named %s. Choose another name, or replace it with team_save_workflow.", doc.Name)
		}
		return reviseByModel(db, stored, doc)
	})
	if err != nil {
		return "", err
	}
	c.link = Link{WorkflowID: stored.ID, Revision: stored.Revision}
	said := []string{fmt.Sprintf("Saved %s: id %s, revision %d.", doc.Name, stored.ID, stored.Revision)}
	for _, node := range stored.Outline.Triggers {
		if table, err := nodes.RuleOf(&node).Read(); err == nil && node.Kind == "schedule" {
			c.link.Schedules = append(c.link.Schedules, table.Words())
			said = append(said, fmt.Sprintf("Proposed schedule: %s. This version runs by itself only once the user switches it on, or updates it, in Schedules.", table.Words()))
		}
	}
	if has(ready.needs, nodes.NeedsWorkspace) && stored.Workspace == "" {
		said = append(said, "A run gets an empty folder unless you give it a workspace.")
	}
	for _, problem := range problems {
		said = append(said, "Before it can run, the user must mend this in Settings: "+problem.String())
	}
	return strings.Join(said, "\n"), nil
}

// reviseByModel keeps the revision that it replaces, so that the change can be undone.
func reviseByModel(db *store.Store, stored *store.Workflow, doc *workflow.Document) error {
	if stored.ID != "" {
		now, err := findWorkflow(db, stored.ID)
		if err != nil {
			return err
		} else if now.Revision != stored.Revision {
			return refuse(Conflict, "%s has just been changed. Read it again.", now.Name)
		}
		*stored = *now
		if err := db.KeepBefore(store.ModelEdit, stored); err != nil {
			return err
		}
	}
	stored.ByModel = true
	return revise(db, stored, doc)
}

// raisedLimits keeps a model from getting round the budget: a workflow's own limits outrank it.
func raisedLimits(wanted *workflow.Limits, allowed, budget workflow.Limits) (problems []workflow.Problem) {
	amounts := func(l workflow.Limits) []float64 {
		return []float64{float64(*l.Rework), float64(*l.Tokens), *l.CostUSD, float64(*l.Calls), l.Time.Span().Seconds()}
	}
	asked, had, usual := amounts(wanted.Over(budget)), amounts(allowed), amounts(budget)
	for i, name := range []string{"rework", "tokens", "costUsd", "calls", "time"} {
		if asked[i] > max(had[i], usual[i]) {
			problems = append(problems, workflow.Problem{Field: "limits." + name, Message: "limits." + name + " is above the user's budget, which only they can raise"})
		}
	}
	return problems
}
