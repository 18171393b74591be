package script

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

// stalling keeps each script that reads a member waiting until its context ends.
type stalling struct {
	names
	ctx     context.Context
	readers atomic.Int64
}

func (s *stalling) Member(_, _ string) (workflow.Value, error) {
	s.readers.Add(1)
	<-s.ctx.Done()
	return workflow.Null, nil
}

func TestAnExpressionUsesNoneOfItsTimeInLineBehindSlowScripts(t *testing.T) {
	r := newRuntime(t)
	r.expressionTimeLimit = 3 * time.Second
	ctx, cancel := context.WithCancel(t.Context())
	scope := &stalling{ctx: ctx}
	var scripts sync.WaitGroup
	defer scripts.Wait()
	defer cancel()
	for range 450 {
		scripts.Go(func() { _, _ = r.runTypeScript(ctx, Code{Source: "return nodes[String(1)]", Log: io.Discard}, scope) })
	}
	require.Eventually(t, func() bool { return scope.readers.Load() > 20 }, time.Minute, 10*time.Millisecond)

	even, err := r.Test(ctx, "input % 2 === 0", names{"input": "4"})
	require.NoError(t, err)
	assert.True(t, even)
}
