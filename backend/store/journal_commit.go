package store

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

func (s *Store) commit(run *Run, b *batch) error {
	// Large values are written out before the transaction, so that other processes do not wait for them.
	pack := &packer{store: s, run: run}
	steps, children := rowsOf(b.steps, pack.step), pack.children(b)
	entries, calls, questions := rowsOf(b.entries, pack.entry), rowsOf(b.calls, callRow), rowsOf(b.asked, pack.question)
	if pack.err != nil {
		return pack.err
	}
	return s.write(func(tx *gorm.DB) error {
		version, err := s.nextVersion(tx, run)
		if err != nil {
			return err
		}
		for _, row := range steps {
			row[0] = version
		}
		for statement, rows := range map[string][][]any{
			intoSteps: steps, intoEntries: entries, intoCalls: calls, intoQuestions: questions, intoLedger: ledgerRows(run, b.calls),
		} {
			if _, err := s.insert(tx, statement, slices.Values(rows)); err != nil {
				return err
			}
		}
		if _, err := s.insert(tx, intoChildren, children); err != nil {
			return err
		}
		return b.finish(tx, run, version)
	})
}

// finish shows new costs on their steps, and brings the inbox up to date.
func (b *batch) finish(tx *gorm.DB, run *Run, version int) error {
	failures := []error{noteFirstVerdicts(tx, run, b.steps)}
	if b.worked > 0 {
		failures = append(failures, tx.Exec("UPDATE runs SET worked = ? WHERE number = ?", b.worked, run.Number).Error)
	}
	for _, spent := range b.calls {
		if _, written := b.stepAt[engine.PathOf(spent.Graph, spent.Node)]; !written {
			failures = append(failures, tx.Exec("UPDATE steps SET version = ? WHERE run = ? AND graph = ? AND node = ?", version, run.Number, spent.Graph, spent.Node).Error)
		}
	}
	// A mail becomes read in the commit that stores it in a conversation, so it is delivered exactly once.
	for _, delivered := range b.entries {
		if delivered.Mail != "" {
			failures = append(failures, tx.Exec("UPDATE mail SET read = true WHERE run_id = ? AND id = ?", run.ID, delivered.Mail).Error)
		}
	}
	for _, id := range b.closed {
		failures = append(failures, tx.Delete(&question{ID: id}).Error)
	}
	if len(b.asked)+len(b.closed) > 0 {
		failures = append(failures, announce(tx, InboxTopic))
	}
	return errors.Join(failures...)
}

// nextVersion announces a change to a run, and gives its number.
func (s *Store) nextVersion(tx *gorm.DB, run *Run) (int, error) {
	added, err := s.insert(tx, intoChanges, slices.Values([][]any{{RunTopic(run.ID)}}))
	if err != nil {
		return 0, err
	}
	version, err := added.LastInsertId()
	return int(version), err
}

func rowsOf[T any](list []T, row func(T) []any) [][]any {
	rows := make([][]any, len(list))
	for i, each := range list {
		rows[i] = row(each)
	}
	return rows
}

// packer makes rows, and keeps the first error of writing a large column out.
type packer struct {
	store *Store
	run   *Run
	err   error
}

func (p *packer) column(value workflow.Value) string {
	column, err := p.store.pack(p.run.ID, value)
	if p.err == nil {
		p.err = err
	}
	return column
}

// step leaves the version open, which is known only in the transaction.
func (p *packer) step(record engine.Record) []any {
	graph, node := workflow.SplitPath(record.Path)
	listed, stored := listingOf(record), p.column(workflow.ValueOf(storedRecord{
		Record: &record, Error: record.Error, RanWith: record.RanWith, Rounds: record.Rounds, Reused: record.Reused, Overridden: record.Overridden,
	}))
	return []any{nil, p.run.Number, graph, node, record.Kind, string(record.Status), listed.Role, listed.Reused, listed.At, stored, p.column(record.Output)}
}

// storedRecord leaves out of a record's JSON what is kept elsewhere or empty, which is half of a plain step's.
type storedRecord struct {
	*engine.Record
	Path       struct{}          `json:"path,omitzero"`
	Kind       struct{}          `json:"kind,omitzero"`
	Status     struct{}          `json:"status,omitzero"`
	Output     struct{}          `json:"output,omitzero"`
	Usage      struct{}          `json:"usage,omitzero"`
	CostUSD    struct{}          `json:"costUsd,omitzero"`
	Error      *workflow.Failure `json:"error,omitzero"`
	RanWith    *workflow.RanWith `json:"ranWith,omitzero"`
	Rounds     []workflow.Round  `json:"rounds,omitzero"`
	Reused     bool              `json:"reused,omitzero"`
	Overridden bool              `json:"overridden,omitzero"`
}

// children makes each row only when it is asked for, since one batch may add all the rounds of a loop.
func (p *packer) children(b *batch) iter.Seq[[]any] {
	items := make([]string, len(b.added))
	for i, added := range b.added {
		items[i] = p.column(added.Item)
	}
	return func(yield func([]any) bool) {
		for i, added := range b.added {
			key := childKey{added.Parent, added.Index}
			status := cmp.Or(b.moved[key], added.Status)
			delete(b.moved, key)
			if !yield([]any{p.run.Number, added.Parent, added.Index, string(status), int64(added.Stamp), string(workflow.ValueOf(added.Child)), items[i]}) {
				return
			}
		}
		for key, status := range b.moved {
			if !yield([]any{p.run.Number, key.parent, key.index, string(status), 0, "", ""}) {
				return
			}
		}
	}
}

func (p *packer) entry(seated seatedEntry) []any {
	return []any{p.run.Number, seated.path, seated.seat, p.column(workflow.ValueOf(seated.Entry))}
}

func (p *packer) question(asked engine.Asked) []any {
	return []any{asked.ID, p.run.Number, asked.Path, asked.Title, time.Now().UTC(), p.column(workflow.ValueOf(asked.Question))}
}

func callRow(c call) []any {
	return []any{c.Run, c.Graph, c.Node, c.At, c.Role, c.Model, c.Usage.Input, c.Usage.CacheRead, c.Usage.CacheWrite, c.Usage.Output, c.Usage.Calls, c.CostUSD}
}
