package service

import (
	"errors"
	"slices"
	"time"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// ledTeam is the one node in the runs of a conversation's team. A run ends when the team has nothing to do,
// and the next order wakes it in a run that continues that one.
const ledTeam = "team"

// led is a conversation's team as it will stand once it has taken the orders that wait.
type led struct {
	// run is its latest, or nil before its first.
	run   *store.Run
	board *team.Board
	// halted are the tasks that a person cut short by stopping that run. Waking the team must not take them up again.
	halted []string
	// hasMail is set if a member has mail to read.
	hasMail bool
}

// hasWork reports whether waking the team would set any member going.
func (l led) hasWork() bool { return l.hasMail || len(l.board.Unfinished()) > 0 }

// sinceRest cuts a line of runs short for a conversation's team, which takes nothing over from before it last went to rest.
func sinceRest(snapshot *workflow.Snapshot, line []store.Run) []store.Run {
	if rested := slices.IndexFunc(line, func(run store.Run) bool { return run.Status == workflow.Succeeded }); rested >= 0 && holdsLed(snapshot) {
		return line[:rested+1]
	}
	return line
}

func holdsLed(snapshot *workflow.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Document.Nodes, func(node workflow.Node) bool { return nodes.LedFromOutside(&node) })
}

func (c *core) isLed(id string) (bool, error) {
	run, err := c.findRun(id)
	if err != nil {
		return false, err
	}
	snapshot, err := c.db.Snapshot(run)
	return err == nil && holdsLed(snapshot), err
}

func (c *core) isDisbanded(seat *team.Seat) bool {
	_, err := c.db.Chat(seat.Chat)
	return seat.Chat != "" && errors.Is(err, store.ErrNotFound)
}

func (c *core) latestOf(id string) (*store.Run, error) {
	run, err := c.findRun(id)
	for err == nil && run.ContinuedAs != "" {
		run, err = c.findRun(run.ContinuedAs)
	}
	return run, err
}

// ledRules take any role of the library, and give a member the default model as it is now.
func (c *core) ledRules() (team.Rules, error) {
	preferences, preferencesErr := c.preferences()
	roles, rolesErr := roleShelf.List(c.db)
	have, err := c.supplies(preferences.DefaultModel)
	rules := nodes.Team{}.Rules(roles)
	rules.Captain, rules.Usable = workflow.Role{Model: preferences.DefaultModel}, have.model
	return rules, errors.Join(preferencesErr, rolesErr, err)
}

// findLed takes any of the team's runs, or none for a team that has yet to be.
func (c *core) findLed(id string, rules team.Rules) (found led, err error) {
	if found.board = (&team.Board{}); id == "" {
		return found, nil
	}
	if found.run, err = c.latestOf(id); err != nil {
		return found, err
	}
	// The mail is read first, so that an order which is taken meanwhile is on the board.
	unread, unreadErr := c.db.Post(found.run, ledTeam).Unread()
	if found.board, err = c.lastBoard(found.run); err != nil {
		return found, err
	}
	_, letters := found.board.ObeyMail(rules, unread)
	found.hasMail = slices.ContainsFunc(append(unread, letters...), func(mail team.Mail) bool { return found.board.Member(mail.To) != nil })
	if found.run.Status == workflow.Cancelled {
		for _, task := range found.board.Unfinished() {
			// One that was done already is only refused.
			if found.board.Obey(rules, team.Order{Cancel: []string{task}}) == nil {
				found.halted = append(found.halted, task)
			}
		}
	}
	return found, unreadErr
}

// lastBoard looks in earlier runs too, since one may have ended before its team began.
func (c *core) lastBoard(run *store.Run) (*team.Board, error) {
	step, err := c.db.Step(run, ledTeam)
	if err == nil && step.State != nil {
		return nodes.BoardOf(step.State), nil
	}
	if err == nil || errors.Is(err, store.ErrNotFound) {
		if run, err = c.db.Run(run.ResumedFrom); err == nil {
			return c.lastBoard(run)
		} else if errors.Is(err, store.ErrNotFound) {
			err = nil
		}
	}
	return &team.Board{}, err
}

// errand is an order on its way to a conversation's team.
type errand struct {
	order team.Order
	// before posts any mail that goes with it.
	before func(team.Post) error
	// name, for a first run, and workspace are those of the run that takes it.
	name, workspace string
	// allot narrows the limits of a run that it has to start, and begin starts that run.
	allot func(*launching) error
	begin func(launching) error
}

