package nodes

import (
	"cmp"
	"time"

	"troupe/backend/schedule"
	"troupe/backend/workflow"
)

// Schedule is the keys of a schedule node.
type Schedule struct {
	Text string `json:"text,omitempty" doc:"The output, in place of the run's inputs."`
	schedule.Rule
}

var scheduleKind = kind{
	Kind: workflow.Kind{
		Name: "schedule", Keys: Schedule{}, Starts: true, Validate: validateSchedule,
		StaysEnabled: because("a schedule cannot be disabled here; turn it off on the Schedules page"),
		Guide:        "cron (five fields, @daily, @every 10m) or at (RFC 3339); zone. It stays off until the user switches it on and picks its folder.",
	},
	run:     runTrigger,
	sources: sourcesIn(func(keys *Schedule, r rewriter) { r.template("text", &keys.Text) }),
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		rule := RuleOf(n)
		add("schedule", "Has the schedule %s", cmp.Or(rule.Cron, rule.At))
	},
}

// RuleOf reads a schedule node's rule.
func RuleOf(node *workflow.Node) schedule.Rule { return workflow.KeysOf[Schedule](node).Rule }

// SetRule gives a schedule node another rule.
func SetRule(node *workflow.Node, rule schedule.Rule) {
	workflow.EditKeys(node, func(keys *Schedule) { keys.Rule = rule })
}

func validateSchedule(node *workflow.Node, faults workflow.Faults) {
	rule := RuleOf(node)
	switch {
	case rule.Cron == "" && rule.At == "":
		faults.Report("cron", "a schedule needs cron (to repeat) or at (to fire once)")
	case rule.Cron != "" && rule.At != "":
		faults.Report("at", "a schedule takes cron or at, not both")
	case rule.Cron != "":
		if _, err := schedule.ParseCron(rule.Cron); err != nil {
			faults.Report("cron", "%v", err)
		}
	default:
		if _, err := time.Parse(time.RFC3339, rule.At); err != nil {
			faults.Report("at", "at must be a date and time with its offset, such as 2030-01-31T09:00:00+01:00, not %s", workflow.Quoted(rule.At))
		}
	}
	if _, err := schedule.LoadZone(rule.Zone); err != nil {
		faults.Report("zone", "%v", err)
	}
}
