package script

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAComparisonWithAConstantNeedsNoChild(t *testing.T) {
	r := newRuntime(t)
	r.Close()
	got, err := r.ExpandText(t.Context(), `{{ nodes.a.rows[0].id>=5 }} {{ inputs.bug === 'fixed' }} {{ input?.items.length < -2.5 }}`, sampleNames())
	require.NoError(t, err)
	assert.Equal(t, "true false false", got)
}

func TestComparisonsGiveWhatJavaScriptGives(t *testing.T) {
	r, answered := newRuntime(t), 0
	values := rapid.SampledFrom([]string{"0", "-0", "1", "1.0", "-1", "1.5", "10", "9", "true", "false", "null", `""`, `"1"`, `"true"`, `"null"`, `"é <"`, `"it's"`, "[]", "[1]"})
	constants := rapid.OneOf(values, rapid.SampledFrom([]string{`'1'`, `'"'`, `"\x31"`, "010", "1n", "1 + 1", "undefined", `"1" + ""`}))
	rapid.Check(t, func(t *rapid.T) {
		scope, constant := names{"input": rapid.OneOf(values, values, jsonText(1)).Draw(t, "input")}, constants.Draw(t, "constant")
		for _, operator := range []string{"===", "!==", "==", "!=", "<", "<=", ">", ">=", "<<", ">>="} {
			source := "input " + operator + " " + constant
			if plain := comparisonOf(source, scanJavaScript(source).tokens); plain != nil && plain.read(scope) != nil {
				answered++
				inJavaScript, err := r.Eval(t.Context(), "("+source+")", scope)
				require.NoError(t, err, source)
				require.Equal(t, string(inJavaScript), string(plain.read(scope)), source)
			}
		}
	})
	assert.Positive(t, answered)
}
