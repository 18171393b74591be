package schedule

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCronTakesEveryUsualSpellingOfWeekdays(t *testing.T) {
	for days, want := range map[string]string{
		"7": "Sun", "5-7": "Fri Sat Sun", "FRI-SUN": "Fri Sat Sun", "Monday,friday": "Mon Fri", "saturday-sunday": "Sat Sun",
		"1-7/2": "Mon Wed Fri Sun", "7-1": "Mon Sun", "0-7": "Mon Tue Wed Thu Fri Sat Sun", "0": "Sun", "*/3": "Wed Sat Sun",
	} {
		schedule, err := ParseCron(" 0\t9 * January " + days)
		require.NoError(t, err, days)
		monday := time.Date(2030, 1, 7, 0, 0, 0, 0, time.UTC)
		var got []string
		for next := schedule.Next(monday); next.Before(monday.AddDate(0, 0, 7)); next = schedule.Next(next) {
			got = append(got, next.Format("Mon"))
		}
		assert.Equal(t, want, strings.Join(got, " "), days)
	}
}

func TestCronTakesRareDatesAndNames(t *testing.T) {
	from := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for expression, want := range map[string]string{
		"0 0 29 2 *": "2032-02-29 00:00:00", "@Daily": "2030-01-02 00:00:00", "@every  90s": "2030-01-01 00:01:30",
	} {
		schedule, err := ParseCron(expression)
		require.NoError(t, err)
		assert.Equal(t, want, schedule.Next(from).Format(time.DateTime))
	}
}

func TestCronRefusalsNameTheFault(t *testing.T) {
	for expression, says := range map[string]string{
		"": "5 fields", "* * *": "has 3", "TZ=": "as zone", "CRON_TZ=UTC\t\t* * * * *": "as zone", "@often": "@hourly",
		"61 * * * *": "minute field", ", * * * *": "minute field", "*/90 * * * *": "minute field", "* 9-5 * * *": "hour field",
		"* * 0 * *": "day of month field", "* * * 13 *": "the month field", "* * * * 8": "day of week field",
		"0 0 30 2 *": "never fires", "@every 0s": "at least 1s", "@every -1h": "at least 1s", "@every": "at least 1s",
	} {
		_, err := ParseCron(expression)
		assert.ErrorContains(t, err, says, expression)
	}
}
