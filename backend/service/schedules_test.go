package service

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/scheduler"
	"troupe/backend/workflow"
)

// laptop is a desk whose wall clock the test turns.
type laptop struct {
	*desk
	watcher *scheduler.Scheduler
	clock   *atomic.Int64
	id      string
}

const counting = "- {id: out, kind: output, value: first, dependsOn: [tick]}"

func newLaptop(t *testing.T, rule, nodes string) *laptop {
	l := &laptop{desk: newDesk(t), clock: &atomic.Int64{}}
	l.set("2027-03-01T08:59:30Z")
	l.now, l.watcher = func() time.Time { return time.Unix(l.clock.Load(), 0) }, l.scheduler()
	l.id = l.add("Nightly", "nodes:\n- {id: tick, kind: schedule, "+rule+"}\n"+nodes)
	require.NoError(t, l.Schedules.Switch(SwitchRequest{Workflow: l.id, On: true, Accept: true}))
	return l
}

func (l *laptop) set(moment string) { l.clock.Store(must(time.Parse(time.RFC3339, moment)).Unix()) }

// wake jumps to a moment, as after sleep.
func (l *laptop) wake(moment string) {
	l.set(moment)
	l.tick()
	l.settle()
}

func (l *laptop) tick() { must(l.watcher.Tick(l.life)) }

func (l *laptop) settle() {
	for _, active := range l.activeRuns() {
		<-active.done
	}
}

// nextSlot gets to the next slot as if it had been awake all along.
func (l *laptop) nextSlot() {
	l.clock.Store(must(l.db.Agenda()).NextAt - 1)
	l.tick()
	l.clock.Add(1)
	l.tick()
}

func (l *laptop) slots(n int) {
	for range n {
		l.nextSlot()
		l.settle()
	}
}

func (l *laptop) entry() Schedule { return must(l.Schedules.List(l.id))[0] }

// outcomes lists the record, oldest first.
func (l *laptop) outcomes() (lines []string) {
	for _, slot := range must(l.Schedules.History(l.id, l.entry().Node)).Slots {
		line := strings.TrimSpace(fmt.Sprint(slot.At.Format("01-02 15:04"), " ", slot.Outcome, " ", slot.Reason))
		if slot.Late {
			line += " late"
		}
		if slot.Count > 1 {
			line += fmt.Sprint(" ×", slot.Count)
		}
		lines = append([]string{line}, lines...)
	}
	return lines
}

func (l *laptop) lastRun() RunDetail {
	return must(l.Runs.Get(must(l.Runs.List(RunQuery{Limit: 1}))[0].ID))
}

func TestAfterSleepTheLatestSlotRunsOnceOrNotAtAll(t *testing.T) {
	for missed, want := range map[string][]string{
		"latest": {"03-01 09:00 ran", "03-01 10:00 missed ×47", "03-03 09:00 ran late", "03-03 10:00 ran"},
		"skip":   {"03-01 09:00 ran", "03-01 10:00 missed ×48", "03-03 10:00 ran"},
	} {
		l := newLaptop(t, "cron: '@hourly', zone: UTC, missed: "+missed, counting)
		l.slots(1)
		l.wake("2027-03-03T09:00:05Z")
		l.wake("2027-03-03T09:00:06Z")
		l.slots(1)
		assert.Equal(t, want, l.outcomes())
		assert.Equal(t, "schedule", l.lastRun().Trigger)
	}
}

func TestAYearAsleepIsOneEntry(t *testing.T) {
	l := newLaptop(t, "cron: '* * * * *', zone: Europe/Berlin", counting)
	l.wake("2028-03-01T12:00:30Z")
	assert.Equal(t, []string{"03-01 09:00 missed ×1000", "03-01 12:00 ran late"}, l.outcomes())
}

func TestADailyScheduleFiresOnceOnEveryDayOfAYear(t *testing.T) {
	l := newLaptop(t, "cron: '15 2 * * *', zone: Australia/Lord_Howe", counting)
	zone, days := must(time.LoadLocation("Australia/Lord_Howe")), map[string]bool{}
	for range 366 {
		l.slots(1)
		days[l.now().In(zone).Format(time.DateOnly)] = true
	}
	assert.Len(t, days, 366)
	assert.Equal(t, "2028-03-01 02:15", l.now().In(zone).Format("2006-01-02 15:04"))
	assert.Equal(t, 366, must(l.Storage.Use()).Runs)
}

func TestAClockSetBackRepeatsNoSlotAndStrandsNoSchedule(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", counting)
	l.slots(2)
	l.wake("2027-03-01T08:30:00Z")
	l.slots(3)
	assert.Equal(t, []string{"03-01 09:00 ran", "03-01 10:00 ran", "03-01 11:00 ran"}, l.outcomes())

	l.wake("2031-01-01T00:10:00Z")
	l.wake("2027-03-01T11:30:00Z")
	assert.Equal(t, "2027-03-01T12:00:00Z", l.entry().Next.Format(time.RFC3339))
}

