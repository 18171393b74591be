package cli

import (
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"troupe/backend/report"
	"troupe/backend/service"
	"troupe/backend/workflow"
)

// runsOnAScreen is how many runs a terminal gets unless --limit says otherwise.
const runsOnAScreen = 20

func (a *app) runs() *cobra.Command {
	var query service.RunQuery
	command := a.command("runs", "List runs, newest first, or delete one", func([]string) error {
		if query.Limit < 0 {
			return badInput("--limit cannot be less than 0.")
		}
		cut := query.Limit == 0 && a.out.terminal && !a.json
		if cut {
			query.Limit = runsOnAScreen
		}
		runs, err := a.Runs.List(query)
		if err != nil {
			return err
		}
		return a.print(listed(runs), func() {
			a.out.runs(runs)
			if cut && len(runs) == runsOnAScreen {
				a.out.line(dim.of("For older runs: troupe runs --limit N"))
			}
		})
	})
	command.Flags().IntVar(&query.Limit, "limit", 0, "list only the newest `N`")
	command.AddCommand(a.command("delete RUN", "Delete a run that has ended, with its files", func(args []string) error {
		if err := a.Runs.Delete(args[0]); err != nil {
			return err
		}
		return a.print(map[string]string{"id": args[0]}, func() { a.out.line(plain.of("Deleted the run " + args[0] + ".")) })
	}))
	return command
}

func (s *screen) runs(runs []service.RunSummary) {
	if len(runs) == 0 {
		s.line(plain.of("No runs yet. To start one: troupe run FILE"))
		return
	}
	rows := [][]span{{dim.of("RUN"), dim.of("WORKFLOW"), dim.of("STATUS"), dim.of("TRIGGER"), dim.of("STARTED"), dim.of("TOOK"), dim.of("COST")}}
	for _, run := range runs {
		cost := ""
		if run.Usage.Calls > 0 {
			cost = report.Cost(run.CostUSD)
		}
		rows = append(rows, []span{
			plain.of(run.ID), bold.of(run.Workflow), statusWord(run.Status), plain.of(run.StartedBy()),
			plain.of(humanize.Time(run.StartedAt)), plain.of(report.Took(run.StartedAt, run.EndedAt)), plain.of(cost),
		})
	}
	s.table("", rows, nil)
}

func (a *app) show() *cobra.Command {
	var format string
	command := a.command("show RUN", "Print a run's report", func(args []string) error {
		if format == "" {
			_, err := a.printReport(args[0])
			return err
		}
		exported, err := a.Runs.Export(args[0], format)
		if err != nil {
			return err
		}
		return a.printFile(exported)
	})
	command.Example = "  troupe show RUN --format html > report.html"
	command.Flags().StringVar(&format, "format", "", "print one document with all evidence and diffs, as `html|markdown`")
	return command
}

func (a *app) inbox() *cobra.Command {
	return a.command("inbox", "List what waits for a person", func([]string) error {
		items, err := a.Inbox.List()
		if err != nil {
			return err
		}
		return a.print(listed(items), func() {
			if len(items) == 0 {
				a.out.line(plain.of("Nothing is waiting for you."))
			}
			for i, item := range items {
				if i > 0 {
					a.out.line()
				}
				a.out.line(marks[workflow.Waiting], bold.of(item.Workflow), plain.of("at "+item.Step), dim.of("· run "+item.Run+" · "+humanize.Time(item.AskedAt)))
				a.out.question(item)
			}
		})
	})
}

func (s *screen) question(item service.InboxItem) {
	s.paragraph("  ", plain, item.Message)
	if value := report.Value(item.Value); value != "null" && value != "{}" {
		s.paragraph("  │ ", plain, excerpt(value, 40))
	}
	s.findings("  ", item.Findings)
	var actions []string
	for _, action := range item.Actions {
		actions = append(actions, string(action))
	}
	s.paragraph("  ", cyan, "troupe answer "+item.ID+" "+strings.Join(actions, "|")+" [--note TEXT]")
}
