package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

func timed(b *testing.B, name string, work func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, work())
		}
	})
}

// BenchmarkWatching reads a run of 10,000 steps.
func BenchmarkWatching(b *testing.B) {
	d := newDesk(b)
	run := d.run(d.add("Long", `nodes:
		- {id: first, kind: agent, prompt: Go.}
		- {id: each, kind: loop, count: 10000, body: [{id: c, kind: code, code: "return '`+strings.Repeat("word ", 20)+`'"}]}`))
	require.Equal(b, workflow.Succeeded, run.Status)
	timed(b, "timeline", func() error { return errorOf(d.Runs.Timeline(run.ID)) })
	timed(b, "progress", func() error { return errorOf(d.Runs.Progress(run.ID)) })
	timed(b, "compare", func() error { return errorOf(d.Runs.Compare(run.ID, run.ID)) })
	timed(b, "last rounds", func() error { return errorOf(d.Runs.Children(run.ID, "each", "", 9950, 50)) })
	timed(b, "one round", func() error { return errorOf(d.Runs.Cards(run.ID, fmt.Sprintf("each[%d]", 9999), 0)) })
}
