package nodes

import (
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// This is what agents and teams alike tell about themselves before they run.

func agentEffects(doc *workflow.Document, node *workflow.Node) Effects {
	return Effects{Pays: true, UsesWorkspace: usesWorkspace(doc, node), Writes: writes(doc, node)}
}

func agentNeeds(doc *workflow.Document, node *workflow.Node, add addNeed) {
	seat := func(name, field, modelField string, role workflow.Role, found bool) {
		if name != "" {
			add(NeedsRole, name, field)
		}
		if found || role.Model != "" {
			add(NeedsModel, role.Model, modelField)
		}
		if role.Fallback != "" {
			add(NeedsModel, role.Fallback, field)
		}
		for _, tool := range role.ExtraTools {
			add(NeedsTool, tool, field)
		}
		if role.Tools.RunsCommands() {
			add(NeedsCommands, "", field)
		}
	}
	job, members := JobOf(node), teamOf(node)
	worker, found := workerOf(doc, node)
	if !LedFromOutside(node) {
		seat(job.Role, "role", "model", worker, found)
	}
	if job.Review != nil && job.Review.Role != "" {
		reviewer, found := roleOf(doc, job.Review.Role)
		seat(job.Review.Role, "review.role", "review.role", reviewer, found)
	}
	if node.Kind == "team" {
		add(NeedsLibrary, "", "role")
		if members.MemberModel != "" {
			add(NeedsModel, members.MemberModel, "memberModel")
		}
		if members.MemberTools.RunsCommands() {
			add(NeedsCommands, "", "memberTools")
		}
	}
	if job.checked() {
		add(NeedsCommands, "", "checks")
	}
	if usesWorkspace(doc, node) {
		add(NeedsWorkspace, "", "role")
	}
	if watchesWorkspace(doc, node) {
		add(NeedsSnapshots, "", "role")
	}
}

func agentAbilities(doc *workflow.Document, node *workflow.Node, add addAbility) {
	checkAbilities(node, add)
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
			if !tools.Offline(tool) {
				add("network", "Lets %s use %s", role.Name, tool)
			}
		}
	}
}
