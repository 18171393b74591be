package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// A chain of agents waits for one commit a step, so these statements are written out and go straight to the
// driver. It compiles each one anew, and each index or trigger on these tables adds to every step.
var (
	intoSteps = insertion{
		"steps (version, run, graph, node, kind, status, role, reused, at, record, output)",
		`ON CONFLICT DO UPDATE SET version = excluded.version, status = excluded.status, role = excluded.role,
			reused = excluded.reused, at = excluded.at, record = excluded.record, output = excluded.output`,
	}
	intoChildren  = insertion{"children (run, parent, position, status, stamp, spec, item)", "ON CONFLICT DO UPDATE SET status = excluded.status"}
	intoEntries   = insertion{table: "entries (run, path, seat, entry)"}
	intoCalls     = insertion{table: "calls (run, graph, node, at, role, model, input, cache_read, cache_write, output, calls, cost_usd)"}
	intoQuestions = insertion{table: "questions (id, run, path, title, asked_at, question)"}
)

type insertion struct{ table, onConflict string }

func (in insertion) add(tx *gorm.DB, rows [][]any) error {
	// The driver's cost of binding grows with the square of a statement's parameters.
	const rowsAStatement = 16
	for some := range slices.Chunk(rows, rowsAStatement) {
		values := strings.Repeat(",(?"+strings.Repeat(",?", len(some[0])-1)+")", len(some))[1:]
		statement := "INSERT INTO " + in.table + " VALUES " + values + in.onConflict
		if _, err := tx.Statement.ConnPool.ExecContext(context.Background(), statement, slices.Concat(some...)...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) commit(run *Run, b *batch) error {
	// Large values are written out before the transaction, so that other processes do not wait for them.
	pack := &packer{store: s, run: run}
	steps, children := rowsOf(b.steps.values, pack.step), rowsOf(b.children.values, pack.child)
	entries, calls, questions := rowsOf(b.entries, pack.entry), rowsOf(b.calls, callRow), rowsOf(b.asked, pack.question)
	if pack.err != nil {
		return pack.err
	}
	return s.write(func(tx *gorm.DB) error {
		version, err := nextVersion(tx, run)
		if err != nil {
			return err
		}
		for _, row := range steps {
			row[0] = version
		}
		if err := errors.Join(intoSteps.add(tx, steps), intoChildren.add(tx, children),
			intoEntries.add(tx, entries), intoCalls.add(tx, calls), intoQuestions.add(tx, questions)); err != nil {
			return err
		}
		return b.finish(tx, run, version)
	})
}

// finish shows new costs on their steps, and brings the inbox up to date.
func (b *batch) finish(tx *gorm.DB, run *Run, version int) error {
	failures := []error{enterCalls(tx, run, b.calls), noteFirstVerdicts(tx, run, b.steps.values)}
	if b.worked > 0 {
		failures = append(failures, tx.Exec("UPDATE runs SET worked = ? WHERE number = ?", b.worked, run.Number).Error)
	}
	for _, spent := range b.calls {
		if _, written := b.steps.at[engine.PathOf(spent.Graph, spent.Node)]; !written {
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
func nextVersion(tx *gorm.DB, run *Run) (int, error) {
	added, err := tx.Statement.ConnPool.ExecContext(context.Background(), "REPLACE INTO changes (topic) VALUES (?)", RunTopic(run.ID))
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

func (p *packer) child(record engine.ChildRecord) []any {
	var spec, item string
	if record.Added {
		spec, item = string(workflow.ValueOf(record.Child)), p.column(record.Item)
	}
	return []any{p.run.Number, record.Parent, record.Index, string(record.Status), int64(record.Stamp), spec, item}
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