func TestASlotFiresOnceHoweverManyWatch(t *testing.T) {
	l := newLaptop(t, "cron: '@every 1m', overlap: queue", counting)
	watchers := []*scheduler.Scheduler{l.watcher}
	for range 3 {
		other := openDesk(t, l.home)
		other.now = l.now
		watchers = append(watchers, other.scheduler())
	}
	for range 5 {
		l.clock.Add(60)
		var ticking sync.WaitGroup
		for _, each := range watchers {
			ticking.Go(func() { must(each.Tick(t.Context())) })
		}
		ticking.Wait()
		l.until(func() bool { return l.entry().Current == nil })
	}
	assert.Equal(t, 5, must(l.Storage.Use()).Runs)
}

func TestAWindowLeavesSlotsToTheServiceUnlessThatHangs(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", counting)
	withdraw := must(l.Announce(Server{Service: true, Process: -1}))
	assert.Zero(t, must(l.Stranded()))
	l.slots(1)
	assert.Empty(t, l.outcomes())
	l.wake("2027-03-01T09:00:11Z")
	assert.Len(t, l.outcomes(), 1)
	withdraw()
	l.slots(1)
	assert.Len(t, l.outcomes(), 2)
}

func TestASlowRunIsSkippedOverOrWaitedFor(t *testing.T) {
	for overlap, want := range map[string][]string{
		"skip":  {"03-01 09:00 ran", "03-01 10:00 skipped overlap ×3"},
		"queue": {"03-01 09:00 ran", "03-01 10:00 ran late", "03-01 11:00 skipped overlap ×2"},
	} {
		l := newLaptop(t, "cron: '@hourly', zone: UTC, overlap: "+overlap, "- {id: a, kind: agent, prompt: Go., dependsOn: [tick]}")
		l.model.Script(llmtest.InTurn(llmtest.Hang()))
		for range 4 {
			l.nextSlot()
		}
		refusedAs(t, Conflict, "still running", errorOf(l.Schedules.RunNow(l.id, "tick")))
		require.NoError(t, l.Runs.Cancel(l.entry().Current.ID))
		l.tick()
		assert.Equal(t, want, l.outcomes())
	}
}

func TestAQueuedSlotGoesStaleInSleepLikeTheOthers(t *testing.T) {
	for missed, want := range map[string][]string{
		"latest": {"03-01 09:00 ran", "03-01 10:00 missed ×47", "03-03 09:00 ran late"},
		"skip":   {"03-01 09:00 ran", "03-01 10:00 missed ×48"},
	} {
		l := newLaptop(t, "cron: '@hourly', zone: UTC, overlap: queue, missed: "+missed, "- {id: ok, kind: approval, dependsOn: [tick]}")
		l.slots(2)
		l.answer(workflow.Approve, "")
		l.wake("2027-03-03T09:20:00Z")
		assert.Equal(t, want, l.outcomes())
	}
}

func TestAMomentIsReadInItsZone(t *testing.T) {
	schedules := New("").Schedules
	assert.Equal(t, "2030-07-01T09:00:00+02:00", must(schedules.Moment("2030-07-01 9:00", "Europe/Paris")))
	refusedAs(t, Invalid, "clocks skip", errorOf(schedules.Moment("2030-03-31 02:30", "Europe/Paris")))
}

func TestAWaitingOrFailedRunIsAnnounced(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", "- {id: ok, kind: approval, dependsOn: [tick]}\n- {id: c, kind: code, code: throw 'boom', dependsOn: [ok]}")
	l.slots(3)
	assert.Contains(t, <-l.alerts, "Nightly is waiting for you: Answer in Troupe's Inbox. Until you do, its schedule starts no other run.")
	assert.True(t, l.entry().HeldUp)
	assert.Equal(t, []string{"03-01 09:00 ran", "03-01 10:00 skipped waiting ×2"}, l.outcomes())
	l.answer(workflow.Approve, "")
	assert.Regexp(t, "Nightly failed: .*boom", <-l.alerts)

	l.add("Nightly", "nodes: [{id: tick, kind: schedule, cron: '@hourly'}, {id: a, kind: agent, prompt: Go.}]")
	require.NoError(t, l.Schedules.Update(l.id, true))
	require.NoError(t, l.Providers.Delete("mock"))
	l.slots(2)
	assert.Contains(t, <-l.alerts, "Nightly could not start")
	assert.Regexp(t, "(?s)failed .*not connected.* ×2", l.outcomes()[2])
}

