package service

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/scheduler"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Save sets a schedule or a webhook up, and gives its node's id. The rule also goes into the draft.
// One that is on already keeps the version that it runs; switching one on publishes the workflow.
func (s *Schedules) Save(form ScheduleForm) (node string, err error) {
	terms := store.ScheduleTerms(form.ScheduleTerms)
	if terms.Workspace, err = s.checkWorkspace(terms.Workspace); err != nil {
		return "", err
	}
	if err := checkLimits(terms.Daily); err != nil {
		return "", err
	}
	return s.arrange(form.Workflow, form.Accept, func(a *arrangement) (err error) {
		if form.Node == "" {
			if form.Node, err = edit.AddSchedule(a.stored.Document); err != nil {
				return refuse(Conflict, "%s", err)
			}
			a.pairs = pair(a.stored.Document.Nodes, a.rows)
		}
		i := slices.IndexFunc(a.pairs, func(each pairing) bool { return each.id() == form.Node })
		if i < 0 {
			return refuse(NotFound, "%s has no schedule or webhook %s.", a.stored.Name, form.Node)
		}
		each := &a.pairs[i]
		if each.webhook() {
			terms.Rule = schedule.Rule{}
		} else if _, err := readRule(terms.Rule); err != nil {
			return err
		} else if each.node != nil && nodes.RuleOf(each.node) != terms.Rule {
			nodes.SetRule(each.node, terms.Rule)
			a.drafted = true
		}
		a.publishes, a.node = form.Enabled && !each.on(), form.Node
		a.set(each, form.Enabled, terms)
		return nil
	})
}

// Switch switches schedules or webhooks on or off.
func (s *Schedules) Switch(request SwitchRequest) error {
	workspace, err := s.checkWorkspace(request.Workspace)
	if err != nil {
		return err
	}
	_, err = s.arrange(request.Workflow, request.Accept, func(a *arrangement) error {
		for i, each := range a.pairs {
			meant := each.id() == request.Node || request.Node == "" && each.webhook() == request.Webhooks
			if meant && (each.node != nil || !request.On) {
				terms := each.terms(a.stored)
				maps.Copy(terms.Inputs, request.Inputs)
				terms.Workspace = cmp.Or(workspace, terms.Workspace)
				a.set(&a.pairs[i], request.On, terms)
			}
		}
		switch a.publishes, a.typed = request.On, request.Inputs; {
		case len(a.chosen) > 0:
			return nil
		case request.Node != "":
			return refuse(NotFound, "%s has no schedule or webhook %s.", a.stored.Name, request.Node)
		case request.Webhooks:
			return refuse(Invalid, "%s has no trigger with webhook: true.", a.stored.Name)
		}
		return refuse(Invalid, "%s has no schedule node.", a.stored.Name)
	})
	return err
}

// Update makes a workflow's schedules and webhooks run it as it is now. Those whose nodes are gone go too.
func (s *Schedules) Update(workflowID string, accept bool) error {
	_, err := s.arrange(workflowID, accept, func(a *arrangement) error {
		a.publishes = true
		return nil
	})
	return err
}

// Delete removes a schedule or a webhook, from the draft too. Its runs stay.
func (s *Schedules) Delete(workflowID, node string) error {
	var found pairing
	err := s.db.Atomically(func(db *store.Store) (err error) {
		var stored *store.Workflow
		if stored, found, err = findPairing(db, workflowID, node); err != nil {
			return err
		}
		if found.row != nil {
			if err := db.DeleteSchedule(found.row.ID); err != nil {
				return err
			}
		}
		if found.node == nil {
			return nil
		}
		edit.RemoveTrigger(stored.Document, found.node)
		return saveWorkflow(db, stored)
	})
	if err == nil && found.row != nil {
		err = hookVault.Delete(s.db, found.row.ID)
	}
	return err
}

// arrangement is one change to a workflow's schedules, worked out before any of it is stored.
type arrangement struct {
	stored *store.Workflow
	rows   []store.Schedule
	pairs  []pairing
	// chosen are the rows that the change is about, and node the one to report.
	chosen []*store.Schedule
	node   string
	// typed are the inputs given on a command line, where an unknown one is a slip.
	typed map[string]string
	// drafted is set if the document was changed.
	drafted, publishes bool
}

func (a *arrangement) set(each *pairing, on bool, terms store.ScheduleTerms) {
	if each.row == nil {
		each.row = &store.Schedule{WorkflowID: a.stored.ID, Node: each.node.ID, Webhook: nodes.IsWebhook(each.node)}
	}
	each.row.Enabled, each.row.Terms = on, terms
	a.chosen = append(a.chosen, each.row)
}

