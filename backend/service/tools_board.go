package service

import (
	"cmp"
	"fmt"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	cardTitleRunes = 80
	cardsListed    = 10
)

// cardFor takes a task's first line as its title.
func cardFor(task string, criteria textLines, role, reviewer string) CardForm {
	form := CardForm{Criteria: criteria, Role: role, Reviewer: reviewer}
	form.Title, form.Instructions, _ = strings.Cut(strings.TrimSpace(task), "\n")
	if short := fmt.Sprintf("%.*s", cardTitleRunes, form.Title); short != form.Title {
		form.Title, form.Instructions = short+"…", task
	}
	return form
}

func (c *caller) createTask(given struct {
	Requirement, Assignee, Reviewer string
	AcceptanceCriteria              textLines
}) (string, error) {
	card, err := c.Board.Add(cardFor(given.Requirement, given.AcceptanceCriteria, given.Assignee, given.Reviewer), CardToDo)
	return fmt.Sprintf("The card %s is on the Board, for %s. It runs when the user hands it over.", card.ID, card.Role), err
}

func (c *caller) delegateAgent(given struct {
	Agent, Task, Reviewer, Workspace string
	AcceptanceCriteria               textLines
}) (string, error) {
	form := cardFor(given.Task, given.AcceptanceCriteria, given.Agent, given.Reviewer)
	form.Workspace = given.Workspace
	form, ready, err := c.prepareCard(form)
	if err != nil {
		return "", err
	}
	run := &store.Run{Workflow: form.Title, Trigger: "manual", Workspace: form.Workspace}
	order := &store.Order{Snapshot: ready.snapshot, Inputs: workflow.Value("{}"), Limits: ready.budget}
	return c.launchRun(launching{
		resumption: resumption{run: run, order: order, ready: ready, stored: &store.Workflow{ByModel: true}},
		title:      "Hand this task to " + form.Role, given: plaintext.Paragraphs(given.Task, strings.Join(form.Criteria, "\n")),
		claim: func(db *store.Store) error {
			card := &store.Card{State: CardToDo, Attempts: 1}
			form.writeOn(card)
			err := db.SaveCard(card)
			run.Card = card.ID
			return err
		},
	})
}

func (c *caller) taskStatus(struct{}) (string, error) {
	columns, err := c.Board.List(BoardQuery{Limit: cardsListed})
	var lines []string
	for _, column := range columns {
		if column.Total > 0 {
			lines = append(lines, fmt.Sprintf("%s (%d):", column.State, column.Total))
		}
		for _, card := range column.Cards {
			lines = append(lines, c.describeCard(card))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "The Board is empty."), err
}

func (c *caller) describeCard(card BoardCard) string {
	// A step's title may hold what earlier steps gave.
	if card.Kind != "own" {
		tell, _ := c.discretion(card.Run) // It withholds what it cannot judge.
		card.Title = tell(card.Title, 200)
	}
	text := fmt.Sprintf("- %s: assignee %s", card.Title, cmp.Or(card.Assignee, "none"))
	if card.Reviewer != "" {
		text += ", reviewer " + card.Reviewer
	}
	if card.Step != nil && card.Step.Verdict != "" {
		text += ", verdict " + string(card.Step.Verdict)
	}
	if card.Kind == "own" {
		text += ", card " + card.ID
	}
	if card.Run != "" {
		text += fmt.Sprintf(", run %s, %d tokens", card.Run, card.Usage.Tokens())
	}
	return text
}
