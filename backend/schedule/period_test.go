package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADayIsAsLongAsItsZoneMakesIt(t *testing.T) {
	for period, hours := range map[Period]float64{
		{Zone: "Europe/Berlin", From: "2026-03-29", To: "2026-03-29"}:    23,
		{Zone: "Europe/Berlin", From: "2026-10-25", To: "2026-10-25"}:    25,
		{Zone: "America/Santiago", From: "2024-09-07", To: "2024-09-07"}: 24,
		{Zone: "America/Santiago", From: "2024-09-08", To: "2024-09-08"}: 23,
	} {
		first, last, err := period.Days(time.Now())
		require.NoError(t, err)
		from, until := period.Moments(first, last)
		assert.InDelta(t, hours, until.Sub(from).Hours(), 0, period)
	}
}

func TestTodayHoldsNowWhereTheClocksSkipMidnight(t *testing.T) {
	for now, want := range map[string]string{
		"2024-09-07T23:30:00-04:00": "2024-09-07T00:00:00-04:00 2024-09-08T01:00:00-03:00",
		"2024-09-08T12:00:00-03:00": "2024-09-08T01:00:00-03:00 2024-09-09T00:00:00-03:00",
	} {
		moment, err := time.Parse(time.RFC3339, now)
		require.NoError(t, err)
		from, until := Today("America/Santiago", moment)
		assert.Equal(t, want, from.Format(time.RFC3339)+" "+until.Format(time.RFC3339))
	}
}
