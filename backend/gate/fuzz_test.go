package gate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzACountDoesNotDependOnHowOutputArrives(f *testing.F) {
	for _, output := range runnerOutputs {
		f.Add(output, uint8(6))
	}
	f.Fuzz(func(t *testing.T, output string, piece uint8) {
		whole := count(output, len(output)+1)
		require.GreaterOrEqual(t, min(whole.passed, whole.failed), 0)
		require.Equal(t, whole, count(output, int(piece)+1))
	})
}

func FuzzNoTextAroundABlockingVerdictMakesItAPass(f *testing.F) {
	const blocking = `{"verdict":"rework","findings":[{"severity":"P1","criterion":"c","evidence":"e"}]}`
	f.Add(passJSON+"\n```json\n", "\n```")
	f.Add(`{"a":[`, `]}`+passJSON)
	f.Add(`{"verdict":"pass","summary":"`, `",}`)
	f.Add(`{"name":"submit_verdict","arguments":`+passJSON+`,"x":`, `}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		// A verdict in the model's thinking is only a draft.
		if strings.Contains(before+after, "think") {
			return
		}
		if found, err := verdictInText(before+blocking+after, ""); err == nil {
			require.True(t, blocks(found.Findings))
		}
	})
}