func TestTheDailyBudgetBoundsASchedule(t *testing.T) {
	l := newLaptop(t, "cron: '@every 1s', zone: UTC", "- {id: l, kind: loop, count: 2, dependsOn: [tick], body: [{id: a, kind: agent, prompt: Go.}]}")
	// Calls are stamped by the real clock, so this test keeps to the real day.
	l.clock.Store(time.Now().Truncate(24 * time.Hour).Unix())
	form := ScheduleForm{Workflow: l.id, Node: "tick", ScheduleTerms: l.entry().ScheduleTerms, Enabled: true}
	form.Rule.Cron, form.Daily.Tokens = "@every 2s", new(300)
	must(l.Schedules.Save(form))
	l.slots(4)
	assert.Len(t, l.model.Requests(), 3)
	assert.Contains(t, l.lastRun().Error.Message, "daily budget")
	assert.Contains(t, l.outcomes()[2], "skipped budget ×2")

	l.clock.Add(2 * 86400)
	l.tick()
	l.settle()
	assert.Equal(t, workflow.Succeeded, l.lastRun().Status)
}

func TestGivingRunsABranchOfTheirOwnOutdatesASchedule(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", counting)
	l.edit(l.id, func(doc *workflow.Document) { doc.Isolation = "worktree" })
	assert.True(t, l.entry().Outdated)
}

func TestEditingALiveScheduleNeitherDoublesNorStrandsIt(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", counting)
	assert.Equal(t, 1, must(l.Stranded()))
	l.edit(l.id, func(doc *workflow.Document) { doc.Nodes[1].Position = &workflow.Position{X: 5} })
	assert.False(t, l.entry().Outdated, "moving a card changes nothing")

	l.edit(l.id, func(doc *workflow.Document) {
		*doc = *must(l.Workflows.RenameNode(doc, "tick", "tock"))
		workflow.EditKeys(&doc.Nodes[0], func(keys *nodes.Schedule) { keys.Cron = "30 * * * *" })
		doc.Nodes[1].Keys = nodes.Output{Value: workflow.Value(`"{{ half"`)}
	})
	require.Len(t, must(l.Schedules.List("")), 1)
	assert.True(t, l.entry().Outdated)
	refusedAs(t, Invalid, "cannot run as it is now", l.Schedules.Update(l.id, true))
	l.slots(1)
	assert.JSONEq(t, `"first"`, string(l.lastRun().Output))

	l.edit(l.id, func(doc *workflow.Document) { doc.Nodes[1].Keys = nodes.Output{Value: workflow.Value(`"second"`)} })
	require.NoError(t, l.Schedules.Update(l.id, true))
	assert.False(t, l.entry().Outdated)
	l.slots(1)
	assert.JSONEq(t, `"second"`, string(l.lastRun().Output))
	assert.Equal(t, []string{"03-01 09:00 ran", "03-01 09:30 ran"}, l.outcomes())

	require.NoError(t, l.Schedules.Switch(SwitchRequest{Workflow: l.id}))
	l.wake("2027-03-02T00:00:00Z")
	require.NoError(t, l.Schedules.Switch(SwitchRequest{Workflow: l.id, On: true}))
	l.wake("2027-03-02T00:00:01Z")
	assert.Len(t, l.outcomes(), 2, "a pause is not a gap to make up for")

	l.edit(l.id, func(doc *workflow.Document) { doc.Nodes = []workflow.Node{{ID: "out", Kind: "output"}} })
	assert.True(t, l.entry().Removed)
	require.NoError(t, l.Schedules.Update(l.id, true))
	assert.Empty(t, must(l.Schedules.List("")))
	assert.Zero(t, must(l.Stranded()))
}

func TestALiveScheduleCanBeGivenTheInputThatItsUpdateNeeds(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", "- {id: out, kind: output, dependsOn: [tick]}")
	l.edit(l.id, func(doc *workflow.Document) { doc.Inputs = append(doc.Inputs, workflow.Input{Name: "who"}) })
	refusedAs(t, Invalid, "who is required", l.Schedules.Update(l.id, true))
	form := ScheduleForm{Workflow: l.id, Node: "tick", ScheduleTerms: l.entry().ScheduleTerms, Enabled: true}
	form.Inputs["who"] = "you"
	must(l.Schedules.Save(form))
	l.slots(1)
	assert.JSONEq(t, `{}`, string(l.lastRun().Output))
	require.NoError(t, l.Schedules.Update(l.id, true))
	l.slots(1)
	assert.JSONEq(t, `{"who": "you"}`, string(l.lastRun().Output))
}

