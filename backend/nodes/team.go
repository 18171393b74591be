package nodes

import (
	"cmp"
	"fmt"
	"strings"

	"troupe/backend/team"
	"troupe/backend/workflow"
)

// Team is the keys of a team node.
type Team struct {
	Job
	MaxMembers    int             `json:"maxMembers,omitempty" doc:"Default: 8."`
	MemberModel   string          `json:"memberModel,omitempty" doc:"provider/model for the members. Absent: their role's, or the captain's."`
	MemberTools   workflow.Preset `json:"memberTools,omitempty" enum:"none read-only no-shell no-write full" doc:"The most that a member may do. Default: read-only."`
	MemberContext string          `json:"memberContext,omitempty" enum:"fresh fork" doc:"With fork, members start from the captain's conversation. Default: fresh."`
	MaxDepth      int             `json:"maxDepth,omitempty" doc:"Above 1, members may lead teams of their own. Default: 1."`
	ApprovePlan   bool            `json:"approvePlan,omitempty" doc:"Shows you new members and tasks before they start."`
}

var teamKind = kind{
	Kind: workflow.Kind{
		Name: "team", Keys: Team{}, Required: "prompt", CallsModels: true, StaysEnabled: jobStaysEnabled, Validate: validateTeam,
		Guide: "a captain (role) that splits a prompt among members, for work whose parts are not known beforehand; maxMembers, memberModel, memberTools (default read-only), approvePlan, and checks and review as above.",
	},
	run:          runTeam,
	traits:       agentTraits,
	sources:      sourcesIn((*Team).sources),
	needs:        agentNeeds,
	abilities:    agentAbilities,
	effects:      agentEffects,
	reusesItself: true,
}

func teamOf(node *workflow.Node) Team { return workflow.KeysOf[Team](node) }

func validateTeam(node *workflow.Node, faults workflow.Faults) {
	validateJob(node, faults)
	faults.Model("memberModel", teamOf(node).MemberModel)
	if teamOf(node).MaxDepth > workflow.MaxDepth {
		faults.Report("maxDepth", "maxDepth is past the limit of %d", workflow.MaxDepth)
	}
}

// Rules are what these keys allow. They leave the captain, and which models are usable, to the caller.
func (keys Team) Rules(roles []workflow.Role) team.Rules {
	const defaultMembers = 8
	return team.Rules{
		Roles: roles, MaxMembers: cmp.Or(keys.MaxMembers, defaultMembers), MemberModel: keys.MemberModel,
		MemberTools: cmp.Or(keys.MemberTools, workflow.ReadOnly), Fork: keys.MemberContext == "fork", ApprovePlan: keys.ApprovePlan,
	}
}

// membersOf stands for all of a team's members: the most that any of them may do.
func membersOf(captain workflow.Role, node *workflow.Node) workflow.Role {
	captain.Name, captain.Tools = "the members of "+node.ID, cmp.Or(teamOf(node).MemberTools, workflow.ReadOnly)
	return captain
}

// BoardOf reads a team step's State.
func BoardOf(state workflow.Value) *team.Board {
	return cmp.Or(decoded[agentState](state).Team, &team.Board{})
}

// ProofOf gives the files that a team's step protected and the checks that it ran, with placeholders filled in.
func ProofOf(node *workflow.Node, state workflow.Value) (protect []string, checks []workflow.Check) {
	if held := decoded[agentState](state).Terms; held != nil {
		return held.Protect, held.Checks
	}
	return JobOf(node).Protect, JobOf(node).Checks
}

// RulesOf gives the rules of a team's node, for a captain that runs on that model.
func RulesOf(doc *workflow.Document, node *workflow.Node, model string, connected func(provider string) bool) team.Rules {
	rules := teamOf(node).Rules(doc.Roles)
	rules.Captain, _ = workerOf(doc, node)
	rules.Captain.Model = model
	rules.Usable = func(name string) error {
		if provider, id, _ := strings.Cut(name, "/"); id == "" || !connected(provider) {
			return fmt.Errorf("the model %.80q is not of a connected provider; %s is", name, model)
		}
		return nil
	}
	return rules
}
