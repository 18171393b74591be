package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func FuzzAnAcceptedRuleHasWordsAndRisingSlots(f *testing.F) {
	for _, seed := range []string{"*/15 9-17 * * mon-FRI", "0 2 29 february ?", "5,35 */6 1-7 * 5-7/2", "30 2 * * 7-2", "@every 1h 30m", "@weekly"} {
		f.Add(seed, uint32(1_800_000_000))
	}
	f.Fuzz(func(t *testing.T, expression string, seconds uint32) {
		table, err := Rule{Cron: expression, Zone: "America/New_York"}.Read()
		if err != nil {
			return
		}
		require.NotEmpty(t, table.Words())
		last := time.Unix(int64(seconds), 0)
		slots := table.Upcoming(last, 3)
		require.Len(t, slots, 3)
		for _, slot := range slots {
			require.True(t, slot.After(last))
			require.True(t, table.every > 0 || slot.Equal(table.Next(slot.Add(-time.Second))), "%s is no slot when asked again", slot)
			last = slot
		}
	})
}
