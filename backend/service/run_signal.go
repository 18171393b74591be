package service

import (
	"errors"
	"slices"
	"strings"
	"time"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	lockPeriod = 10 * time.Millisecond
	// A signal stays stored however long its run's owner takes; only the caller's wait ends.
	signalPatience = 30 * time.Second
)

// Inbox is what waits for a person.
type Inbox struct{ *core }

// List gives the open questions, oldest first.
func (i *Inbox) List() ([]InboxItem, error) {
	questions, err := i.db.Questions("")
	return listOf(questions, func(q store.Question) InboxItem {
		return InboxItem{q.Question, q.ID, q.Run, q.Workflow, q.Path, q.Title, q.AskedAt, q.Trial}
	}), err
}

// Answer answers a question, once, and gives its run's id. If no live process has the run, it goes on in this one.
func (i *Inbox) Answer(id string, action workflow.Action, note string) (string, error) {
	question, err := i.findQuestion(id)
	if err != nil {
		return "", err
	}
	if !slices.Contains(question.Actions, action) {
		return "", badField("action", "This takes %s, not %s.", strings.Join(listOf(question.Actions, func(a workflow.Action) string { return string(a) }), " or "), action)
	}
	if action == workflow.Reply && strings.TrimSpace(note) == "" {
		return "", badField("note", "A reply needs its text, as the note.")
	}
	return i.answer(question, workflow.Answer{Topic: question.Topic, Action: action, Note: note})
}

const gone = "Nothing with the id %s waits in the inbox. It may have been answered already."

func (c *core) findQuestion(id string) (*store.Question, error) {
	questions, err := c.db.Questions(id)
	if id == "" || len(questions) == 0 {
		return nil, notFound(err, gone, id)
	}
	return &questions[0], nil
}

func (c *core) answer(question *store.Question, answer workflow.Answer) (string, error) {
	id := question.ID
	run, err := c.findRun(question.Run)
	if err != nil {
		return "", err
	}
	return run.ID, c.signal(run, signal{
		needsSupplies: true,
		leave: func() error {
			if err := c.db.Answer(run, id, answer); err != nil {
				return notFound(err, gone, id)
			}
			return nil
		},
		pending: func(now *store.Run) (bool, error) {
			signals, err := c.db.Signals(now)
			// A continuation takes the answer over.
			return now.ContinuedAs == "" && slices.ContainsFunc(signals.Replies, func(reply engine.Reply) bool { return reply.ID == id }), err
		},
	})
}

// Cancel stops a run, whichever process has it, and returns once it has stopped. One that has ended stays as it is.
func (r *Runs) Cancel(id string) error {
	pending := func(run *store.Run) (bool, error) {
		return !run.Status.Settled() && (run.Status != workflow.Interrupted || run.ContinuedAs == ""), nil
	}
	run, err := r.findRun(id)
	if err != nil {
		return err
	}
	if open, _ := pending(run); !open {
		return nil
	}
	if active := r.activeRun(id); active != nil {
		active.stop(engine.ErrCancelled)
	}
	err = r.signal(run, signal{leave: func() error { return r.db.AskToCancel(run) }, pending: pending})
	if active := r.activeRun(id); active != nil && err == nil {
		<-active.done
	}
	return err
}

// signal is a row that a run's owner watches for.
type signal struct {
	leave   func() error
	pending func(*store.Run) (bool, error)
	// needsSupplies refuses to take the run up without its models and secrets.
	needsSupplies bool
}

// signal leaves a signal and sees it taken: by the run's owner or, whenever it has none, by this process.
func (c *core) signal(run *store.Run, s signal) error {
	done, err := c.db.StandBy(run)
	if err != nil {
		return err
	}
	defer done()
	left := false
	for deadline := time.Now().Add(signalPatience); ; {
		owned, err := c.db.Own(run)
		if err == nil {
			return c.takeUp(run.ID, owned, s, left)
		} else if !errors.Is(err, store.ErrOwned) {
			return err
		}
		if !left {
			if left, err = true, s.leave(); err != nil {
				return err
			}
			c.nudge(run.ID)
		}
		if run, err = c.findRun(run.ID); err != nil {
			return err
		}
		if pending, err := s.pending(run); !pending || err != nil {
			return err
		}
		if time.Now().After(deadline) || !c.pause(lockPeriod) {
			return refuse(Conflict, "The process that has the run %s does not respond. It will act on this when it does.", run.ID)
		}
	}
}

func (c *core) takeUp(id string, owned *store.Ownership, s signal, left bool) error {
	active, err := c.reopen(id, s, left)
	if active == nil {
		owned.Release(false)
		return err
	}
	active.owned = owned
	c.launch(active)
	return nil
}

// reopen makes an owned run ready to go on, or gives none if the signal calls for nothing more.
func (c *core) reopen(id string, s signal, left bool) (*activeRun, error) {
	run, err := c.findRun(id)
	if err != nil {
		return nil, err
	}
	order, err := c.db.Order(run)
	if err != nil {
		return nil, err
	}
	var needs []nodes.Need
	if s.needsSupplies {
		needs = needsOf(order.Snapshot)
	}
	equipped, problems, err := c.equip(order.Snapshot, needs)
	if len(problems) > 0 {
		return nil, refuseProblems("The run cannot go on yet.", problems)
	}
	if err == nil && !left {
		err = s.leave()
	}
	if err != nil {
		return nil, err
	}
	if pending, err := s.pending(run); !pending || err != nil {
		return nil, err
	}
	if err := c.db.Reopen(run); err != nil {
		return nil, err
	}
	return &activeRun{run: run, order: order, nodes: equipped}, nil
}
