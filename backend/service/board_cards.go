package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

const noSuchCard = "There is no card %.200s."

var settableStates = []string{CardBacklog, CardToDo, CardDone}

// runCard is what every card in a run has.
func (c *core) runCard(run *store.Run, path string) BoardCard {
	card := BoardCard{ID: run.ID + "/" + path, Run: run.ID, Workflow: run.Workflow, RunTitle: run.Title, At: run.StartedAt, Moves: []string{}}
	if !c.db.IsWorkFolder(run.Workspace) {
		card.Workspace = run.Workspace
	}
	return card
}

func (c *core) stepCard(run *store.Run, step store.Step) BoardCard {
	card := c.runCard(run, step.Path)
	card.Kind, card.Title, card.State, card.Step = step.Kind, cmp.Or(step.Title, step.Node), stateOfStatus(step.Status), new(cardOf(step))
	card.Usage, card.CostUSD, card.At = step.Usage, step.CostUSD, cmp.Or(step.EndedAt, step.StartedAt, run.StartedAt)
	if step.RanWith != nil {
		card.Role, card.Color = step.RanWith.Role, step.RanWith.Color
	}
	if task := step.Task; task != nil {
		card.Assignee, card.Attempt, card.Reviewer, card.Criteria = task.Assignee, task.Attempt, task.Reviewer, task.Criteria
	}
	if card.Assignee = cmp.Or(card.Assignee, card.Role); card.Assignee == "" && step.Kind == "team" {
		card.Assignee = team.Captain
	}
	card.Locked = cmp.Or(whyHeld(step.Status, card.Assignee), "It is part of a run's record, and goes when that run is deleted.")
	return card
}

// whyHeld says why a card whose work is in this status must be left alone, if it must.
func whyHeld(status workflow.Status, worker string) string {
	switch status {
	case workflow.Running:
		return fmt.Sprintf("%s is still working on it. Stop its run first.", cmp.Or(worker, "An agent"))
	case workflow.Waiting:
		return "Its run is waiting for your answer. Answer or stop it first."
	default:
		return ""
	}
}

// unstartedTasks gives the open tasks of the teams that have not ended. Each has the id that its step will have.
func (c *core) unstartedTasks(filter store.BoardFilter) (cards []BoardCard, err error) {
	teams, err := c.db.OpenTeams(filter)
	for _, step := range teams {
		board := nodes.BoardOf(step.State)
		open := slices.DeleteFunc(slices.Clone(board.Tasks), func(task team.Task) bool { return task.State != team.Open })
		if len(open) == 0 {
			continue
		}
		found, err := c.findTeam(step.Run.ID, step.Path)
		if err != nil && ErrorOf(err).Code == NotFound {
			continue // Its run has just been deleted.
		} else if err != nil {
			return nil, err
		}
		for _, task := range open {
			next := team.Attempt{Task: task.ID, Number: cmp.Or(board.LastAttempt(task.ID), &team.Attempt{}).Number + 1}
			card := c.runCard(step.Run, next.Path(step.Path))
			card.Kind, card.State, card.Team, card.Assignee = "task", CardToDo, step.Path, task.Assignee
			card.Title, card.Instructions, card.Reviewer, card.Criteria = task.Title, task.Instructions, task.Reviewer, task.Criteria
			card.Locked = "It is in its team's plan. Write to the captain to change that."
			var role workflow.Role
			if member := board.Member(task.Assignee); member != nil {
				role = found.rules.RoleOf(*member)
			} else if task.Assignee == team.Captain {
				role = found.rules.Captain
			}
			if card.Role, card.Color = role.Name, role.Color; filter.Role == "" || filter.Role == card.Role {
				cards = append(cards, card)
			}
		}
	}
	return cards, err
}

// stateOfOwn is its latest run's, unless a person has moved the card since.
func stateOfOwn(card *store.Card) string {
	if card.Run > card.Since || whyHeld(card.RunStatus, "") != "" {
		return stateOfStatus(card.RunStatus)
	}
	return card.State
}

func formOf(card *store.Card) CardForm {
	return CardForm{card.Title, card.Instructions, card.Criteria, card.Role, card.Reviewer, card.Workspace}
}

func (c *core) ownCard(id string) (BoardCard, error) {
	stored, err := c.db.Card(id)
	if err != nil {
		return BoardCard{}, notFound(err, noSuchCard, id)
	}
	card := BoardCard{
		CardForm: formOf(stored), ID: id, Kind: "own", State: stateOfOwn(stored), Assignee: stored.Role, Attempt: stored.Attempts,
		Run: stored.RunID, At: time.UnixMilli(stored.At).UTC(), Moves: []string{}, Locked: whyHeld(stored.RunStatus, stored.Role),
	}
	if card.Locked == "" {
		card.Moves = slices.DeleteFunc(slices.Clone(settableStates), func(state string) bool { return state == card.State })
	}
	role, _, err := roleShelf.Get(c.db, stored.Role)
	if card.Color = role.Color; err != nil || stored.Run == 0 {
		return card, err
	}
	steps, stepsErr := c.db.StepsIn(&store.Run{Number: stored.Run, ID: stored.RunID}, "", 0)
	if len(steps) > 0 {
		card.Step = new(cardOf(steps[0]))
	}
	total, totalErr := c.db.CardTotal(id)
	card.Usage, card.CostUSD = total.Usage, total.CostUSD()
	return card, errors.Join(stepsErr, totalErr)
}
