package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/workflow"
)

// MaxTasks bounds a team's tasks, follow-ups included.
const MaxTasks = 200

var errFull = fmt.Errorf("a team has at most %d tasks", MaxTasks)

func checkName(what, name string) error {
	if name == "" || len(name) > 64 || strings.ContainsFunc(name, func(r rune) bool { return !workflow.IsIDRune(r) && r != '-' }) {
		return fmt.Errorf("%s must be up to 64 letters, digits, _ and -, not %.80q", what, name)
	}
	return nil
}

// AddMember fills in what a member leaves to the defaults, and adds it.
func (b *Board) AddMember(rules Rules, member Member) error {
	if err := checkName("a member's name", member.Name); err != nil {
		return err
	}
	role, known := rules.Role(member.Role)
	switch {
	case member.Name == Captain || member.Name == User || b.Member(member.Name) != nil:
		return fmt.Errorf("the name %s is taken", member.Name)
	case len(b.Members) >= rules.MaxMembers:
		return fmt.Errorf("the team is full: maxMembers is %d. Give the work to %s", rules.MaxMembers, strings.Join(b.names(), " or "))
	case member.Role != "" && !known:
		return NoSuchRole(rules, member.Role)
	case member.Effort != "" && !slices.Contains(workflow.Efforts(), member.Effort):
		return fmt.Errorf("effort is one of %s", strings.Join(workflow.Efforts(), ", "))
	case known:
		member.Persona = ""
	}
	member.Model = cmp.Or(member.Model, rules.MemberModel, role.Model, rules.Captain.Model)
	if member.Effort = cmp.Or(member.Effort, role.Effort); member.Effort == "" && member.Model == rules.Captain.Model {
		member.Effort = rules.Captain.Effort
	}
	if err := rules.Usable(member.Model); err != nil {
		return err
	}
	b.Members = append(b.Members, member)
	return nil
}

// NoSuchRole is the error for a name that is not on offer.
func NoSuchRole(rules Rules, name string) error {
	return fmt.Errorf("there is no role %.80q; the roles are %s", name, strings.Join(rules.roleNames(), ", "))
}

func (r Rules) roleNames() (names []string) {
	for _, role := range r.Roles {
		names = append(names, role.Name)
	}
	return names
}

func (b *Board) names() (names []string) {
	for _, member := range b.Members {
		names = append(names, member.Name)
	}
	return names
}

func (b *Board) checkAssignee(name string) error {
	if name == "" || name == Captain || b.Member(name) != nil {
		return nil
	}
	return fmt.Errorf("there is no member %.80q; the members are: %s", name, cmp.Or(strings.Join(b.names(), ", "), "none yet"))
}

