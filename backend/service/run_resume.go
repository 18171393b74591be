package service

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// resumption is a run that continues another, before it is stored.
type resumption struct {
	run    *store.Run
	order  *store.Order
	ready  *prepared
	stored *store.Workflow
}

// Resume continues a run as a new one, and gives its id.
func (r *Runs) Resume(request ResumeRequest) (string, error) {
	earlier, owned, err := r.ownIdle(request.Run)
	if err != nil {
		return "", err
	}
	defer owned.Release(false)
	next, err := r.resumption(earlier, request)
	if err != nil {
		return "", err
	}
	if len(next.ready.problems) > 0 {
		return "", refuseProblems("The run cannot be continued.", next.ready.problems)
	}
	if !next.order.Consented {
		if next.order.Consented, err = r.consent(next.ready, next.stored, request.Accept); err != nil {
			return "", err
		}
	}
	var claim func(*store.Store) error
	if request.followUp != nil {
		claim = func(db *store.Store) error { return request.followUp(db, next.run) }
	}
	if err := r.create(next.run, next.order, claim); err != nil {
		return "", err
	}
	return next.run.ID, nil
}

func (c *core) resumption(earlier *store.Run, request ResumeRequest) (*resumption, error) {
	if err := c.checkResumable(earlier, request.From, request.followUp != nil); err != nil {
		return nil, err
	}
	order, err := c.db.Order(earlier)
	if err != nil {
		return nil, err
	}
	next := &resumption{order: order, stored: &store.Workflow{}, ready: &prepared{snapshot: order.Snapshot, needs: needsOf(order.Snapshot)}}
	next.run = &store.Run{
		Workflow: earlier.Workflow, WorkflowID: earlier.WorkflowID, Trigger: earlier.Trigger, Card: earlier.Card, Title: earlier.Title,
		ScheduleID: earlier.ScheduleID, ResumedFrom: earlier.ID, Workspace: earlier.Workspace, Worked: earlier.Worked,
	}
	if request.Latest || request.File != "" {
		if earlier.IsTrial() {
			return nil, refuse(Invalid, "A trial goes on only as it was. To try the workflow as it is now, start another in the editor.")
		}
		if next.ready, next.stored, err = c.load(earlier.WorkflowID, request.File); err != nil || len(next.ready.problems) > 0 {
			return next, err
		}
		doc := next.ready.snapshot.Document
		order.Consented = order.Consented && digestOf(order.Snapshot) == digestOf(next.ready.snapshot)
		// Limits that the edit left alone may have been raised since.
		if !reflect.DeepEqual(doc.Limits, order.Snapshot.Document.Limits) {
			order.Limits = doc.Limits.Over(order.Limits)
		}
		if !slices.ContainsFunc(doc.Nodes, func(node workflow.Node) bool { return node.ID == order.Trigger && node.IsTrigger() }) {
			order.Trigger = ""
		}
		order.Snapshot, next.run.Workflow = next.ready.snapshot, doc.Name
		order.Inputs, next.ready.problems = inputsFrom(doc, order.Inputs)
	}
	if request.From != "" {
		at, err := c.locate(earlier, order.Snapshot, request.From)
		if err != nil {
			return nil, badField("from", "The workflow has no step %s.", request.From)
		}
		if _, given := order.Snapshot.GivenTo(at.doc, at.node); given {
			return nil, badField("from", "This trial did not run %s. Try that node in the editor.", request.From)
		}
	}
	order.From = request.From
	raised, err := readLimits(request.Limits)
	if order.Limits = raised.Over(order.Limits); err == nil && !c.db.IsWorkFolder(earlier.Workspace) {
		_, err = c.checkWorkspace(earlier.Workspace)
	}
	return next, err
}

func (c *core) checkResumable(run *store.Run, from string, followsUp bool) error {
	switch {
	case run.Status == workflow.Running:
		return refuse(Conflict, "The run %s is still running.", run.ID)
	case from != "":
		if _, err := c.db.Step(run, from); err != nil {
			return notFound(err, "The run %s did not reach a step %s.", run.ID, from)
		}
	case run.ContinuedAs != "":
		return refuse(Conflict, "The run %s has been continued already, as %s.", run.ID, run.ContinuedAs)
	case run.Status == workflow.Succeeded && !followsUp:
		if failed, err := c.db.StepsOf(run, workflow.Failed); err != nil || len(failed) > 0 {
			return err
		}
		return refuse(Conflict, "Everything in the run %s succeeded. Name a step to run it again from.", run.ID)
	}
	return nil
}

// inputsFrom holds an object to the inputs that a workflow declares, and passes its other members along.
func inputsFrom(doc *workflow.Document, object workflow.Value) (workflow.Value, []workflow.Problem) {
	given := map[string]workflow.Value{}
	var others []workflow.Member
	for _, member := range workflow.MembersOf(object) {
		if edit.HasInput(doc, member.Key) {
			given[member.Key] = member.Value
		} else {
			others = append(others, member)
		}
	}
	declared, problems := doc.ResolveInputs(given)
	return workflow.ObjectOf(append(workflow.MembersOf(declared), others...)), problems
}

func readLimits(typed map[string]string) (*workflow.Limits, error) {
	var limits workflow.Limits
	fields := map[string]any{"tokens": &limits.Tokens, "costUsd": &limits.CostUSD, "calls": &limits.Calls, "time": &limits.Time, "rework": &limits.Rework}
	var failures []error
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		text := strings.TrimSpace(typed[name])
		switch field, known := fields[name]; {
		case !known:
			failures = append(failures, badField(name, "There is no limit %s; the limits are tokens, costUsd, calls, time and rework.", name))
		case name == "time":
			limits.Time = workflow.Duration(text)
		case text != "" && json.Unmarshal([]byte(text), field) != nil:
			failures = append(failures, badField(name, "The limit %s must be a plain number, not %s.", name, text))
		}
	}
	return &limits, errors.Join(append(failures, checkLimits(limits))...)
}
