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

// Abilities lists what a document may do beyond talking to its models.
func Abilities(doc *workflow.Document) (abilities []Ability) {
	for node := range workflow.Enabled(doc.Nodes) {
		first := len(abilities)
		add := func(kind, format string, args ...any) {
			if ability := (Ability{kind, node.ID, fmt.Sprintf(format, args...)}); !slices.Contains(abilities[first:], ability) {
				abilities = append(abilities, ability)
			}
		}
		switch node.Kind {
		case "schedule":
			add("schedule", "Has the schedule %s", cmp.Or(node.Cron, node.At))
		case "http":
			add("network", "Sends %s to %.200s", methodOf(node), node.URL)
		case "code":
			if isCommand(node) {
				add("commands", "Runs %s code in the workspace", node.Language)
			}
			if node.Network {
				add("network", "Runs code that can use the network")
			}
		case "setup":
			checkAbilities(node, add)
			if node.Command != "" {
				add("network", "Runs a setup command with the network, once you have approved it")
			}
		case "commit":
			add("files", "Adds a branch with one commit to the repository")
		case "agent", "team":
			checkAbilities(node, add)
			agentAbilities(doc, node, add)
		}
	}
	for _, need := range Needs(doc) {
		if need.Kind == NeedsSecret {
			abilities = append(abilities, Ability{"secrets", need.Node, "Uses the secret " + cmp.Or(need.Name, "whose name it works out")})
		}
	}
	return slices.Compact(abilities)
}

func checkAbilities(node *workflow.Node, add func(kind, format string, args ...any)) {
	for _, check := range node.Checks {
		add("commands", "Runs the check %.200s", check.Run)
	}
	if node.ChecksFrom != "" {
		add("commands", "Runs checks that an earlier step chooses")
	}
}

func agentAbilities(doc *workflow.Document, node *workflow.Node, add func(kind, format string, args ...any)) {
	for _, role := range castOf(doc, node) {
		if role.Tools.RunsCommands() {
			add("commands", "Lets %s run commands in the workspace", role.Name)
		}
		if role.Tools.Writes() {
			add("files", "Lets %s change the workspace's files", role.Name)
		}
		if role.SecretFiles {
			add("secrets", "Lets %s read the workspace's .env files and private keys", role.Name)
		}
		if role.Network {
			add("network", "Lets the commands of %s use the network", role.Name)
		}
		if role.LocalAddresses {
			add("network", "Lets %s fetch from this machine and its local network", role.Name)
		}
		for _, tool := range role.ExtraTools {
			if tool != "ask_user" {
				add("network", "Lets %s use %s", role.Name, tool)
			}
		}
	}
}
