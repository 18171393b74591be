package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/agent"
	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

// PlanTopic is the topic of the question that asks a person to approve a plan.
const PlanTopic = "plan"

const (
	mostIdle = 12
	// A report goes into others' prompts up to this length. Its step keeps all of it.
	reportBytes = 50 << 10
)

// ErrBusy means that the team waits for its tasks: Dispatch them, and Settle it again when one ends or mail comes.
var ErrBusy = errors.New("the team's tasks are under way")

// Team is a Board at work. It takes no locks: its step is never called twice at once.
type Team struct {
	*Board
	Rules   Rules
	Captain *agent.Agent
	Post    Post
	// Answer is a person's decision on the plan.
	Answer *workflow.Answer

	// Report reads what an attempt that succeeded gave.
	Report func(Attempt) (string, error)
	// Save records the Board, ahead of all that is recorded after it. Stop ends a child's work.
	Save func() error
	Stop func(child int)
	// Waking is called before the captain takes turns, and gives what to call after them.
	Waking func(context.Context) (done func(), err error)
}

// Briefing is what the captain's system prompt says beside its persona.
func (r Rules) Briefing() string {
	var roles []string
	for _, role := range r.Roles {
		if role.Name != r.Captain.Name {
			roles = append(roles, strings.TrimSuffix(fmt.Sprintf("- %s: %.100s", role.Name, role.Description), ": "))
		}
	}
	return plaintext.Paragraphs(fmt.Sprintf(prompt("captain"), r.MaxMembers, r.MemberTools), strings.Join(roles, "\n"))
}

// MemberBriefing is what a member's system prompt says beside its persona.
func MemberBriefing(name string) string { return fmt.Sprintf(prompt("member"), name) }

// Ask gives the captain the gate's prompt n (from 0), and returns its final reply, or ErrBusy.
// For a prompt that it has had, Settle must have succeeded first.
func (t *Team) Ask(ctx context.Context, n int, brief string) (workflow.Value, error) {
	if n >= t.Briefs {
		t.Briefs, t.Idle = n+1, 0
		t.tell(brief)
		if err := t.Settle(ctx); err != nil {
			return nil, err
		}
	}
	return t.Captain.Ask(ctx, t.Prompts-1, "")
}

func (t *Team) tell(text string) { t.Prompts, t.Pending, t.Planned = t.Prompts+1, text, len(t.Tasks) }

// Settle wakes the captain for as long as it has something to hear. It succeeds once the captain has had the last word.
func (t *Team) Settle(ctx context.Context) error {
	for !t.replaying() {
		if err := t.takeTurns(ctx); err != nil {
			return err
		}
		if err := t.seekApproval(); err != nil {
			return err
		} else if t.Pending != "" {
			continue
		}
		unread, err := t.readMail()
		if err != nil {
			return err
		}
		working := t.working()
		news, err := t.news(working, slices.ContainsFunc(unread, func(mail Mail) bool { return mail.To == Captain }))
		switch {
		case err != nil || news == "" && !working:
			return err
		case news == "":
			return ErrBusy
		}
		if err := t.countWaking(Captain, unread); err != nil {
			return err
		}
		t.markTold()
		t.tell(news)
	}
	return ErrBusy
}

// readMail wakes the members who have any, and gives all that is unread.
func (t *Team) readMail() ([]Mail, error) {
	unread, err := t.Post.Unread()
	if err != nil {
		return nil, err
	}
	if spoken := find(unread, func(mail *Mail) bool { return mail.From == User && !mail.IsOrder() }); spoken != nil && spoken.ID != t.Heard {
		t.Idle, t.Heard = 0, spoken.ID
	}
	return unread, t.wakeMembers(unread)
}

func (b *Board) working() bool { return b.Busy() || len(b.match()) > 0 }

func (b *Board) markTold() {
	for i, task := range b.Tasks {
		b.Tasks[i].Untold = task.Untold && !task.isNews()
	}
	b.Stuck = b.Blocked()
}

func (t *Team) takeTurns(ctx context.Context) error {
	if t.Pending == "" {
		return nil
	}
	done, err := t.Waking(ctx)
	if err != nil {
		return err
	}
	defer done()
	if err := t.Save(); err != nil {
		return err
	}
	if _, err = t.Captain.Ask(ctx, t.Prompts-1, t.Pending); err == nil {
		t.Pending = ""
	}
	return err
}

// countWaking ends a team that only talks. Mail from a first attempt at a task is free: that member's turns are bounded.
func (t *Team) countWaking(name string, unread []Mail) error {
	if slices.ContainsFunc(unread, func(mail Mail) bool {
		work := t.WorkOf(mail.From)
		return mail.To == name && work != nil && work.Number == 1 && !t.Task(work.Task).FollowUp
	}) {
		return nil
	}
	if t.Idle++; t.Idle > mostIdle {
		return workflow.Fail(workflow.WorkFailure, "The team makes no progress: its captain and members have been woken %d times since a task last succeeded.", mostIdle)
	}
	return nil
}

