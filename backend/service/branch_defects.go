package service

import (
	"fmt"
	"slices"
	"sync"

	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// placeFindings places the requirements and the defects of the runs that have a branch of their own.
// Where a run's cards go is stored once it has ended, so that only those on a page are read from its steps.
func (c *core) placeFindings(filter store.BoardFilter, byState map[string][]placed) error {
	runs, err := c.db.BranchRuns(filter)
	for _, each := range runs {
		if each.IsTrial() && filter.Run == 0 {
			continue
		}
		read := sync.OnceValues(func() ([]BoardCard, error) { return c.findingCards(&each.Run) })
		if each.Places == nil {
			cards, err := read()
			each.Places = listOf(cards, func(card BoardCard) store.CardPlace {
				return store.CardPlace{ID: card.ID, State: card.State, Role: card.Role, At: card.At.UnixMilli()}
			})
			if err == nil && !isLive(&each.Run) {
				err = c.db.PlaceCards(&each.Run, orEmpty(each.Places))
			}
			if err != nil {
				return err
			}
		}
		for _, place := range each.Places {
			if filter.Role == "" || filter.Role == place.Role {
				byState[place.State] = append(byState[place.State], placed{BoardPlace: store.BoardPlace{At: place.At}, id: place.ID, among: read})
			}
		}
	}
	return err
}

// findingCards gives a card for each requirement, and for each fault that a reviewer has sent back.
func (c *core) findingCards(run *store.Run) ([]BoardCard, error) {
	steps, err := c.db.Steps(run)
	cards := c.requirementCards(run, steps)
	for _, step := range steps {
		cards = append(cards, c.defectsOf(run, step)...)
	}
	return cards, err
}

func (c *core) defectsOf(run *store.Run, step store.Step) (cards []BoardCard) {
	seen := map[string]bool{}
	for _, round := range slices.Backward(step.Rounds) {
		for _, finding := range round.Findings {
			if finding.Source != workflow.FromReview || !finding.Blocks() || seen[finding.ID] {
				continue
			}
			seen[finding.ID] = true
			card := c.stepCard(run, step)
			card.ID, card.Kind, card.Usage, card.CostUSD, card.Criteria = card.ID+"#"+finding.ID, "defect", workflow.Usage{}, new(0.0), nil
			card.Title, card.Instructions = fmt.Sprintf("%s defect: %.120s", finding.Severity, finding.Criterion), finding.Evidence
			if finding.Detect != "" {
				card.Instructions = plaintext.Paragraphs(finding.Evidence, "Detect with: "+finding.Detect)
			}
			if finding.PassWhen != "" {
				card.Criteria = []string{finding.PassWhen}
			}
			switch finding.State {
			case workflow.Fixed:
				card.State = CardDone
			case workflow.Overridden:
				card.State = CardBacklog
			case workflow.Open:
			}
			cards = append(cards, card)
		}
	}
	return cards
}
