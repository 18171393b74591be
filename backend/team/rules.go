package team

import (
	"cmp"
	"slices"

	"troupe/backend/workflow"
)

// Rules are what a team's node allows.
type Rules struct {
	// Captain has the model and the effort that it is running with.
	Captain     workflow.Role
	Roles       []workflow.Role
	MaxMembers  int
	MemberModel string
	MemberTools workflow.Preset
	Fork        bool
	ApprovePlan bool
	// Usable says why a model cannot be called, if it cannot.
	Usable  func(model string) error
	outside bool
}

// Role finds one of the roles on offer.
func (r Rules) Role(name string) (workflow.Role, bool) {
	return (&workflow.Document{Roles: r.Roles}).Role(name)
}

// RoleOf is what a member runs with.
func (r Rules) RoleOf(member Member) workflow.Role {
	role, known := r.Role(member.Role)
	if !known {
		role = r.Captain
		role.Name, role.Description, role.Color, role.Persona, role.Tools = member.Name, "", "", member.Persona, r.MemberTools
		if _, taken := r.Role(role.Name); taken {
			role.Name += " (member)"
		}
	}
	role.Model, role.Effort = member.Model, member.Effort
	return r.Capped(role)
}

// Capped leaves a role only the tools that the node allows members, and no reach that the captain lacks.
func (r Rules) Capped(role workflow.Role) workflow.Role {
	own, most := cmp.Or(role.Tools, workflow.ReadOnly), r.MemberTools
	switch {
	case r.outside:
		return role
	case own == workflow.NoTools || most == workflow.Full:
		role.Tools = own
	case most == workflow.NoTools || own == workflow.Full || own == most:
		role.Tools = most
	default:
		role.Tools = workflow.ReadOnly
	}
	role.ExtraTools = slices.DeleteFunc(slices.Clone(role.ExtraTools), func(tool string) bool { return !slices.Contains(r.Captain.ExtraTools, tool) })
	role.Network, role.LocalAddresses = role.Network && r.Captain.Network, role.LocalAddresses && r.Captain.LocalAddresses
	role.SecretFiles = role.SecretFiles && r.Captain.SecretFiles
	if role.Fallback != "" && r.Usable(role.Fallback) != nil {
		role.Fallback = ""
	}
	return role
}
