package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database.

	"github.com/robfig/cron/v3"

	"troupe/backend/workflow"
)

var cronFields = [...]struct {
	name, values string
	span         int
	names        []string
}{
	{"minute", "0-59", 60, nil},
	{"hour", "0-23", 24, nil},
	{"day of month", "1-31", 31, nil},
	{"month", "1-12 or JAN-DEC", 12, []string{
		"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
	}},
	{"day of week", "0-7 or SUN-SAT", 7, weekdays},
}

var weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}

// LoadZone finds a time zone by name. No name means the machine's.
func LoadZone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("unknown time zone %s; use a name such as Europe/Paris, America/New_York or UTC", workflow.Quoted(name))
	}
	return zone, nil
}

// ParseCron reads five fields, a name such as @daily, or @every 10m, and refuses what never fires.
// It gives a cron.ConstantDelaySchedule for @every, and otherwise a *cron.SpecSchedule that works in
// the zone of the time given to Next. Days on which clocks change are the caller's to handle.
func ParseCron(expression string) (cron.Schedule, error) {
	schedule, err := parseCronFields(strings.Fields(strings.ToLower(expression)))
	if err != nil {
		return nil, fmt.Errorf("cron %s: %w", workflow.Quoted(expression), err)
	}
	return schedule, nil
}

func parseCronFields(fields []string) (cron.Schedule, error) {
	switch {
	case len(fields) > 0 && strings.Contains(fields[0], "tz="):
		return nil, errors.New("give the time zone as zone, not in the expression")
	case len(fields) > 0 && fields[0] == "@every":
		span, err := time.ParseDuration(strings.Join(fields[1:], ""))
		if err != nil || span < time.Second || span%time.Second != 0 {
			return nil, errors.New("@every takes whole seconds, at least 1s, as in @every 90s, @every 10m or @every 24h")
		}
		return cron.Every(span), nil
	case len(fields) > 0 && fields[0][0] == '@':
		schedule, err := cron.ParseStandard(strings.Join(fields, " "))
		if err != nil {
			return nil, errors.New("the names are @hourly, @daily, @weekly, @monthly, @yearly and @every")
		}
		return schedule, nil
	case len(fields) != len(cronFields):
		return nil, fmt.Errorf("it needs 5 fields (minute, hour, day of month, month, day of week) and has %d", len(fields))
	}
	for i, typed := range fields {
		alone := []string{"*", "*", "*", "*", "*"}
		mended, ok := mendCronField(typed, i)
		alone[i], fields[i] = mended, mended
		if ok {
			_, err := cron.ParseStandard(strings.Join(alone, " "))
			ok = err == nil
		}
		if f := cronFields[i]; !ok {
			return nil, fmt.Errorf("the %s field is %s; it takes *, %s, lists (a,b), rising ranges (a-b) and steps (*/n) of at most %d", f.name, workflow.Quoted(typed), f.values, f.span)
		}
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	// Next looks five years ahead, which from here takes in every date, 29 February too.
	if err == nil && schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, errors.New("it never fires: that month has no such day of month")
	}
	return schedule, err
}

// mendCronField rewrites what the library would refuse (full names, Sunday at the end of the week),
// and refuses what it would misread (empty entries, steps longer than the field).
func mendCronField(typed string, position int) (string, bool) {
	f := cronFields[position]
	terms := strings.Split(typed, ",")
	for i, term := range terms {
		span, stepText, stepped := strings.Cut(term, "/")
		step, err := strconv.Atoi(stepText)
		if span == "" || stepped && (err != nil || step < 1 || step > f.span) || len(span) > 1 && strings.ContainsAny(span, "*?") {
			return "", false
		}
		ends := strings.Split(span, "-")
		for j, end := range ends {
			if slices.Contains(f.names, end) {
				ends[j] = end[:3]
			}
		}
		terms[i] = strings.Join(ends, "-") + term[len(span):]
		if position != len(cronFields)-1 || len(ends) > 2 {
			continue
		}
		first, last := weekdayNumber(ends[0]), weekdayNumber(ends[len(ends)-1])
		if first == 7 && len(ends) == 2 && last != 7 {
			terms[i] = "0-" + ends[1] + term[len(span):]
		} else if first >= 0 && (last == 7 || last == 0 && first > 0) {
			var days []string
			for day := first; day <= 7; day += max(step, 1) {
				days = append(days, strconv.Itoa(day%7))
			}
			terms[i] = strings.Join(days, ",")
		}
	}
	return strings.Join(terms, ","), true
}

// weekdayNumber is -1 for what is no day.
func weekdayNumber(text string) int {
	if day, err := strconv.Atoi(text); err == nil && day <= 7 {
		return day
	}
	return slices.IndexFunc(weekdays, func(name string) bool { return name[:3] == text })
}