// arrange makes a change whole, or not at all.
func (c *core) arrange(idOrName string, accept bool, change func(*arrangement) error) (node string, err error) {
	a := &arrangement{}
	if a.stored, err = findWorkflow(c.db, idOrName); err != nil {
		return "", err
	}
	if a.rows, err = c.db.Schedules(a.stored.ID); err != nil {
		return "", err
	}
	a.pairs = pair(a.stored.Document.Nodes, a.rows)
	if err := change(a); err != nil {
		return "", err
	}
	publication, err := c.publicationFor(a, accept)
	if err != nil {
		return "", err
	}
	err = c.db.Atomically(func(db *store.Store) error { return c.keep(db, a, publication) })
	for _, each := range a.pairs {
		if err == nil && a.publishes && each.node == nil {
			err = hookVault.Delete(c.db, each.row.ID)
		}
	}
	return a.node, err
}

// publicationFor checks that each schedule which is on could start a run of the version that it is to have.
func (c *core) publicationFor(a *arrangement, accept bool) (publication *store.Publication, err error) {
	var ready *prepared
	if a.publishes {
		if ready, err = c.prepare(a.stored.Document); err != nil {
			return nil, err
		} else if len(ready.problems) > 0 {
			return nil, refuseProblems(a.stored.Name+" cannot run as it is now.", ready.problems)
		}
		publication = &store.Publication{WorkflowID: a.stored.ID, Digest: versionOf(ready.snapshot), At: c.now().UTC(), Snapshot: ready.snapshot}
	} else if !slices.ContainsFunc(a.chosen, func(row *store.Schedule) bool { return row.Enabled }) {
		return nil, nil
	} else if publication, err = c.db.Publication(a.stored.ID); err != nil {
		return nil, err
	}
	for _, each := range a.pairs {
		if a.publishes && each.node != nil && each.row != nil {
			each.row.Node, each.row.Terms.Rule = each.node.ID, nodes.RuleOf(each.node)
		}
		if each.on() && (each.node != nil || !a.publishes) {
			if err := checkInputs(publication.Snapshot.Document, each.row, a.typed); err != nil {
				return nil, err
			}
		}
	}
	if a.publishes {
		publication.Consented, err = c.consent(ready, a.stored, accept)
	}
	return publication, err
}

// storedInputs leaves out those that this version does not take. A row may hold the ones of a draft, ready for its update.
func storedInputs(doc *workflow.Document, row *store.Schedule) (map[string]workflow.Value, []workflow.Problem) {
	given, problems := typedInputs(doc, row.Terms.Inputs)
	maps.DeleteFunc(given, func(name string, _ workflow.Value) bool { return !edit.HasInput(doc, name) })
	return given, problems
}

// checkInputs lets a webhook leave required inputs to its callers.
func checkInputs(doc *workflow.Document, row *store.Schedule, typedNow map[string]string) error {
	for name := range typedNow {
		if !edit.HasInput(doc, name) {
			return badField("inputs."+name, "%s has no input %s.", doc.Name, name)
		}
	}
	given, problems := storedInputs(doc, row)
	if len(problems) == 0 && !row.Webhook {
		_, problems = doc.ResolveInputs(given)
	}
	if len(problems) > 0 {
		return refuseProblems("The runs of "+row.Node+" would lack their inputs. Give them in its settings, or with --input.", problems)
	}
	return nil
}

func (c *core) keep(db *store.Store, a *arrangement, publication *store.Publication) error {
	latest, err := db.Workflow(a.stored.ID)
	if err != nil {
		return notFound(err, "This workflow has been deleted.")
	} else if latest.Revision != a.stored.Revision {
		return refuse(Conflict, "%s was changed just now. Try again.", latest.Name)
	}
	if latest.Document = a.stored.Document; a.drafted {
		err = saveWorkflow(db, latest)
	}
	if err == nil && a.publishes {
		err = db.Publish(publication)
	}
	spent := 0
	// Backwards, so that a row whose node is gone gives way first.
	for _, each := range slices.Backward(a.pairs) {
		switch chosen := slices.Contains(a.chosen, each.row); {
		case err != nil || each.row == nil:
		case each.node == nil && a.publishes:
			err = db.DeleteSchedule(each.row.ID)
		case chosen || a.publishes:
			var restarted bool
			if restarted, err = c.retime(db, each.row); chosen && restarted && each.row.NextAt == 0 {
				spent++
			}
		}
	}
	if err == nil && spent > 0 && spent == len(a.chosen) {
		return badField("at", "That time has passed. Choose one that is still to come.")
	}
	return err
}

// retime stores a row. One that stays on with the same times keeps its place, so that no slot is lost or repeated;
// any other that is on starts from now.
func (c *core) retime(db *store.Store, row *store.Schedule) (restarted bool, err error) {
	was, err := db.Schedule(row.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	old, rule := was.Terms.Rule, row.Terms.Rule
	row.Cursor, row.NextAt, row.SecretHash = was.Cursor, was.NextAt, was.SecretHash
	switch {
	case row.Webhook:
	case !row.Enabled:
		row.NextAt = 0
	case !was.Enabled || old.Cron != rule.Cron || old.At != rule.At || old.Zone != rule.Zone:
		table, err := rule.Read()
		if err != nil {
			return false, err
		}
		restarted = true
		scheduler.Advance(row, table, c.now())
	}
	return restarted, db.SaveSchedule(row)
}
