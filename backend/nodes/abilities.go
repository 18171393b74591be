package nodes

import (
	"cmp"
	"fmt"
	"slices"

	"troupe/backend/workflow"
)

// Ability is something with consequences that a node may do.
type Ability struct {
	// Kind is commands, files, network, secrets or schedule.
	Kind, Node, Text string
}

type addAbility func(kind, format string, args ...any)

// Abilities lists what a document may do beyond talking to its models.
func Abilities(doc *workflow.Document) (abilities []Ability) {
	for node := range workflow.Enabled(doc.Nodes) {
		first := len(abilities)
		add := func(kind, format string, args ...any) {
			if ability := (Ability{kind, node.ID, fmt.Sprintf(format, args...)}); !slices.Contains(abilities[first:], ability) {
				abilities = append(abilities, ability)
			}
		}
		if list := kinds[node.Kind].abilities; list != nil {
			list(doc, node, add)
		}
	}
	for _, need := range Needs(doc) {
		if need.Kind == NeedsSecret {
			abilities = append(abilities, Ability{"secrets", need.Node, "Uses the secret " + cmp.Or(need.Name, "whose name it works out")})
		}
	}
	return slices.Compact(abilities)
}

func checkAbilities(node *workflow.Node, add addAbility) {
	job := JobOf(node)
	for _, check := range job.Checks {
		add("commands", "Runs the check %.200s", check.Run)
	}
	if job.ChecksFrom != "" {
		add("commands", "Runs checks that an earlier step chooses")
	}
}
