package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"troupe/backend/report"
	"troupe/backend/service"
	"troupe/backend/workflow"
)

// progress is a way to show a run as it goes.
type progress interface {
	// update takes the steps that changed since the last time, and the latest text that each has streamed.
	update(changed []service.Card, tails map[string]string)
	end()
}

// watch shows progress on stderr until this process is done with the run, or until ctx ends, and tells which.
// It reads on a beat and not for each event, so that a run of many quick steps costs few queries.
func (a *app) watch(ctx context.Context, id string) (done bool) {
	view, graph, beat := progress(&progressLines{screen: a.log, said: map[string]string{}}), "", 500*time.Millisecond
	if a.log.terminal {
		view, graph, beat = newLiveProgress(a.log, id), "*", 100*time.Millisecond
	} else {
		a.log.line(plain.of("Run " + id))
		a.log.show()
	}
	defer view.end()

	news := news{changed: true}
	defer a.Subscribe(func(batch service.Batch) { news.add(id, batch) })()
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for ended, version := a.Done(id), 0; ; {
		select {
		case <-ended:
			return true
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		var cards service.Cards
		changed, tails := news.take()
		if changed {
			// A failed read costs only a frame: the next one asks from the same version.
			cards, _ = a.Runs.Cards(id, graph, version)
			version = max(version, cards.Version)
		}
		view.update(cards.Cards, tails)
	}
}

// news gathers the events between two beats.
type news struct {
	mu      sync.Mutex
	changed bool
	tails   map[string]string
}

func (n *news) add(run string, batch service.Batch) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.changed = n.changed || len(batch.Topics) > 0
	for _, tail := range batch.Tails {
		if tail.Run == run {
			if n.tails == nil {
				n.tails = map[string]string{}
			}
			n.tails[tail.Path] = tail.Text
		}
	}
}

func (n *news) take() (changed bool, tails map[string]string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	changed, tails = n.changed, n.tails
	n.changed, n.tails = false, nil
	return changed, tails
}

// maxLinesABeat keeps the log of a run with thousands of steps short.
const maxLinesABeat = 20

// progressLines writes a line when a top-level step's state changes, for a log.
type progressLines struct {
	screen *screen
	said   map[string]string
}

func (p *progressLines) update(changed []service.Card, _ map[string]string) {
	lines := 0
	for _, card := range changed {
		if state := stateOf(card); card.Status != workflow.Pending && p.said[card.Path] != state {
			if p.said[card.Path] = state; card.Status.Settled() {
				delete(p.said, card.Path)
			}
			if lines++; lines <= maxLinesABeat {
				p.screen.line(plain.of(card.Path + ": " + state))
			}
		}
	}
	if lines > maxLinesABeat {
		p.screen.line(plain.of("and " + report.Count(lines-maxLinesABeat, "more step")))
	}
	p.screen.show()
}

func (*progressLines) end() {}

// stateOf gives "reviewing, round 2" or "running, 40 done".
func stateOf(card service.Card) string {
	parts := []string{string(card.Status)}
	switch {
	case card.Error != nil:
		parts = append(parts, excerpt(card.Error.Message, 1))
	case card.Status != workflow.Running:
	case card.Children > 0:
		parts = append(parts, fmt.Sprint(card.Settled, " done"))
	case card.Phase != "":
		parts[0] = card.Phase
		if card.Verdict == workflow.Rework {
			parts = append(parts, fmt.Sprint("round ", card.Rounds+1))
		}
	}
	return strings.Join(parts, ", ")
}
