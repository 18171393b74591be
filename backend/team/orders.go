package team

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"troupe/backend/workflow"
)

// Itself is the team as a party to mail: orders go to it, and news comes from it. No member can have this name.
const Itself = "#team"

// Seat is what a team knows of a captain who is outside its run: a conversation.
type Seat struct {
	// Chat is empty for an MCP client.
	Chat  string `json:"chat,omitempty"`
	Model string `json:"model"`
	// Roles are those of its members and reviewers, as a person has agreed to them.
	Roles []workflow.Role `json:"roles,omitempty"`
}

// Order is one call of a captain who is outside the run. An empty one only wakes a team.
type Order struct {
	Seat     *Seat          `json:"seat,omitempty"`
	Members  []Member       `json:"members,omitempty"`
	Cancel   []string       `json:"cancel,omitempty"`
	Reassign []Reassignment `json:"reassign,omitempty"`
	Tasks    []Task         `json:"tasks,omitempty"`
	Letters  []Letter       `json:"letters,omitempty"`
}

// Letter is mail from the captain.
type Letter struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// Reassignment gives a task to a member or, without one, to any.
type Reassignment struct {
	ID       string `json:"id"`
	Assignee string `json:"assignee,omitempty"`
}

// Mail is the order as it is posted.
func (o Order) Mail() Mail {
	return Mail{ID: rand.Text(), From: User, To: Itself, Text: string(workflow.ValueOf(o))}
}

// IsOrder tells an order from what people and agents read.
func (m Mail) IsOrder() bool { return m.To == Itself }

// Seated gives the rules of a team whose captain is outside. A person has agreed to each role, so nothing caps them.
func (r Rules) Seated(seat *Seat) Rules {
	if seat != nil {
		r.Captain.Model, r.Roles, r.outside = seat.Model, seat.Roles, true
	}
	return r
}

// Obey carries an order out, all of it or none. The caller stops the workers that it revokes.
func (b *Board) Obey(rules Rules, order Order) error {
	next := *b
	next.Members, next.Tasks, next.Attempts = slices.Clone(b.Members), slices.Clone(b.Tasks), slices.Clone(b.Attempts)
	if order.Seat != nil {
		next.Seat = order.Seat
	}
	rules = rules.Seated(next.Seat)
	var faults []error
	for _, member := range order.Members {
		faults = append(faults, next.AddMember(rules, member))
	}
	for _, id := range order.Cancel {
		faults = append(faults, next.withdraw(id, Cancelled))
	}
	for _, each := range order.Reassign {
		faults = append(faults, next.Reassign(each.ID, each.Assignee))
	}
	for _, task := range order.Tasks {
		faults = append(faults, next.AddTask(rules, task))
	}
	for _, letter := range order.Letters {
		faults = append(faults, next.checkMail(Mail{From: Captain, To: letter.To, Text: letter.Text}))
	}
	if next.Seat != nil && slices.ContainsFunc(next.Tasks, func(task Task) bool { return task.Assignee == Captain }) {
		faults = append(faults, errors.New("to do a task yourself, cancel it"))
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	*b = next
	return nil
}

// ObeyMail carries out, once each, the orders among the unread mail. It gives their ids, and the mail to send:
// their letters, and word to the captain of each that no longer fits.
func (b *Board) ObeyMail(rules Rules, unread []Mail) (orders []string, toSend []Mail) {
	last := slices.IndexFunc(unread, func(mail Mail) bool { return mail.ID == b.LastOrder })
	for i, mail := range unread {
		if !mail.IsOrder() {
			continue
		}
		if orders = append(orders, mail.ID); i <= last {
			continue
		}
		var order Order
		_ = json.Unmarshal([]byte(mail.Text), &order) // It was posted from this type.
		if err := b.Obey(rules, order); err != nil {
			toSend = append(toSend, Mail{ID: mail.ID + " refused", From: Itself, To: Captain, Text: "Nothing of your last order was done: " + err.Error()})
			order.Letters = nil
		}
		for n, letter := range order.Letters {
			toSend = append(toSend, Mail{ID: fmt.Sprint(mail.ID, " letter ", n), From: Captain, To: letter.To, Text: letter.Text})
		}
		b.LastOrder = mail.ID
	}
	return orders, toSend
}

// Serve is Settle for a captain who is outside. While work goes on, it mails the news of a failure and fails with ErrBusy.
// Once there is none, it gives all that the captain has yet to hear.
func (t *Team) Serve() (string, error) {
	if t.replaying() {
		return "", ErrBusy
	}
	unread, err := t.readMail()
	if err != nil {
		return "", err
	}
	working := t.working()
	news, err := t.news(working, false)
	switch {
	case err != nil:
		return "", err
	case !working:
		t.markTold()
		return news, nil
	case news == "":
		return "", ErrBusy
	}
	t.markTold()
	t.Prompts++
	// After a crash the same news has the same id, so it is given once.
	mail := Mail{ID: fmt.Sprint(t.LastOrder, " news ", t.Prompts), From: Itself, To: Captain, Text: news}
	if err := errors.Join(t.countWaking(Captain, unread), t.Post.Send(mail)); err != nil {
		return "", err
	}
	return "", ErrBusy
}

// Unfinished names the tasks that are under way, or would start by themselves.
func (b *Board) Unfinished() (ids []string) {
	blocked := b.Blocked()
	for _, task := range b.Tasks {
		if task.State == Running || task.State == Open && !slices.Contains(blocked, task.ID) {
			ids = append(ids, task.ID)
		}
	}
	return ids
}
