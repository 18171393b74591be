package nodes

import (
	"cmp"

	"troupe/backend/workflow"
)

var scheduleKind = kind{
	run:     runTrigger,
	sources: triggerKind.sources,
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		add("schedule", "Has the schedule %s", cmp.Or(n.Cron, n.At))
	},
}
