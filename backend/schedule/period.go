package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Period is some days of a person's calendar. Without Last, From or To, it is all time.
type Period struct {
	// Zone is an IANA name. Empty is this machine's.
	Zone string `json:"zone,omitempty"`
	// Last counts days back from today, which is one of them. In its place, From and To are days such as 2026-03-31, both included.
	Last int    `json:"last,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Location reads the zone's rules anew each time.
func (p Period) Location() *time.Location {
	// A browser may know a zone that this build does not.
	if zone, err := LoadZone(p.Zone); err == nil {
		return zone
	}
	return time.Local
}

// Days gives the first and the last day, each as midnight in UTC, where days are all of one length. An open end is zero.
func (p Period) Days(now time.Time) (first, last time.Time, err error) {
	if p.Last > 0 {
		today := DayOf(now.In(p.Location()))
		return today.AddDate(0, 0, 1-p.Last), today, nil
	}
	read := func(text string) (time.Time, error) {
		day, err := time.Parse(time.DateOnly, text)
		if err != nil && text != "" {
			return day, fmt.Errorf("%q is not a date such as 2026-03-31.", text)
		}
		return day, nil
	}
	first, firstErr := read(p.From)
	last, lastErr := read(p.To)
	if !last.IsZero() && last.Before(first) {
		return first, last, errors.New("The last day comes before the first.")
	}
	return first, last, cmp.Or(firstErr, lastErr)
}

// Moments gives when the first day begins and when the last one ends.
func (p Period) Moments(first, last time.Time) (from, until time.Time) {
	if !first.IsZero() {
		from = p.startOf(first)
	}
	if !last.IsZero() {
		until = p.startOf(last.AddDate(0, 0, 1))
	}
	return from, until
}

// Today gives when the present day began in a zone, and when it ends.
func Today(zone string, now time.Time) (from, until time.Time) {
	p := Period{Zone: zone}
	today := DayOf(now.In(p.Location()))
	return p.Moments(today, today)
}

// DayOf gives the day of a moment in its own zone, in the form that Days has.
func DayOf(moment time.Time) time.Time {
	year, month, day := moment.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func (p Period) startOf(day time.Time) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, p.Location())
	// Where the clocks skip midnight, Go may answer with the evening before.
	if DayOf(start).Before(day) {
		_, start = start.ZoneBounds()
	}
	return start
}
