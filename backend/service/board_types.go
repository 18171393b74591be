package service

import (
	"time"

	"troupe/backend/workflow"
)

// The states of a card, in the order of the Board's columns.
const (
	CardBacklog = "backlog"
	CardToDo    = "todo"
	CardWorking = "working"
	// CardWaiting means that it waits for a person.
	CardWaiting = "waiting"
	CardDone    = "done"
	// CardStopped means failed, blocked, cancelled or interrupted.
	CardStopped = "stopped"
)

// BoardQuery picks cards. Zero fields do not filter.
type BoardQuery struct {
	State     string `json:"state,omitempty"`
	Run       string `json:"run,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// Workflow is the name that it ran under.
	Workflow string `json:"workflow,omitempty"`
	Role     string `json:"role,omitempty"`
	// Offset and Limit page through each column. Limit is 25 unless given, and at most 500.
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
}

// BoardColumn is a page of the cards in one state, latest first.
type BoardColumn struct {
	State string      `json:"state"`
	Total int         `json:"total"`
	Cards []BoardCard `json:"cards"`
}

// CardForm is what a person writes on a card.
type CardForm struct {
	Title        string   `json:"title"`
	Instructions string   `json:"instructions,omitempty"`
	Criteria     []string `json:"criteria,omitempty"`
	Role         string   `json:"role,omitempty"`
	Reviewer     string   `json:"reviewer,omitempty"`
	// Workspace is empty where a run has a folder of its own.
	Workspace string `json:"workspace,omitempty"`
}

// BoardCard is one piece of work: an agent's step, a team's task, or what a person wrote.
type BoardCard struct {
	CardForm
	// ID is RUN/PATH for a step or a task, RUN/PATH#FINDING for a defect, and RUN/#NUMBER for a requirement.
	ID string `json:"id"`
	// Kind is own, agent, team, task, requirement or defect.
	Kind  string `json:"kind"`
	State string `json:"state"`
	// Conclusion is met, not met or unverified, once a requirement has one. Its evidence is in Instructions.
	Conclusion string `json:"conclusion,omitempty"`
	// Assignee is the member of a team, or else the role.
	Assignee string `json:"assignee,omitempty"`
	Color    string `json:"color,omitempty"`
	// Attempt is 0 until someone has started on it.
	Attempt  int    `json:"attempt"`
	Run      string `json:"run,omitempty"`
	Workflow string `json:"workflow,omitempty"`
	// RunTitle is what a delivery was asked.
	RunTitle string `json:"runTitle,omitempty"`
	// Step is its record, with its verdict. A task that has yet to start has none, but the path of its Team.
	Step *Card  `json:"step,omitempty"`
	Team string `json:"team,omitempty"`
	// Usage and CostUSD cover all the runs of a person's card.
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
	At      time.Time      `json:"at" ts_type:"string"`
	// Moves lists the states that a person can move it to now.
	Moves []string `json:"moves"`
	// Locked is the reason why it cannot be changed, moved, handed over or deleted now.
	Locked string `json:"locked,omitempty"`
}

// BoardChoices is what the Board can be filtered by.
type BoardChoices struct {
	Workspaces []string `json:"workspaces"`
	Workflows  []string `json:"workflows"`
	Roles      []string `json:"roles"`
}
