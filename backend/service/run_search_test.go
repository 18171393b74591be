package service

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

func TestRunsAreFoundByTheirWordsAndFacts(t *testing.T) {
	d := newDesk(t)
	echo := d.add("Echo", `inputs: {topic: {}}
		nodes: [{id: a, kind: code, code: "if (inputs.topic == 'bad') throw new Error('It broke'); return 'heard ' + inputs.topic.length"}]`)
	names := map[string]string{}
	for name, topic := range map[string]string{"tides": `Été "Tides" C:\sea 潮汐 МакДональд`, "share": "100%", "broken": "bad", "huge": strings.Repeat("z", 70_000)} {
		names[d.finish(must(d.Runs.Start(StartRequest{Workflow: echo, Inputs: map[string]string{"topic": topic}, Accept: true}))).ID] = name
	}
	trial := &store.Run{Workflow: "Other", Title: "Mend the login", Trigger: store.TrialTrigger}
	must(d.db.CreateRun(trial, &store.Order{}, nil)).Release(true)
	names[trial.ID] = "trial"
	day := func(from int) string { return time.Now().AddDate(0, 0, from).Format(time.DateOnly) }

	for search, want := range map[RunSearch]string{
		{}:                                     "tides share broken huge trial",
		{Text: " echo  TIDES "}:                "tides",
		{Text: "éTÉ 潮"}:                        "tides",
		{Text: `"tides" c:\sea`}:               "tides",
		{Text: "été", Status: workflow.Failed}: "",
		{Text: "макдональд"}:                   "tides",
		{Text: "%"}:                            "share",
		{Text: "é*"}:                           "",
		{Text: "t_des"}:                        "",
		{Text: "broke"}:                        "broken",
		{Text: "message"}:                      "",
		{Text: "heard 70000 zzz"}:              "huge",
		{Text: "LOGIN"}:                        "trial",
		{Text: trial.ID}:                       "trial",
		{Text: "other", WorkflowID: echo}:      "",
		{Status: workflow.Failed}:              "broken",
		{Trigger: "trial"}:                     "trial",
		{NoTrials: true}:                       "tides share broken huge",
		{Period: schedule.Period{Last: 2}, Text: "%"}: "share",
		{Period: schedule.Period{To: day(-2)}}:        "",
		{Period: schedule.Period{From: day(1)}}:       "",
	} {
		found := listOf(must(d.Runs.Listed(must(d.Runs.Find(search)))), func(run ListedRun) string { return names[run.ID] })
		assert.ElementsMatch(t, strings.Fields(want), found, "%+v", search)
	}
	refusedAs(t, Invalid, "is not a date", errorOf(d.Runs.Find(RunSearch{Period: schedule.Period{From: "soon"}})))
	refusedAs(t, Invalid, "before the first", errorOf(d.Runs.Find(RunSearch{Period: schedule.Period{From: day(1), To: day(0)}})))
}
