package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"troupe/backend/report"
	"troupe/backend/service"
	"troupe/backend/workflow"
)

const (
	// maxLiveRows bounds the steps on show, of which at most keptSettled have ended.
	maxLiveRows = 16
	keptSettled = 6
	tailRunes   = 48
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// liveProgress redraws a few lines at the foot of a terminal, and takes them away at the end.
type liveProgress struct {
	screen  *screen
	run     string
	started time.Time
	// cards are the steps at work and the last few to end, in the order first seen.
	cards   []service.Card
	tails   map[string]string
	settled int
	frame   int
	drawn   int
}

func newLiveProgress(screen *screen, run string) *liveProgress {
	return &liveProgress{screen: screen, run: run, started: time.Now(), tails: map[string]string{}}
}

func (p *liveProgress) update(changed []service.Card, tails map[string]string) {
	p.take(changed)
	maps.Copy(p.tails, tails)
	for _, card := range p.cards {
		if card.Status.Settled() {
			delete(p.tails, card.Path)
		}
	}
	p.frame++
	p.draw()
}

func (p *liveProgress) take(changed []service.Card) {
	at := map[string]int{}
	for i, card := range p.cards {
		at[card.Path] = i
	}
	for _, card := range changed {
		if card.Status.Settled() {
			p.settled++
			delete(p.tails, card.Path)
		}
		if i, known := at[card.Path]; known {
			p.cards[i] = card
		} else if card.Status != workflow.Pending {
			p.cards = append(p.cards, card)
		}
	}
	p.cards = withoutOldest(p.cards, keptSettled)
}

// withoutOldest drops all but the last few of the cards that have ended.
func withoutOldest(cards []service.Card, keep int) []service.Card {
	spare := -keep
	for _, card := range cards {
		if card.Status.Settled() {
			spare++
		}
	}
	return slices.DeleteFunc(cards, func(card service.Card) bool {
		if !card.Status.Settled() {
			return false
		}
		spare--
		return spare >= 0
	})
}

func (p *liveProgress) draw() {
	room := maxLiveRows
	if _, height, err := term.GetSize(int(p.screen.file.Fd())); err == nil && height > 0 {
		room = max(0, min(room, height-2))
	}
	cards := p.cards
	if len(cards) > room {
		cards = withoutOldest(slices.Clone(cards), 0)
	}
	now, turning := time.Now(), cyan.of(string(spinner[p.frame%len(spinner)]))
	var rows [][]span
	for _, card := range cards[:min(len(cards), room)] {
		mark, end := marks[card.Status], card.EndedAt
		if card.Status == workflow.Running {
			mark, end = turning, now
		}
		rows = append(rows, []span{
			mark, plain.of(card.Path), dim.of(card.Model), dim.of(report.Took(card.StartedAt, end)),
			mark.style.of(stateOf(card)), dim.of(lastWords(p.tails[card.Path])),
		})
	}
	summary := fmt.Sprintf("%s done · %s · run %s · Ctrl-C interrupts", report.Count(p.settled, "step"), report.Took(p.started, now), p.run)
	if hidden := len(cards) - len(rows); hidden > 0 {
		summary = fmt.Sprint(hidden, " more at work · ", summary)
	}

	p.erase()
	p.screen.raw("\x1b[?7l") // A line that wrapped would spoil the count of those to erase.
	p.screen.table("  ", rows, nil)
	p.screen.line(turning, dim.of(summary))
	p.screen.raw("\x1b[?7h")
	p.drawn = len(rows) + 1
	p.screen.show()
}

func (p *liveProgress) erase() {
	if p.drawn > 0 {
		p.screen.raw(fmt.Sprintf("\r\x1b[%dA\x1b[J", p.drawn))
	}
}

func (p *liveProgress) end() {
	p.erase()
	p.screen.show()
}

func lastWords(text string) string {
	runes := []rune(strings.TrimSpace(text))
	if len(runes) > tailRunes {
		return "…" + string(runes[len(runes)-tailRunes:])
	}
	return string(runes)
}
