package mask

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzNoStreamShowsASecret(f *testing.F) {
	f.Add("abab-0123456789-abab", "abab-01", "ab", uint8(2))
	f.Add("line one is long\nline two is long", "line one", "\n", uint8(0))
	f.Fuzz(func(t *testing.T, secret, before, after string, piece uint8) {
		if secret = strings.TrimSpace(secret); isShort(secret) || strings.ContainsAny(secret, "[]") {
			return
		}
		var out strings.Builder
		writer := New([]string{secret}, nil).Writer(&out)
		for part := range slices.Chunk([]byte(before+secret+after), int(piece)+1) {
			_, _ = writer.Write(part)
		}
		writer.Flush()
		require.NotContains(t, out.String(), secret)
	})
}
