package service

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	usualCards = 25
	mostCards  = 500
)

// Board is the ledger of tasks. Only people's own cards are stored: the others are read from the runs' steps.
type Board struct{ *core }

// lane is a state, with the statuses of the steps in it. A skipped step was never asked for, and is in none.
type lane struct {
	state    string
	statuses []workflow.Status
}

var lanes = []lane{
	{CardBacklog, nil},
	{CardToDo, []workflow.Status{workflow.Pending}},
	{CardWorking, []workflow.Status{workflow.Running}},
	{CardWaiting, []workflow.Status{workflow.Waiting}},
	{CardDone, []workflow.Status{workflow.Succeeded}},
	{CardStopped, []workflow.Status{workflow.Failed, workflow.Blocked, workflow.Cancelled, workflow.Interrupted}},
}

func stateOfStatus(status workflow.Status) string {
	if i := slices.IndexFunc(lanes, func(each lane) bool { return slices.Contains(each.statuses, status) }); i >= 0 {
		return lanes[i].state
	}
	return ""
}

// placed is a card in its column before it is read: a step's row, or the id of a person's card or of one among those that have no row.
type placed struct {
	store.BoardPlace
	id    string
	among func() ([]BoardCard, error)
}

// List gives a column for each state, or for the one that is asked for.
func (b *Board) List(query BoardQuery) ([]BoardColumn, error) {
	wanted := slices.DeleteFunc(slices.Clone(lanes), func(each lane) bool { return query.State != "" && each.state != query.State })
	if len(wanted) == 0 {
		return nil, badField("state", "There is no state %.80q; the states are %s.", query.State, strings.Join(listOf(lanes, func(each lane) string { return each.state }), ", "))
	}
	if query.Offset < 0 || query.Limit < 0 {
		return nil, refuse(Invalid, "The offset and the limit cannot be negative.")
	}
	filter := store.BoardFilter{Workspace: query.Workspace, Workflow: query.Workflow, Role: query.Role}
	if query.Run != "" {
		run, err := b.findRun(query.Run)
		if err != nil {
			return nil, err
		}
		filter.Run = run.Number
	}
	others, err := b.placeOthers(filter)
	if err != nil {
		return nil, err
	}
	columns := make([]BoardColumn, len(wanted))
	for i, each := range wanted {
		if columns[i], err = b.column(each, filter, others[each.state], query.Offset, min(cmp.Or(query.Limit, usualCards), mostCards)); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// placeOthers gives, by state, the cards that are not steps.
func (b *Board) placeOthers(filter store.BoardFilter) (map[string][]placed, error) {
	if err := b.db.Reap(); err != nil {
		return nil, err
	}
	byState := map[string][]placed{}
	own, ownErr := b.db.Cards(filter)
	for _, card := range own {
		state := stateOfOwn(&card)
		byState[state] = append(byState[state], placed{BoardPlace: store.BoardPlace{At: card.At}, id: card.ID})
	}
	tasks, tasksErr := b.unstartedTasks(filter)
	among := func() ([]BoardCard, error) { return tasks, nil }
	for _, card := range tasks {
		byState[card.State] = append(byState[card.State], placed{store.BoardPlace{At: card.At.UnixMilli()}, card.ID, among})
	}
	return byState, errors.Join(ownErr, tasksErr, b.placeFindings(filter, byState))
}

func (b *Board) column(of lane, filter store.BoardFilter, all []placed, offset, limit int) (BoardColumn, error) {
	column := BoardColumn{State: of.state, Total: len(all), Cards: []BoardCard{}}
	for _, status := range of.statuses {
		places, total, err := b.db.BoardPlaces(filter, status, offset+limit)
		if err != nil {
			return column, err
		}
		column.Total += total
		all = append(all, listOf(places, func(place store.BoardPlace) placed { return placed{BoardPlace: place} })...)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(b.At, a.At) })
	page := all[min(offset, len(all)):]
	if page = page[:min(limit, len(page))]; len(page) == 0 {
		return column, nil
	}
	steps, err := b.db.BoardSteps(listOf(page, func(each placed) int { return each.Row }))
	if err != nil {
		return column, err
	}
	for _, each := range page {
		if each.among != nil {
			cards, err := each.among()
			if err != nil {
				return column, err
			}
			column.Cards = append(column.Cards, slices.DeleteFunc(slices.Clone(cards), func(card BoardCard) bool { return card.ID != each.id })...)
		} else if i := slices.IndexFunc(steps, func(step store.BoardStep) bool { return step.Row == each.Row }); i >= 0 {
			column.Cards = append(column.Cards, b.stepCard(steps[i].Run, steps[i].Step))
		} else if card, err := b.ownCard(each.id); err == nil {
			column.Cards = append(column.Cards, card)
		} else if ErrorOf(err).Code != NotFound {
			return column, err
		}
	}
	return column, nil
}

// Get gives one card.
func (b *Board) Get(id string) (BoardCard, error) {
	runID, path, derived := strings.Cut(id, "/")
	if !derived {
		return b.ownCard(id)
	}
	run, err := b.findRun(runID)
	if err != nil {
		return BoardCard{}, err
	}
	if steps, err := b.db.BoardStep(run, path); err != nil {
		return BoardCard{}, err
	} else if len(steps) > 0 {
		return b.stepCard(run, steps[0].Step), nil
	}
	tasks, tasksErr := b.unstartedTasks(store.BoardFilter{Run: run.Number})
	findings, findingsErr := b.findingCards(run)
	cards, err := append(tasks, findings...), errors.Join(tasksErr, findingsErr)
	if i := slices.IndexFunc(cards, func(card BoardCard) bool { return card.ID == id }); i >= 0 {
		return cards[i], nil
	}
	return BoardCard{}, notFound(err, noSuchCard, id)
}

// Choices lists what the Board can be filtered by.
func (b *Board) Choices() (BoardChoices, error) {
	workspaces, workflows, roles, err := b.db.BoardChoices()
	return BoardChoices{orEmpty(workspaces), orEmpty(workflows), orEmpty(roles)}, err
}
