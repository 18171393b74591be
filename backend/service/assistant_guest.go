package service

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"troupe/backend/store"
	"troupe/backend/team"
)

// mostRunsAnHour ends an MCP client that starts runs in a loop. It has no requests to count them by.
const mostRunsAnHour = 60

// guest is an MCP client: a conversation that is kept elsewhere.
type guest struct {
	// starting guards started, and lets one run start at a time, since a client's calls go side by side.
	starting sync.Mutex
	started  []time.Time
	// leading lets one order be given at a time. team is a run of the client's team.
	leading sync.Mutex
	team    atomic.Value
}

// admitGuest refuses a client another run if it has had its share. Otherwise it counts the run that create starts, if given.
func (c *caller) admitGuest(create func() error) error {
	g := &c.Assistant.guest
	g.starting.Lock()
	defer g.starting.Unlock()
	g.started = slices.DeleteFunc(g.started, func(at time.Time) bool { return c.now().Sub(at) >= time.Hour })
	switch {
	case len(g.started) >= mostRunsAnHour:
		return refuse(Limited, "You have started %d runs within an hour, which is the limit. Tell the user where things stand.", mostRunsAnHour)
	case c.Active() >= mostRunsAtOnce:
		return refuse(Limited, "%d of your runs are going already. Follow them with team_get_run, and start this when one has ended.", mostRunsAtOnce)
	case create == nil:
		return nil
	}
	err := create()
	if err == nil {
		g.started = append(g.started, c.now())
	}
	return err
}

func (g *guest) teamRun() string {
	run, _ := g.team.Load().(string)
	return run
}

// guestMail is what waits for the client in a run, if that is the latest of its team. What cannot be read now is given next time.
func (c *caller) guestMail(id string) []team.Mail {
	if c.Assistant.guest.teamRun() == "" {
		return nil
	}
	if latest, err := c.latestOf(c.Assistant.guest.teamRun()); err != nil || latest.ID != id {
		return nil
	}
	unread, _ := c.db.Post(&store.Run{ID: id}, ledTeam).Unread()
	return slices.DeleteFunc(unread, func(mail team.Mail) bool { return mail.To != team.Captain })
}
