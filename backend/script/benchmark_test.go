package script

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

func BenchmarkExpression(b *testing.B) {
	for name, expression := range map[string]string{"path": "nodes.a.rows[0].id", "comparison": "input.n !== 1000", "computed": "input.n % 2 === 0"} {
		b.Run(name, func(b *testing.B) {
			r, scope := newRuntime(b), sampleNames()
			for b.Loop() {
				_, err := r.Test(b.Context(), expression, scope)
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkCode(b *testing.B) {
	seen := 0
	for _, c := range []struct {
		name, language, source string
		fresh                  bool
	}{
		{"repeated", "", "return input.n + 1", false},
		{"first seen", "", "return input.n + 1", true},
		{"first seen with types", "", "const n: number = input.n; return n + 1", true},
		{"own realm", "", "console.log(input); return await input.n", false},
		{"python", "python", "return input.n + 1", false},
		{"shell", "shell", "cat", false},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, scope := newRuntime(b), sampleNames()
			code := Code{Language: c.language, Source: c.source, Policy: sandbox.Policy{Workspace: b.TempDir(), Consented: true}}
			for b.Loop() {
				if seen++; c.fresh {
					code.Source = fmt.Sprint(c.source, " // ", seen)
				}
				_, err := r.Run(b.Context(), code, scope)
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkFirstResultOfANewChild(b *testing.B) {
	for b.Loop() {
		r := New(nil)
		_, err := r.Eval(b.Context(), "1 + 1", names{})
		require.NoError(b, err)
		r.Close()
	}
}

func BenchmarkCheckOfUnseenCode(b *testing.B) {
	seen := 0
	for b.Loop() {
		seen++
		source := fmt.Sprint("return (typeof input === 'number' ? input : 0) + nodes.a + ", seen)
		require.NoError(b, CheckCode("", source))
		References(source, TypeScript)
	}
}

func BenchmarkEvalEachOf100000(b *testing.B) {
	r, items := newRuntime(b), make([]workflow.Value, 100_000)
	for i := range items {
		items[i] = fmt.Appendf(nil, `{"id":%d}`, i)
	}
	for b.Loop() {
		_, err := r.EvalEach(b.Context(), "[item.id - 1]", items, names{})
		require.NoError(b, err)
	}
}
