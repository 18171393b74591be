package service

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"troupe/backend/nodes"
	"troupe/backend/plaintext"
	"troupe/backend/script"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	longestCardTitle = 200
	mostCardBytes    = 1 << 20
)

// checkCard tidies what was typed, and refuses what could never run.
func (c *core) checkCard(form CardForm) (_ CardForm, err error) {
	form.Title, form.Instructions = strings.Join(strings.Fields(form.Title), " "), strings.TrimSpace(form.Instructions)
	form.Criteria = slices.DeleteFunc(listOf(form.Criteria, strings.TrimSpace), func(criterion string) bool { return criterion == "" })
	switch {
	case form.Title == "":
		return form, badField("title", "A card needs a title.")
	case utf8.RuneCountInString(form.Title) > longestCardTitle:
		return form, badField("title", "A title has at most %d characters. Put the rest in the instructions.", longestCardTitle)
	case len(workflow.ValueOf(form)) > mostCardBytes:
		return form, badField("instructions", "A card holds at most %d MB. Put the rest in a file in the workspace.", mostCardBytes>>20)
	}
	for _, cast := range [][2]string{{"role", form.Role}, {"reviewer", form.Reviewer}} {
		if _, found, err := roleShelf.Get(c.db, cast[1]); err != nil {
			return form, err
		} else if !found && cast[1] != "" {
			return form, badField(cast[0], "There is no role named %.80s.", cast[1])
		}
	}
	form.Workspace, err = c.checkWorkspace(strings.TrimSpace(form.Workspace))
	return form, err
}

func (f CardForm) writeOn(card *store.Card) {
	card.Title, card.Instructions, card.Criteria, card.Role, card.Reviewer, card.Workspace = f.Title, f.Instructions, f.Criteria, f.Role, f.Reviewer, f.Workspace
}

func checkSettable(state string) error {
	if !slices.Contains(settableStates, state) {
		return badField("state", "You can put a card in backlog, todo or done, not in %.80q. The other states follow from its run.", state)
	}
	return nil
}

// Add makes a person's own card, in todo unless a state is given.
func (b *Board) Add(form CardForm, state string) (BoardCard, error) {
	card := &store.Card{State: cmp.Or(state, CardToDo)}
	form, err := b.checkCard(form)
	if err := cmp.Or(err, checkSettable(card.State)); err != nil {
		return BoardCard{}, err
	}
	form.writeOn(card)
	if err := b.db.SaveCard(card); err != nil {
		return BoardCard{}, err
	}
	return b.ownCard(card.ID)
}

// Edit replaces what is written on a person's card.
func (b *Board) Edit(id string, form CardForm) error {
	form, err := b.checkCard(form)
	if err != nil {
		return err
	}
	return b.change(id, "changed", func(db *store.Store, card *store.Card) error {
		form.writeOn(card)
		return db.SaveCard(card)
	})
}

// Move puts a person's card in backlog, todo or done.
func (b *Board) Move(id, state string) error {
	if err := checkSettable(state); err != nil {
		return err
	}
	return b.change(id, "moved", func(db *store.Store, card *store.Card) error {
		card.State, card.Since, card.At = state, max(card.Since, card.Run), time.Now().UnixMilli()
		return db.SaveCard(card)
	})
}

// Delete removes a person's card. Its runs stay.
func (b *Board) Delete(id string) error {
	return b.change(id, "deleted", func(db *store.Store, _ *store.Card) error { return db.DeleteCard(id) })
}

// change acts on a card in the transaction that finds it free, so that no worker can take it in between.
func (b *Board) change(id, verb string, act func(*store.Store, *store.Card) error) error {
	if _, err := b.free(id, verb); err != nil {
		return err
	}
	return b.db.Atomically(func(db *store.Store) error {
		card, err := freeCard(db, id, verb)
		if err != nil {
			return err
		}
		return act(db, card)
	})
}

const cardRefusal = "The card cannot be %s. %s"

// free refuses any card that is locked. It first lets go of one whose worker has died.
func (b *Board) free(id, verb string) (BoardCard, error) {
	if err := b.db.Reap(); err != nil {
		return BoardCard{}, err
	}
	card, err := b.Get(id)
	if err == nil && card.Locked != "" {
		err = refuse(Conflict, cardRefusal, verb, card.Locked)
	}
	return card, err
}

func freeCard(db *store.Store, id, verb string) (*store.Card, error) {
	card, err := db.Card(id)
	if err != nil {
		return nil, notFound(err, noSuchCard, id)
	}
	if reason := whyHeld(card.RunStatus, card.Role); reason != "" {
		return nil, refuse(Conflict, cardRefusal, verb, reason)
	}
	return card, nil
}

// Hand starts a run in which a role does a person's card, and gives its id. No role means the card's.
// Without a workspace the run gets a folder of its own. accept is a person's yes to commands that cannot be confined.
func (b *Board) Hand(id, role, workspace string, accept bool) (string, error) {
	card, err := b.free(id, "handed over")
	if err != nil {
		return "", err
	}
	card.Role, card.Workspace = cmp.Or(role, card.Role), workspace
	form, ready, err := b.prepareCard(card.CardForm)
	if err != nil {
		return "", err
	}
	return b.startCard(id, form, ready, accept, nil)
}

// prepareCard gives a card's checked form and its workflow of one agent. It stores nothing.
func (c *core) prepareCard(form CardForm) (CardForm, *prepared, error) {
	form, err := c.checkCard(form)
	if err != nil {
		return form, nil, err
	} else if form.Role == "" {
		return form, nil, badField("role", "Choose the role that is to do it.")
	}
	prompt := plaintext.Paragraphs(form.Title, form.Instructions)
	if len(form.Criteria) > 0 {
		prompt += "\n\nAcceptance criteria:\n- " + strings.Join(form.Criteria, "\n- ")
	}
	job := nodes.Job{Role: form.Role, Prompt: script.Literal(prompt)}
	if form.Reviewer != "" {
		job.Review = &nodes.Review{Role: form.Reviewer, Criteria: form.Criteria}
	}
	ready, err := c.prepare(&workflow.Document{Troupe: workflow.FormatVersion, Name: "Card", Nodes: []workflow.Node{job.Node("task", script.Literal(form.Title))}})
	if err == nil && len(ready.problems) > 0 {
		err = refuseProblems("The card cannot run.", ready.problems)
	}
	return form, ready, err
}

// startCard runs what prepareCard gave. If given, also shares the transaction that claims the card.
func (c *core) startCard(id string, form CardForm, ready *prepared, accept bool, also func(*store.Store, *store.Run) error) (_ string, err error) {
	order := &store.Order{Snapshot: ready.snapshot, Inputs: workflow.Value("{}"), Limits: ready.budget}
	if order.Consented, err = c.consent(ready, &store.Workflow{}, accept); err != nil {
		return "", err
	}
	run := &store.Run{Workflow: form.Title, Trigger: "manual", Workspace: form.Workspace, Card: id}
	err = c.create(run, order, func(db *store.Store) error {
		card, err := freeCard(db, id, "handed over")
		if err != nil {
			return err
		}
		card.Role, card.Workspace, card.Attempts, card.At = form.Role, form.Workspace, card.Attempts+1, time.Now().UnixMilli()
		if err := db.SaveCard(card); err != nil || also == nil {
			return err
		}
		return also(db, run)
	})
	if err != nil {
		return "", err
	}
	return run.ID, nil
}
