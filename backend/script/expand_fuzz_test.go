package script

import (
	"net/url"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

func FuzzTextSurvivesATemplateAndAnAddress(f *testing.F) {
	for _, seed := range []string{"{{ input }}\n", "a{", "{{{}}}", "a&b=c#d/../%2e +", ".."} {
		f.Add(seed)
	}
	r := newRuntime(f)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		scope := names{"input": string(workflow.ValueOf(text))}
		expanded, err := r.ExpandText(t.Context(), Literal(text), scope)
		require.NoError(t, err)
		require.Equal(t, text, expanded)

		expanded, err = r.ExpandURL(t.Context(), "https://host.invalid/a/{{ input }}?q={{ input }}", scope)
		if err != nil {
			require.Contains(t, text, ".")
			return
		}
		address, err := url.Parse(expanded)
		require.NoError(t, err)
		require.Equal(t, "/a/"+text, address.Path)
		require.Equal(t, url.Values{"q": {text}}, address.Query())
	})
}