func TestAScheduleIsAddedAndDeletedWithoutChangingTheWork(t *testing.T) {
	d := newDesk(t)
	id := d.add("Greet", `inputs: {who: {}}
	nodes: [{id: out, kind: output, value: "Hello, {{ input.who }}"}]`)
	form := ScheduleForm{Workflow: id, Enabled: true, Accept: true}
	form.Rule = schedule.Rule{Cron: "0 25 * * *"}
	refusedAs(t, Invalid, "hour field", errorOf(d.Schedules.Save(form)))
	form.Rule.Cron = "@daily"
	refusedAs(t, Invalid, "who is required", errorOf(d.Schedules.Save(form)))
	form.Inputs, form.Rule = map[string]string{"who": "you"}, schedule.Rule{At: "2020-01-01T00:00:00Z"}
	refusedAs(t, Invalid, "has passed", errorOf(d.Schedules.Save(form)))
	assert.Empty(t, must(d.Schedules.List(id)))

	form.Rule = schedule.Rule{Cron: "@daily"}
	node := must(d.Schedules.Save(form))
	assert.JSONEq(t, `"Hello, you"`, string(d.finish(must(d.Schedules.RunNow(id, node))).Output))
	require.NoError(t, d.Schedules.Delete(id, node))
	assert.Empty(t, must(d.Schedules.List(id)))
	assert.JSONEq(t, `"Hello, me"`, string(d.finish(must(d.Runs.Start(StartRequest{Workflow: id, Inputs: map[string]string{"who": "me"}}))).Output))
}

func TestAWebhookNeedsItsSecretAndCountsACallOnce(t *testing.T) {
	d := newDesk(t)
	id := d.add("Hook", `inputs: {n: {type: number}, unit: {default: kg}}
	nodes:
	- {id: hand, kind: trigger, text: by hand}
	- {id: hook, kind: trigger, webhook: true}
	- {id: out, kind: output, dependsOn: [hook]}`)
	require.NoError(t, d.Schedules.Switch(SwitchRequest{Workflow: id, Webhooks: true, On: true, Accept: true}))
	path := must(d.Schedules.WebhookPath(id, "hook", false))
	call := func(path, key, body string) (WebhookCall, error) {
		parts := strings.Split(path, "/")
		return d.CallWebhook(parts[2], parts[3], key, []byte(body))
	}
	refusedAs(t, NotFound, "no webhook", errorOf(call(path+"x", "", `{"n": 1}`)))
	refusedAs(t, Invalid, "JSON object", errorOf(call(path, "", "[1]")))
	refusedAs(t, Invalid, "must be a number", errorOf(call(path, "", `{"n": "one"}`)))

	var calling sync.WaitGroup
	for range 4 {
		calling.Go(func() { assert.NoError(t, errorOf(call(path, "same", `{"n": 1, "more": true}`))) })
	}
	calling.Wait()
	runs := must(d.Runs.List(RunQuery{}))
	require.Len(t, runs, 1)
	assert.JSONEq(t, `{"n": 1, "unit": "kg", "more": true}`, string(must(d.Await(t.Context(), runs[0].ID)).Output))

	// However slow the machine, the calls fall within one minute of this clock.
	d.now = func() time.Time { return runs[0].StartedAt }
	for range callsAMinute - 1 {
		<-d.Done(must(call(path, "", `{"n": 2}`)).Run)
	}
	refusedAs(t, Limited, "a minute", errorOf(call(path, "", `{"n": 3}`)))
	assert.Equal(t, WebhookCall{runs[0].ID, true}, must(call(path, "same", "")))

	assert.Equal(t, path, must(d.Schedules.WebhookPath(id, "hook", false)))
	require.NoError(t, hookVault.Delete(d.db, strings.Split(path, "/")[2]))
	refusedAs(t, Conflict, "still works", errorOf(d.Schedules.WebhookPath(id, "hook", false)))
	assert.NoError(t, errorOf(call(path, "same", "")), "as after a restore on another machine")
	assert.NotEqual(t, path, must(d.Schedules.WebhookPath(id, "hook", true)))
	refusedAs(t, NotFound, "no webhook", errorOf(call(path, "same", "")))
}

func TestAWebhooksSecretGoesWithItsNode(t *testing.T) {
	d := newDesk(t)
	id := d.add("Hook", "nodes: [{id: hook, kind: trigger, webhook: true}, {id: out, kind: output}]")
	require.NoError(t, d.Schedules.Switch(SwitchRequest{Workflow: id, Webhooks: true, On: true, Accept: true}))
	must(d.Schedules.WebhookPath(id, "hook", false))
	d.edit(id, func(doc *workflow.Document) { doc.Nodes = doc.Nodes[1:] })
	require.NoError(t, d.Schedules.Update(id, true))
	assert.Empty(t, must(hookVault.Names(d.db)))
}
