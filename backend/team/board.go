// Package team is a captain, its members and their tasks. It decides who does what and when; the engine runs the work.
package team

import (
	"slices"
	"strconv"

	"troupe/backend/workflow"
)

// Captain and User are the two names that no member can have.
const (
	Captain = "captain"
	User    = "user"
)

// Board is all that a team knows, beside its conversations and its mail. It is plain data.
type Board struct {
	Members  []Member  `json:"members,omitempty"`
	Tasks    []Task    `json:"tasks,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`

	// Briefs counts the gate's prompts, and Prompts all that the captain has had. Pending is the last, until it is answered.
	Briefs  int    `json:"briefs,omitempty"`
	Prompts int    `json:"prompts,omitempty"`
	Pending string `json:"pending,omitempty"`
	// Idle counts the wakings since a task last succeeded or a person spoke.
	Idle int `json:"idle,omitempty"`
	// Heard is the last mail by which a person spoke, and Stuck the blocked tasks that the captain knows of.
	Heard string   `json:"heard,omitempty"`
	Stuck []string `json:"stuck,omitempty"`
	// LastCall is the key of the captain's last tool call that changed the Board.
	LastCall string `json:"lastCall,omitempty"`
	// Planned counts the tasks made before the captain's present turns. The others wait until those have ended.
	Planned int `json:"planned,omitempty"`
	// Asked is the question that the team has put to a person, until it is answered.
	Asked *workflow.Question `json:"asked,omitempty"`

	// Seat is set if the captain is outside the run. LastOrder is the last order that the team has dealt with.
	Seat      *Seat  `json:"seat,omitempty"`
	LastOrder string `json:"lastOrder,omitempty"`
}

// Member is one agent of the team.
type Member struct {
	Name string `json:"name"`
	// Role is the one that it was made from. Without one, Persona is its own.
	Role    string `json:"role,omitempty"`
	Persona string `json:"persona,omitempty"`
	Model   string `json:"model"`
	Effort  string `json:"effort,omitempty"`
	// Fork, unless 0, is how many rows of the captain's conversation each of its tasks starts from.
	Fork int `json:"fork,omitempty"`
	// Proposed holds until a person has approved it, where the node asks for that.
	Proposed bool `json:"proposed,omitempty"`
}

// TaskState is what has become of a task.
type TaskState string

// The states. An open task may be waiting, ready or blocked, which its dependencies decide.
const (
	Open      TaskState = "open"
	Running   TaskState = "running"
	Done      TaskState = "done"
	Failed    TaskState = "failed"
	Cancelled TaskState = "cancelled"
)

// Task is one piece of the work.
type Task struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Instructions string   `json:"instructions"`
	Assignee     string   `json:"assignee,omitempty"`
	DependsOn    []string `json:"dependsOn,omitempty"`
	Checks       []string `json:"checks,omitempty"`
	Reviewer     string   `json:"reviewer,omitempty"`
	Criteria     []string `json:"criteria,omitempty"`
	// KeepContext goes on from the member's last conversation. FollowUp marks the task by which mail woke a member.
	KeepContext bool `json:"keepContext,omitempty"`
	FollowUp    bool `json:"followUp,omitempty"`

	State    TaskState `json:"state"`
	Proposed bool      `json:"proposed,omitempty"`
	// Outcome digests its work, or is its failure. Untold holds until the captain has been given that.
	Outcome string `json:"outcome,omitempty"`
	Untold  bool   `json:"untold,omitempty"`
}

// Attempt is one member's go at one task. The task's id and its Number name it.
type Attempt struct {
	Task   string `json:"task"`
	Number int    `json:"number"`
	Member string `json:"member"`
	// Child is its place among the step's children, or -1 if it is not part of this run. Run then names the one that has its step.
	Child int    `json:"child"`
	Run   string `json:"run,omitempty"`
	// Live holds until its worker has stopped, even once it is Revoked. Replayed marks one that a resumed run goes through again.
	Live     bool `json:"live,omitempty"`
	Revoked  bool `json:"revoked,omitempty"`
	Replayed bool `json:"replayed,omitempty"`
}

// Suffix extends the team's path to that of the attempt's graph.
func (a Attempt) Suffix() string {
	if a.Number == 1 {
		return ""
	}
	return "[" + strconv.Itoa(a.Number) + "]"
}

// Path is that of the attempt's step, in the team at that path.
func (a Attempt) Path(team string) string { return team + a.Suffix() + "/" + a.Task }

// Member finds a member by name.
func (b *Board) Member(name string) *Member {
	return find(b.Members, func(member *Member) bool { return member.Name == name })
}

// Task finds a task by id.
func (b *Board) Task(id string) *Task {
	return find(b.Tasks, func(task *Task) bool { return task.ID == id })
}

// LastAttempt is a task's latest, if it has had any.
func (b *Board) LastAttempt(task string) *Attempt {
	return find(b.Attempts, func(attempt *Attempt) bool { return attempt.Task == task })
}

// WorkOf is the attempt that a member is at, if any.
func (b *Board) WorkOf(member string) *Attempt {
	return find(b.Attempts, func(attempt *Attempt) bool { return attempt.Live && attempt.Member == member })
}

// find gives the last that matches.
func find[T any](list []T, matches func(*T) bool) *T {
	for i := len(list) - 1; i >= 0; i-- {
		if matches(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

// Ready reports whether a task waits only for a member.
func (b *Board) Ready(task *Task) bool {
	last := b.LastAttempt(task.ID)
	return task.State == Open && !task.Proposed && (last == nil || !last.Live) &&
		!slices.ContainsFunc(task.DependsOn, func(id string) bool { return b.Task(id).State != Done })
}

// Blocked gives the ids of the open tasks that follow one which failed or was cancelled. Each task stands after its dependencies.
func (b *Board) Blocked() (blocked []string) {
	for _, task := range b.Tasks {
		if task.State == Open && slices.ContainsFunc(task.DependsOn, func(id string) bool {
			return b.Task(id).State == Failed || b.Task(id).State == Cancelled || slices.Contains(blocked, id)
		}) {
			blocked = append(blocked, task.ID)
		}
	}
	return blocked
}

// Busy reports whether any worker has yet to stop.
func (b *Board) Busy() bool {
	return slices.ContainsFunc(b.Attempts, func(attempt Attempt) bool { return attempt.Live })
}
