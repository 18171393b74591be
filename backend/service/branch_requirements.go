package service

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

var numbered = regexp.MustCompile(`^(AC[0-9]+): `)

// requirement is an acceptance criterion, with the conclusion on it once there is one.
type requirement struct{ Criterion, Conclusion, Evidence string }

// requirementsOf reads the numbered criteria that code steps give: as {criteria}, or as a list of conclusions.
func requirementsOf(steps []store.Step) (all []requirement) {
	var concluded []requirement
	for _, step := range steps {
		// What was pinned, or only handed on, is nobody's conclusion.
		if step.Kind != "code" || step.Status != workflow.Succeeded || step.Pinned || step.Disabled {
			continue
		}
		var stated struct{ Criteria []string }
		var judged []requirement
		if json.Unmarshal(step.Output, &stated) == nil {
			all = append(all, listOf(stated.Criteria, func(text string) requirement { return requirement{Criterion: text} })...)
		} else if json.Unmarshal(step.Output, &judged) == nil {
			concluded = append(concluded, judged...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(concluded, all...), func(each requirement) bool {
		number := numbered.FindString(each.Criterion)
		known := seen[number]
		seen[number] = true
		return number == "" || known
	})
}

func (c *core) requirementCards(run *store.Run, steps []store.Step) []BoardCard {
	return listOf(requirementsOf(steps), func(each requirement) BoardCard {
		card := c.runCard(run, "#"+numbered.FindStringSubmatch(each.Criterion)[1])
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
