package service

import (
	"fmt"
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/store"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

const roleShelf store.Shelf[workflow.Role] = "roles"

// Roles is the library of roles.
type Roles struct{ *core }

// List gives the roles by name.
func (r *Roles) List() ([]Role, error) {
	roles, err := roleShelf.List(r.db)
	if err != nil {
		return nil, err
	}
	users, err := usersOf(r.db, libraryRoles)
	return listOf(roles, func(role workflow.Role) Role { return Role{role, orEmpty(users[role.Name])} }), err
}

func libraryRoles(outline store.Outline) []string { return outline.LibraryRoles }

// Save stores a new role, or the one that was named was. The workflows that use it follow a change of name.
func (r *Roles) Save(was string, role workflow.Role) error {
	role.Name = strings.TrimSpace(role.Name)
	if problems := workflow.ValidateRole(role); len(problems) > 0 {
		return badField(problems[0].Field, "%s", sentence(problems[0].Message))
	}
	return r.db.Atomically(func(db *store.Store) error {
		if role.Name == was {
			return roleShelf.Put(db, role.Name, role)
		}
		if _, taken, err := roleShelf.Get(db, role.Name); err != nil {
			return err
		} else if taken {
			return &Error{Code: Conflict, Field: "name", Message: fmt.Sprintf("There is already a role named %s.", role.Name)}
		}
		if err := roleShelf.Put(db, role.Name, role); err != nil || was == "" {
			return err
		}
		if err := roleShelf.Delete(db, was); err != nil {
			return err
		}
		return editUsers(db, libraryRoles, was, func(doc *workflow.Document) error {
			if _, own := doc.Role(role.Name); own {
				return badField("name", "The workflow %s uses this role, and has one of its own named %s.", doc.Name, role.Name)
			}
			edit.Recast(doc, map[string]string{was: role.Name})
			return nil
		})
	})
}

// Duplicate copies a role, and gives the copy's name.
func (r *Roles) Duplicate(name string) (copied string, err error) {
	err = r.db.Atomically(func(db *store.Store) error {
		role, found, err := roleShelf.Get(db, name)
		if !found {
			return notFound(err, "There is no role named %s.", name)
		}
		if role.Name, err = freeRoleName(db, name+" copy"); err != nil {
			return err
		}
		copied = role.Name
		return roleShelf.Put(db, role.Name, role)
	})
	return copied, err
}

func freeRoleName(db *store.Store, wanted string) (string, error) {
	roles, err := roleShelf.List(db)
	return freeName(wanted, listOf(roles, func(role workflow.Role) string { return role.Name })), err
}

func freeName(wanted string, taken []string) string {
	name := wanted
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s %d", wanted, n)
	}
	return name
}

// Delete removes a role. One that workflows use takes evenIfUsed, and leaves them with a problem to mend.
func (r *Roles) Delete(name string, evenIfUsed bool) error {
	users, err := usersOf(r.db, libraryRoles)
	if err != nil {
		return err
	}
	if len(users[name]) > 0 && !evenIfUsed {
		return refuse(Conflict, "The role %s is used by %s.", name, strings.Join(users[name], ", "))
	}
	return roleShelf.Delete(r.db, name)
}

// Efforts lists the reasoning efforts, least first.
func (r *Roles) Efforts() []string { return workflow.Efforts() }

// ExtraTools lists all that a role's extraTools may name.
func (r *Roles) ExtraTools() ([]ExtraTool, error) {
	kit, err := r.toolkit()
	if err != nil {
		return nil, err
	}
	extras := listOf(tools.Extras(), func(name string) ExtraTool { return ExtraTool{name, tools.Summary(name), sentence(kit.lacks(name))} })
	for _, server := range kit.servers {
		for _, tool := range server.Tools {
			extras = append(extras, ExtraTool{Name: server.Name + "/" + tool.Name, Description: tool.Description})
		}
	}
	return extras, nil
}
