package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

// A run every quarter of an hour, each with 2 KB of output and ten steps in three roles.
const longHistory = `
	WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
	INSERT INTO runs (id, workflow, workflow_id, status, "trigger", resumed_from, continued_as, workspace, started_at, worked, culprit, cancel_asked, schedule_id, key)
	SELECT 'run' || i, 'Workflow ' || (i % 20), 'w' || (i % 20), iif(i % 25, 'succeeded', 'failed'), 'schedule', '', '', '', datetime(unixepoch() - 900 * (10000 - i), 'unixepoch'), 0, '', 0, '', '' FROM n;
	INSERT INTO run_values SELECT number, 'inputs', json_object('topic', 'Topic ' || number) FROM runs;
	INSERT INTO run_values SELECT number, 'output', json_quote(replace(hex(zeroblob(40)), '00', 'The moon pulls the sea, and the sea follows after. ')) FROM runs;
	INSERT INTO calls (run, graph, node, at, role, model, input, cache_read, cache_write, output, calls, cost_usd)
	SELECT number, '', 'n' || value, unixepoch(started_at), 'role' || (value % 3), 'model', 100, 50, 0, 10, 1, 0.01 FROM runs, json_each('[0,1,2,3,4,5,6,7,8,9]');
	INSERT INTO first_verdicts SELECT id, node, '', 0, at / 900 * 900, workflow_id, workflow, role, model, run % 2 FROM calls JOIN runs ON run = number WHERE role = 'role1';
	INSERT INTO ledger SELECT at / 900 * 900, workflow_id, workflow, role, model, sum(input), sum(cache_read), 0, sum(output), sum(calls), sum(cost_usd), 0
	FROM calls JOIN runs ON run = number GROUP BY 1, 2, 3, 4, 5`

// BenchmarkHistory searches and sums up 10,000 runs of 100,000 steps.
func BenchmarkHistory(b *testing.B) {
	s, err := Open(b.TempDir(), func(s *Store) error { return s.writer.Exec(longHistory).Error })
	require.NoError(b, err)
	defer func() { require.NoError(b, s.Close()) }()
	for name, search := range map[string]RunSearch{
		"all": {}, "failed": {Status: workflow.Failed}, "week": {From: time.Now().AddDate(0, 0, -7)},
		"word": {Words: []string{"4242"}}, "accented word": {Words: []string{"été"}},
	} {
		b.Run("first page/"+name, func(b *testing.B) {
			for b.Loop() {
				numbers, err := s.FindRuns(search)
				require.NoError(b, err)
				runs, err := s.RunsNumbered(numbers[:min(len(numbers), 100)])
				require.NoError(b, err)
				_, err = s.RunTotals(runs...)
				require.NoError(b, err)
			}
		})
	}
	for name, days := range map[string]int{"month": 30, "all": 365} {
		b.Run("usage/"+name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, s.Ledger(time.Now().AddDate(0, 0, -days), time.Now(), func(LedgerEntry) {}))
			}
		})
	}
}
