package service

import (
	"errors"
	"reflect"
)

// Undo takes back the revision of a workflow that a model saved, if nothing has changed it since.
// A workflow that the model added is deleted.
func (a *Assistant) Undo(workflowID string, revision int) error {
	stored, err := findWorkflow(a.db, workflowID)
	if err != nil {
		return err
	}
	if stored.Revision != revision {
		return refuse(Conflict, "%s has been changed since. Its earlier versions are in its history.", stored.Name)
	}
	if revision == 1 {
		schedules, schedulesErr := a.db.Schedules(stored.ID)
		state, stateErr := a.db.State(stored.Name)
		if len(schedules)+len(state) > 0 {
			return refuse(Conflict, "%s now has a schedule, or remembers something. To lose that too, delete it in Workflows.", stored.Name)
		} else if err := errors.Join(schedulesErr, stateErr); err != nil {
			return err
		}
		return a.services.Workflows.Delete(stored.ID)
	}
	before, err := a.db.WorkflowVersion(stored.ID, revision-1)
	if err != nil {
		return notFound(err, "The earlier version of %s was not kept.", stored.Name)
	}
	_, err = a.services.Workflows.Save(stored.ID, revision, before.Document)
	return err
}

// UndoRole takes back a model's change to a role, if nothing has changed it since.
func (a *Assistant) UndoRole(change RoleChange) error {
	now, _, err := roleShelf.Get(a.db, change.Now.Name)
	if err != nil {
		return err
	} else if !reflect.DeepEqual(now, change.Now) {
		return refuse(Conflict, "The role %s has been changed since.", change.Now.Name)
	}
	return a.services.Roles.Save(now.Name, change.Was)
}