// wakeMembers gives a follow-up to each idle member who has mail. One with a task to come reads it then.
func (t *Team) wakeMembers(unread []Mail) error {
	blocked := t.Blocked()
	for _, member := range t.Members {
		hasMail := slices.ContainsFunc(unread, func(mail Mail) bool { return mail.To == member.Name })
		hasWork := t.WorkOf(member.Name) != nil || slices.ContainsFunc(t.Tasks, func(task Task) bool {
			return task.Assignee == member.Name && task.State == Open && !slices.Contains(blocked, task.ID)
		})
		if !hasMail || hasWork {
			continue
		}
		task := Task{Title: "Follow-up for " + member.Name, Instructions: prompt("follow_up"), Assignee: member.Name, KeepContext: true, FollowUp: true}
		for n := 1; task.ID == "" || t.Task(task.ID) != nil; n++ {
			task.ID = fmt.Sprint("mail_", n)
		}
		if err := errors.Join(t.countWaking(member.Name, unread), t.AddTask(t.Rules, task)); err != nil {
			return err
		}
	}
	return nil
}

// news is what to wake the captain with now, if anything. While work goes on, only mail and failures are worth a call.
func (t *Team) news(working, hasMail bool) (string, error) {
	failed := slices.ContainsFunc(t.Tasks, func(task Task) bool { return task.Untold && task.State == Failed })
	if working && !hasMail && !failed {
		return "", nil
	}
	var parts []string
	blocked, open := t.Blocked(), t.Unfinished()
	for _, task := range t.Tasks {
		if task.isNews() {
			told, err := t.Account(task.ID)
			if parts = append(parts, told); err != nil {
				return "", err
			}
		}
	}
	switch {
	case !working && len(open) > 0:
		parts = append(parts, "No member can take: "+strings.Join(open, ", ")+". Add one, or reassign or cancel them.")
	case len(parts) == 0 && !hasMail && !slices.ContainsFunc(blocked, func(id string) bool { return !slices.Contains(t.Stuck, id) }):
		return "", nil
	case len(open) > 0:
		parts = append(parts, "Still open: "+strings.Join(open, ", ")+".")
	default:
		parts = append(parts, "No task is open.")
	}
	if len(blocked) > 0 {
		parts = append(parts, "Blocked until what they depend on is reassigned: "+strings.Join(blocked, ", ")+".")
	}
	return plaintext.Paragraphs(parts...), nil
}

// isNews is false for a failure that a resumed run is trying again.
func (t Task) isNews() bool { return t.Untold && t.State != Running }

// Account is a task's report, or its failure, as others are given it.
func (t *Team) Account(id string) (string, error) {
	attempt := *t.LastAttempt(id)
	if task := t.Task(id); task.State == Failed {
		return plaintext.Tagged(fmt.Sprintf("failed task=%q by=%q", id, attempt.Member), task.Outcome), nil
	}
	report, err := t.Report(attempt)
	return plaintext.Tagged(fmt.Sprintf("report task=%q by=%q", id, attempt.Member), plaintext.Clip(report, reportBytes)), err
}

// seekApproval asks about the members and tasks that a person has yet to see, or acts on their answer.
func (t *Team) seekApproval() error {
	proposal, answer := t.Proposal(), t.Answer
	if len(proposal.Members)+len(proposal.Tasks) == 0 {
		return nil
	}
	if t.Answer = nil; answer == nil || answer.Topic != PlanTopic {
		return &workflow.Question{
			Topic: PlanTopic, Message: plaintext.Paragraphs("The captain proposes this plan. Nothing of it starts until you approve.", proposal.String()),
			Actions: []workflow.Action{workflow.Approve, workflow.Retry, workflow.Reject}, Value: workflow.ValueOf(proposal),
		}
	}
	switch t.Idle = 0; answer.Action {
	case workflow.Approve:
		if answer.Value != nil {
			proposal = Plan{}
			if err := json.Unmarshal(answer.Value, &proposal); err != nil {
				return err
			}
		}
		if err := t.Approve(t.Rules, proposal); err != nil {
			return err
		}
		// With no task left to report, the captain's last word would be its announcement of them.
		if answer.Note != "" || answer.Value != nil && len(proposal.Tasks) == 0 {
			t.tell(plaintext.Paragraphs(prompt("approved"), proposal.String(), answer.Note))
		}
		return t.Save()
	case workflow.Retry:
		t.tell(plaintext.Paragraphs(prompt("replan"), answer.Note))
		return t.Approve(t.Rules, Plan{})
	default:
		return errors.New(plaintext.Paragraphs("A person rejected the team's plan.", answer.Note))
	}
}