// AddTask adds an open task. It may depend only on those before it, so there is never a cycle.
func (b *Board) AddTask(rules Rules, task Task) error {
	if err := errors.Join(checkName("a task's id", task.ID), b.checkAssignee(task.Assignee), checkReviewer(rules, task.Reviewer)); err != nil {
		return err
	}
	switch unknown := slices.IndexFunc(task.DependsOn, func(id string) bool { return b.Task(id) == nil }); {
	case b.Task(task.ID) != nil:
		return fmt.Errorf("there is already a task %s", task.ID)
	case len(b.Tasks) >= MaxTasks:
		return errFull
	case strings.TrimSpace(task.Instructions) == "":
		return fmt.Errorf("the task %s needs instructions", task.ID)
	case unknown >= 0:
		return fmt.Errorf("the task %s depends on %.80q, which must be created first", task.ID, task.DependsOn[unknown])
	case len(task.Criteria) > 0 && task.Reviewer == "":
		return fmt.Errorf("the task %s has criteria, which need a reviewer", task.ID)
	case slices.ContainsFunc(task.Checks, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return fmt.Errorf("the task %s has a check without a command", task.ID)
	case len(task.Checks) > 0 && !rules.mayCheck():
		return errors.New("checks run commands that can write, which takes memberTools: full")
	}
	task.Title, task.State, task.Outcome, task.Untold = cmp.Or(task.Title, task.ID), Open, "", false
	var once []string
	for _, id := range task.DependsOn {
		if !slices.Contains(once, id) {
			once = append(once, id)
		}
	}
	task.DependsOn = once
	b.Tasks = append(b.Tasks, task)
	return nil
}

// mayCheck holds for a captain who is outside, since a person is asked about each of its checks.
func (r Rules) mayCheck() bool { return r.outside || r.MemberTools == workflow.Full }

func checkReviewer(rules Rules, name string) error {
	role, known := rules.Role(name)
	switch {
	case name == "":
		return nil
	case !known:
		return NoSuchRole(rules, name)
	case role.Model != "":
		return rules.Usable(role.Model)
	}
	return nil
}

// Reassign opens an unfinished task for that member or, given no name, for any.
func (b *Board) Reassign(id, assignee string) error {
	if err := b.checkAssignee(assignee); err != nil {
		return err
	}
	if err := b.withdraw(id, Open); err != nil {
		return err
	}
	b.Task(id).Assignee = assignee
	return nil
}

// withdraw takes an unfinished task from whoever has it.
func (b *Board) withdraw(id string, next TaskState) error {
	task := b.Task(id)
	if task == nil {
		return fmt.Errorf("there is no task %.80q", id)
	} else if task.State == Done || task.State == Running && b.LastAttempt(id).Replayed {
		return fmt.Errorf("the task %s is done; create another for more work", id)
	}
	task.State, task.Outcome, task.Untold = next, "", false
	if last := b.LastAttempt(id); last != nil && last.Live {
		last.Revoked = true
	}
	return nil
}

// Plan is the members and tasks that wait for a person's approval.
type Plan struct {
	Members []Member `json:"members"`
	Tasks   []Task   `json:"tasks"`
}

// Proposal is empty if nothing waits for approval. It leaves out a task that was cancelled unseen, with all that follows it.
func (b *Board) Proposal() Plan {
	plan := Plan{slices.DeleteFunc(append([]Member{}, b.Members...), func(member Member) bool { return !member.Proposed }), []Task{}}
	dropped := map[string]bool{}
	for _, task := range b.Tasks {
		if task.Proposed {
			dropped[task.ID] = task.State != Open || slices.ContainsFunc(task.DependsOn, func(id string) bool { return dropped[id] })
			if !dropped[task.ID] {
				plan.Tasks = append(plan.Tasks, task)
			}
		}
	}
	return plan
}

// String is the plan in short, for a person to decide on.
func (p Plan) String() string {
	var lines []string
	for _, member := range p.Members {
		lines = append(lines, fmt.Sprintf("- Member %s (%s)", member.Name, member.Model))
	}
	for _, task := range p.Tasks {
		lines = append(lines, fmt.Sprintf("- Task for %s: %.100s", cmp.Or(task.Assignee, "anyone"), task.Title))
	}
	return strings.Join(lines, "\n")
}

// Approve puts a plan, which a person may have edited, in the proposal's place. It changes nothing if the plan breaks a rule.
func (b *Board) Approve(rules Rules, plan Plan) error {
	next := *b
	next.Members = slices.DeleteFunc(slices.Clone(b.Members), func(member Member) bool { return member.Proposed })
	next.Tasks = slices.DeleteFunc(slices.Clone(b.Tasks), func(task Task) bool { return task.Proposed })
	for _, member := range plan.Members {
		member.Proposed = false
		if err := next.AddMember(rules, member); err != nil {
			return fmt.Errorf("member %s: %w", member.Name, err)
		}
	}
	// A person may have listed them in any order.
	for waiting := slices.Clone(plan.Tasks); len(waiting) > 0; {
		i := max(0, slices.IndexFunc(waiting, func(task Task) bool {
			return !slices.ContainsFunc(task.DependsOn, func(id string) bool { return next.Task(id) == nil })
		}))
		waiting[i].Proposed, waiting[i].FollowUp = false, false
		if err := next.AddTask(rules, waiting[i]); err != nil {
			return err
		}
		waiting = slices.Delete(waiting, i, i+1)
	}
	// An older task may have been reassigned to a member who was not approved.
	for i, task := range next.Tasks {
		if next.checkAssignee(task.Assignee) != nil {
			next.Tasks[i].Assignee = ""
		}
	}
	*b = next
	return nil
}
