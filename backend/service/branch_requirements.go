package service

import (
	"fmt"

	"troupe/backend/delivery"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

func (c *core) requirementCards(run *store.Run, steps []store.Step) []BoardCard {
	return listOf(delivery.Requirements(steps), func(each delivery.Requirement) BoardCard {
		card := c.runCard(run, "#"+each.Number())
		card.Kind, card.Title, card.CostUSD = "requirement", fmt.Sprintf("%.160s", each.Criterion), new(0.0)
		if card.Title != each.Criterion {
			card.Title, card.Criteria = card.Title+"…", []string{each.Criterion}
		}
		if run.EndedAt != nil {
			card.At = *run.EndedAt
		}
		card.Locked = "It is part of a run's record, and acceptance decides whether it is met."
		if each.Conclusion != "" {
			card.Conclusion, card.Instructions = each.Conclusion, each.Evidence
		}
		switch {
		case each.Conclusion == "met":
			card.State = CardDone
		case each.Conclusion == "" && isLive(run):
			card.State = CardToDo
		case run.Status == workflow.Waiting:
			card.State = CardWaiting
		default:
			card.State = CardStopped
		}
		return card
	})
}
