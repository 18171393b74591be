// Package schedule is the arithmetic of schedules: when their slots are, and which are due. It does no I/O.
package schedule

import (
	"errors"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// Rule is the part of a schedule node that says when it fires.
type Rule struct {
	Cron    string `json:"cron,omitempty" doc:"Five fields, @daily or @every 10m."`
	At      string `json:"at,omitempty" doc:"One moment, in RFC 3339."`
	Zone    string `json:"zone,omitempty" doc:"A time zone's name. Default: the machine's."`
	Missed  string `json:"missed,omitempty" enum:"latest skip" doc:"What to do about missed times. Default: latest."`
	Overlap string `json:"overlap,omitempty" enum:"skip queue" doc:"What to do while the last run goes on. Default: skip."`
}

// Timetable is a rule that has been read. Exactly one of once, every and fields is set.
type Timetable struct {
	Zone   *time.Location
	once   time.Time
	every  time.Duration
	fields *cron.SpecSchedule
	// realTime is set where the hour field is * or */n: such a rule neither makes up for an hour that
	// the clock skips nor leaves out one that it repeats.
	realTime bool
}

// Read checks a rule.
func (r Rule) Read() (*Timetable, error) {
	zone, err := LoadZone(r.Zone)
	if err != nil {
		return nil, err
	}
	table := &Timetable{Zone: zone}
	if r.At != "" {
		if table.once, err = time.Parse(time.RFC3339, r.At); err != nil {
			return nil, errors.New("at must be a time such as 2030-05-01T09:00:00+02:00")
		}
		// Slots are whole seconds, and none may come early.
		table.once = table.once.Add(time.Second - 1).Truncate(time.Second)
		return table, nil
	}
	parsed, err := ParseCron(r.Cron)
	if err != nil {
		return nil, err
	}
	if delay, ok := parsed.(cron.ConstantDelaySchedule); ok {
		table.every = delay.Delay
		return table, nil
	}
	table.fields, _ = parsed.(*cron.SpecSchedule)
	words := strings.Fields(strings.ToLower(r.Cron))
	table.realTime = words[0] == "@hourly" || len(words) > 1 && strings.ContainsAny(words[1][:1], "*?") && !strings.Contains(words[1], ",")
	return table, nil
}
