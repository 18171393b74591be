package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"troupe/backend/workflow"
)

const mostModelsListed = 20

func (c *caller) listAgents(struct{}) (string, error) {
	roles, rolesErr := roleShelf.List(c.db)
	providers, providersErr := providerShelf.List(c.db)
	preferences, err := c.preferences()
	var text strings.Builder
	for _, role := range roles {
		fmt.Fprintf(&text, "%s (tools: %s; model: %s): %.160s\n", role.Name, strings.Join(append([]string{string(cmp.Or(role.Tools, workflow.ReadOnly))}, role.ExtraTools...), ", "),
			cmp.Or(role.Model, "default"), cmp.Or(role.Description, strings.Join(strings.Fields(role.Persona), " ")))
	}
	fmt.Fprintf(&text, "\nDefault model: %s", cmp.Or(preferences.DefaultModel, "none"))
	for _, provider := range providers {
		fmt.Fprintf(&text, "\nProvider %s:", provider.Name)
		for _, model := range provider.Models[:min(len(provider.Models), mostModelsListed)] {
			text.WriteString(" " + model.ID)
		}
	}
	return text.String(), errors.Join(rolesErr, providersErr, err)
}

// modelRoute is a choice of model. What it leaves empty stays as it was.
type modelRoute struct {
	Provider        string `json:"provider,omitempty"`
	Model           string `json:"model,omitempty"`
	ReasoningEffort string `json:"reasoningEffort,omitempty"`
	MaxTokens       int    `json:"maxTokens,omitempty"`
}

// complete takes a missing provider, or a missing model, from the default model.
func (c *caller) complete(r *modelRoute) error {
	preferences, err := c.preferences()
	usualProvider, usualModel, _ := strings.Cut(preferences.DefaultModel, "/")
	switch provider, model, whole := strings.Cut(r.Model, "/"); {
	case err != nil:
		return err
	case r.Provider == "" && whole:
		r.Provider, r.Model = provider, model
	case r.Provider == "" && r.Model != "":
		r.Provider = usualProvider
	case r.Model == "" && r.Provider == usualProvider:
		r.Model = usualModel
	}
	if (r.Provider == "") != (r.Model == "") {
		return refuse(Invalid, "Name both a provider and a model, not %.80q alone. team_list_agents lists them.", r.Provider+r.Model)
	}
	if r.ReasoningEffort = strings.ToLower(r.ReasoningEffort); r.ReasoningEffort == "off" {
		r.ReasoningEffort = "none"
	}
	if r.ReasoningEffort != "" && !slices.Contains(workflow.Efforts(), r.ReasoningEffort) {
		return refuse(Invalid, "reasoningEffort is one of %s, not %.80q.", strings.Join(workflow.Efforts(), ", "), r.ReasoningEffort)
	}
	return nil
}

// apply takes a route that is complete.
func (r modelRoute) apply(model, effort *string, maxTokens *int) {
	if r.Model != "" {
		*model = r.Provider + "/" + r.Model
	}
	*effort, *maxTokens = cmp.Or(r.ReasoningEffort, *effort), cmp.Or(r.MaxTokens, *maxTokens)
}

// RoleChange is a role before and after a model changed it.
type RoleChange struct {
	Was workflow.Role `json:"was"`
	Now workflow.Role `json:"now"`
}

type agentArguments struct {
	modelRoute
	ID, Name, Role, SystemPrompt string
	TimeoutMs                    int
	ToolsPreset                  workflow.Preset
}

func (c *caller) createAgent(given agentArguments) (string, error) {
	given.Name = strings.TrimSpace(given.Name)
	users, usersErr := usersOf(c.db, libraryRoles)
	was, role, err := c.roleToChange(given, users)
	if err := cmp.Or(usersErr, err, c.complete(&given.modelRoute)); err != nil {
		return "", err
	}
	role.Name, role.Description = cmp.Or(given.Name, role.Name), cmp.Or(given.Role, role.Description)
	role.Persona, role.Tools = cmp.Or(given.SystemPrompt, role.Persona), cmp.Or(given.ToolsPreset, role.Tools)
	if given.TimeoutMs != 0 {
		role.Timeout = workflow.Duration((time.Duration(given.TimeoutMs) * time.Millisecond).String())
	}
	given.apply(&role.Model, &role.Effort, &role.MaxOutputTokens)
	if problems := workflow.ValidateRole(role); len(problems) > 0 {
		return "", refuseProblems("The role was not saved.", problems)
	}
	// A person goes on trusting a role that they know by its name.
	if gains := gainsOf(was.Tools, role.Tools, len(users[was.Name]) > 0); was.Name != "" && len(gains) > 0 {
		if err := c.ask(&Approval{Title: "Give the role " + was.Name + " more tools", Abilities: gains}, role); err != nil {
			return "", err
		}
	}
	if err := c.db.MarkByModel(append(users[was.Name], users[role.Name]...)...); err != nil {
		return "", err
	}
	if err := c.Roles.Save(was.Name, role); err != nil {
		return "", err
	}
	if c.link.Role = role.Name; was.Name != "" {
		c.link.RoleChange = &RoleChange{was, role}
	}
	said := fmt.Sprintf("Saved the role %s, with the tools %s. Its id is its name.", role.Name, cmp.Or(role.Tools, workflow.ReadOnly))
	if have, err := c.supplies(""); err == nil && role.Model != "" && have.model(role.Model) != nil {
		said += " It cannot run yet: " + have.model(role.Model).Error() + "."
	}
	return said, nil
}

// roleToChange gives the role that a call replaces, if any, and the one that its arguments are written over.
// A new role may take the name of a built-in one that nobody has changed or used.
func (c *caller) roleToChange(given agentArguments, users map[string][]string) (was, base workflow.Role, err error) {
	was, found, err := roleShelf.Get(c.db, given.ID)
	if found || err != nil {
		return was, was, err
	} else if given.ID != "" && given.Name == "" {
		return was, base, refuse(NotFound, "There is no role named %s. Give a name to add one.", given.ID)
	}
	was, found, err = roleShelf.Get(c.db, given.Name)
	if found && (len(users[was.Name]) > 0 || !isBuiltIn(was)) {
		return was, base, refuse(Conflict, "There is already a role named %s. Choose another name, or give this one as id to change it.", was.Name)
	}
	return was, workflow.Role{Color: was.Color}, err
}

// gainsOf counts reading only for a role in use: any other is given a folder only by a person, or with their yes.
func gainsOf(was, now workflow.Preset, inUse bool) (gains []Ability) {
	if inUse && was == workflow.NoTools && now != workflow.NoTools {
		gains = append(gains, Ability{Kind: "files", Text: "Lets it read the workspace's files"})
	}
	if now.Writes() && !was.Writes() {
		gains = append(gains, Ability{Kind: "files", Text: "Lets it change the workspace's files"})
	}
	if now.RunsCommands() && !was.RunsCommands() {
		gains = append(gains, Ability{Kind: "commands", Text: "Lets it run commands in the workspace"})
	}
	return gains
}