// reach sees an order taken: by the team at work or, whenever it is not, by a new run. It gives that run's id.
func (c *core) reach(to led, e errand) (string, error) {
	mail, posted := e.order.Mail(), false
	post := func(db *store.Store, run *store.Run) error {
		if posted {
			return nil
		}
		if e.before != nil {
			if err := e.before(db.Post(run, ledTeam)); err != nil {
				return err
			}
		}
		return db.Post(run, ledTeam).Send(mail)
	}
	if to.run == nil {
		return c.wake(to, e, post)
	}
	for deadline := time.Now().Add(signalPatience); time.Now().Before(deadline); {
		run, err := c.latestOf(to.run.ID)
		if err != nil {
			return "", err
		}
		unread, err := c.db.Post(run, ledTeam).Unread()
		if err != nil || posted && !slices.ContainsFunc(unread, func(each team.Mail) bool { return each.ID == mail.ID }) {
			return run.ID, err
		}
		if run.Status == workflow.Cancelled && (run.ID != to.run.ID || to.run.Status != workflow.Cancelled) {
			return "", refuse(Conflict, "The team has just been stopped.")
		}
		if run.Status != workflow.Running {
			to.run = run
			if id, err := c.wake(to, e, post); id != "" || err != nil {
				return id, err
			}
		} else if !posted && run.Workspace == e.workspace {
			if posted, err = c.postTo(run, post); err != nil {
				return "", err
			}
		}
		if !c.pause(lockPeriod) {
			break
		}
	}
	return "", refuse(Conflict, "The process that has the run %s does not respond.", to.run.ID)
}

// postTo leaves nothing with a run that has just been continued, since its mail has been handed on.
func (c *core) postTo(run *store.Run, post func(*store.Store, *store.Run) error) (posted bool, err error) {
	err = c.db.Atomically(func(db *store.Store) error {
		now, err := db.Run(run.ID)
		if posted = err == nil && now.ContinuedAs == ""; !posted {
			return err
		}
		return post(db, run)
	})
	c.nudge(run.ID)
	return posted, err
}

// wake starts the team's next run, with a budget of its own. It gives no id if someone else has just woken it.
func (c *core) wake(to led, e errand, post func(*store.Store, *store.Run) error) (string, error) {
	preferences, err := c.preferences()
	if err != nil {
		return "", err
	}
	doc := &workflow.Document{Troupe: workflow.FormatVersion, Name: e.name, Nodes: []workflow.Node{{ID: ledTeam, Kind: "team", Title: "Team"}}}
	snapshot := &workflow.Snapshot{Document: doc, Called: []*workflow.Document{}, DefaultModel: preferences.DefaultModel}
	l := launching{resumption: resumption{
		run:   &store.Run{Workflow: e.name, Trigger: "manual", Workspace: e.workspace},
		order: &store.Order{Snapshot: snapshot, Inputs: workflow.Value("{}"), Limits: preferences.Budget},
		ready: &prepared{budget: preferences.Budget},
	}}
	if e.allot != nil {
		if err := e.allot(&l); err != nil {
			return "", err
		}
	}
	if to.run != nil {
		owned, err := c.db.Own(to.run)
		if errors.Is(err, store.ErrOwned) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		defer owned.Release(false)
		if now, err := c.findRun(to.run.ID); err != nil || now.ContinuedAs != "" {
			return "", err
		}
		if err := c.carryOn(&l, to.run); err != nil {
			return "", err
		}
	}
	l.claim = func(db *store.Store) error {
		if len(to.halted) > 0 {
			if err := db.Post(l.run, ledTeam).Send(team.Order{Cancel: to.halted}.Mail()); err != nil {
				return err
			}
		}
		return post(db, l.run)
	}
	if err := e.begin(l); err != nil {
		return "", err
	}
	return l.run.ID, nil
}

// carryOn makes a run the continuation of an earlier one. Limits count all that a line of runs has spent, so they grow by that.
func (c *core) carryOn(l *launching, earlier *store.Run) (err error) {
	l.run.Workflow, l.run.ResumedFrom = earlier.Workflow, earlier.ID
	if l.order.Snapshot, err = c.db.Snapshot(earlier); err != nil {
		return err
	}
	line, lineErr := c.lineOf(earlier.ID)
	total, err := c.totalOf(line)
	spent, limits := total.Spending(), &l.order.Limits
	limits.Tokens, limits.Calls, limits.CostUSD = new(*limits.Tokens+spent.Tokens), new(*limits.Calls+spent.Calls), new(*limits.CostUSD+spent.CostUSD)
	return errors.Join(lineErr, err)
}

// writeToLed mails a conversation's team for the user. Mail for the captain needs no run.
func (c *core) writeToLed(id, to, text string) error {
	rules, rulesErr := c.ledRules()
	found, err := c.findLed(id, rules)
	if err := errors.Join(rulesErr, err); err != nil {
		return err
	}
	if seat := found.board.Seat; seat != nil && c.isDisbanded(seat) {
		return refuse(Conflict, "This team ended when its conversation was deleted.")
	}
	send := func(post team.Post) error { return sendAsUser(found.board, post, to, text) }
	if to == team.Captain {
		posted, err := c.postTo(found.run, func(db *store.Store, run *store.Run) error { return send(db.Post(run, ledTeam)) })
		if !posted && err == nil {
			return c.writeToLed(id, to, text)
		}
		return err
	}
	_, err = c.reach(found, errand{before: send, workspace: found.run.Workspace, begin: func(l launching) error { return c.create(l.run, l.order, l.claim) }})
	return err
}
