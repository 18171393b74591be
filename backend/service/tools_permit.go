package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Approval is what a person must say yes to before a tool call goes on.
type Approval struct {
	Title      string    `json:"title"`
	WorkflowID string    `json:"workflowId,omitempty"`
	Abilities  []Ability `json:"abilities"`
	// Workspace is a folder of the person's that it works in.
	Workspace string `json:"workspace,omitempty"`
	// Given is the inputs or the tasks, in full.
	Given string `json:"given,omitempty"`
	// Code is the source of the steps that Abilities lists, where a model may have written it.
	Code string `json:"code,omitempty"`
	// Key names exactly what is asked, so that a yes covers nothing that has changed since.
	Key string `json:"key"`
}

func (a *Approval) Error() string {
	lines := []string{a.Title + "?"}
	for _, ability := range a.Abilities {
		lines = append(lines, "- "+ability.Text)
	}
	if a.Workspace != "" {
		lines = append(lines, "In the folder "+a.Workspace)
	}
	return strings.TrimSpace(plaintext.Paragraphs(strings.Join(lines, "\n"), a.Code, a.Given))
}

// UsesSecrets reports whether the work can reach a secret.
func (a *Approval) UsesSecrets() bool { return slices.ContainsFunc(a.Abilities, isSecret) }

func isSecret(ability Ability) bool { return ability.Kind == "secrets" }

// ask gives the approval as an error, unless it has been given. about is all else that the yes depends on.
func (c *caller) ask(approval *Approval, about any) error {
	if approval.Key = hashOf(string(workflow.ValueOf([]any{approval, about}))); approval.Key == c.approved {
		return nil
	}
	return approval
}

// launching is a run that a model wants, before it is stored.
type launching struct {
	resumption
	title, given string
	// claim shares the transaction that stores the run.
	claim func(*store.Store) error
}

// launchRun is the one way in which a model's tool starts work. It starts the very snapshot that it has asked about.
func (c *caller) launchRun(l launching) (string, error) {
	if len(l.ready.problems) > 0 {
		return "", refuseProblems(l.run.Workflow+" cannot run.", l.ready.problems)
	}
	if err := cmp.Or(c.allot(&l), c.permit(&l)); err != nil {
		return "", err
	}
	if err := c.begin(l, false); err != nil {
		return "", err
	}
	if c.link.Run = l.run.ID; c.chat != nil {
		return fmt.Sprintf("Started the run %s. It will report here.", l.run.ID), nil
	}
	return c.followRun(l.run.ID, startPatience)
}

// begin stores a run as the caller's, and sets it going.
func (c *caller) begin(l launching, ofTeam bool) error {
	if c.chat != nil && l.run.Trigger == "manual" {
		l.run.Trigger = "assistant"
	}
	create := func() error {
		return c.create(l.run, l.order, func(db *store.Store) error {
			if l.claim != nil {
				if err := l.claim(db); err != nil {
					return err
				}
			}
			if c.chat == nil {
				return nil
			}
			return db.AddChatRun(c.chat, l.run.ID, ofTeam)
		})
	}
	if c.chat == nil {
		return c.admitGuest(create)
	}
	return create()
}

func (c *caller) permit(l *launching) error {
	const inPerson = "Only the user can start it, with Run in Troupe's window or with troupe run."
	approval := &Approval{Title: l.title, WorkflowID: l.run.WorkflowID, Abilities: actsOf(l.order.Snapshot), Given: l.given}
	for _, each := range append(slices.Clone(l.ready.called), l.stored) {
		if each.Imported {
			return refuse(Conflict, "%s was imported, and has not run yet. %s", each.Name, inPerson)
		}
		// Whoever writes the step that uses a secret can have it say the secret.
		if each.ByModel && approval.UsesSecrets() {
			return refuse(Conflict, "This can reach secrets, and the user has not run it as a model wrote it. %s", inPerson)
		}
		if err := c.showModelsWork(approval, each); err != nil {
			return err
		}
	}
	if c.unconfined(l.ready) != "" && !l.order.Consented {
		if l.stored.Consent != digestOf(l.order.Snapshot) {
			return refuse(Conflict, "This runs commands, which cannot be confined on this machine. %s", inPerson)
		}
		l.order.Consented = true
	}
	ownFolder := l.run.Workspace == "" || l.run.ResumedFrom != "" && c.db.IsWorkFolder(l.run.Workspace)
	if has(l.ready.needs, nodes.NeedsWorkspace) && !ownFolder {
		doesMore := slices.ContainsFunc(approval.Abilities, func(each Ability) bool { return each.Kind == "commands" || each.Kind == "files" })
		if approval.Workspace = l.run.Workspace; l.run.Workspace != l.stored.Workspace && !doesMore {
			approval.Abilities = append(approval.Abilities, Ability{Kind: "files", Text: "Reads the folder's files"})
		}
	}
	if len(approval.Abilities) == 0 {
		return nil
	}
	return c.ask(approval, []any{versionOf(l.order.Snapshot), l.order.From})
}

// showModelsWork adds what a person cannot know of a workflow that a model has changed: its code, and that it reaches what earlier runs left.
func (c *caller) showModelsWork(approval *Approval, stored *store.Workflow) error {
	if !stored.ByModel || stored.ID == "" {
		return nil
	}
	for node := range workflow.Walk(stored.Document.Nodes) {
		if code := workflow.KeysOf[nodes.Code](node).Code; code != "" && slices.ContainsFunc(approval.Abilities, func(each Ability) bool { return each.Node == node.ID }) {
			approval.Code = plaintext.Paragraphs(approval.Code, "# "+node.ID+"\n"+code)
		}
	}
	state, err := c.db.State(stored.Name)
	if len(state) > 0 {
		approval.Abilities = append(approval.Abilities, Ability{Kind: "files", Text: "Can read and change what " + stored.Name + " remembers"})
	}
	return err
}
