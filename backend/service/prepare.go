package service

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// prepared is a workflow with all that it takes from the library, and all that keeps it from running.
type prepared struct {
	snapshot *workflow.Snapshot
	problems []workflow.Problem
	// needs are those of the workflow and of those that it calls, and called is the latter as stored.
	needs  []nodes.Need
	called []*store.Workflow
	budget workflow.Limits
}

func has(needs []nodes.Need, kind nodes.NeedKind) bool {
	return slices.ContainsFunc(needs, func(need nodes.Need) bool { return need.Kind == kind })
}

// preparation gathers a prepared workflow.
type preparation struct {
	prepared
	*supplies
	db    *store.Store
	roles []workflow.Role
	// calling is the chain of calls under way. depths holds how deep each finished one goes, and faults its first problem.
	calling []string
	depths  map[string]int
	faults  map[string]workflow.Problem
}

func (c *core) prepare(doc *workflow.Document) (*prepared, error) {
	preferences, preferencesErr := c.preferences()
	roles, rolesErr := roleShelf.List(c.db)
	have, suppliesErr := c.supplies(preferences.DefaultModel)
	if err := errors.Join(preferencesErr, rolesErr, suppliesErr); err != nil {
		return nil, err
	}
	p := &preparation{supplies: have, db: c.db, roles: roles, depths: map[string]int{}, faults: map[string]workflow.Problem{}}
	p.snapshot, p.budget = &workflow.Snapshot{Called: []*workflow.Document{}, DefaultModel: preferences.DefaultModel}, preferences.Budget
	var err error
	p.snapshot.Document, p.problems, err = p.take(doc)
	return &p.prepared, err
}

func (p *preparation) take(draft *workflow.Document) (*workflow.Document, []workflow.Problem, error) {
	doc := edit.WithRoles(draft, p.roles)
	for node := range workflow.Walk(doc.Nodes) {
		// A captain may make members from any role of the library.
		for i := 0; node.Kind == "team" && i < len(p.roles); i++ {
			if _, held := doc.Role(p.roles[i].Name); !held {
				doc.Roles = append(doc.Roles, p.roles[i])
			}
		}
	}
	problems := workflow.Validate(doc)
	// A document past the limits is not worth reading further.
	if slices.ContainsFunc(problems, func(problem workflow.Problem) bool {
		return problem.Node == "" && (problem.Field == "nodes" || problem.Field == "")
	}) {
		return doc, problems, nil
	}
	problems = append(problems, nodes.Check(doc)...)
	p.calling = append(p.calling, doc.Name)
	defer func() { p.calling = p.calling[:len(p.calling)-1] }()
	needs := nodes.Needs(doc)
	p.needs = append(p.needs, needs...)
	for _, need := range needs {
		var problem workflow.Problem
		var err error
		switch need.Kind {
		case nodes.NeedsRole:
			problem = p.role(doc, need.Name)
		case nodes.NeedsWorkflow:
			if problem, err = p.call(doc.Name, need.Name); err != nil {
				return nil, nil, err
			}
		default:
			problem = p.lack(need)
		}
		problem.Node, problem.Field = need.Node, need.Field
		if problem.Message != "" && (len(problems) == 0 || !sameFault(problems[len(problems)-1], problem)) {
			problems = append(problems, problem)
		}
	}
	return doc, problems, nil
}

func sameFault(a, b workflow.Problem) bool { return a.Node == b.Node && a.Message == b.Message }

func (p *preparation) role(doc *workflow.Document, name string) workflow.Problem {
	if _, held := doc.Role(name); held {
		return workflow.Problem{}
	}
	known := listOf(slices.Concat(doc.Roles, p.roles), func(role workflow.Role) string { return role.Name })
	return workflow.Problem{Message: fmt.Sprintf("there is no role %q in the workflow or the library%s", name, workflow.DidYouMean(name, known)), Fix: "roles"}
}

// call adds a called workflow to the snapshot, and gives the first thing that is wrong with the call.
func (p *preparation) call(caller, name string) (workflow.Problem, error) {
	tooDeep := workflow.Problem{Message: fmt.Sprintf("workflows call each other more than the limit of %d deep", workflow.MaxDepth)}
	if i := slices.Index(p.calling, name); i >= 0 {
		return workflow.Problem{Message: "workflows may not call themselves, and this is a cycle: " + strings.Join(append(slices.Clone(p.calling[i:]), name), " → ")}, nil
	}
	if len(p.calling) > workflow.MaxDepth {
		return tooDeep, nil
	}
	if p.snapshot.Callee(name) == nil {
		stored, err := p.db.Workflow(name)
		if errors.Is(err, store.ErrNotFound) || err == nil && stored.Name != name {
			names, err := workflowNames(p.db)
			return workflow.Problem{Message: fmt.Sprintf("there is no workflow %q in the library%s", name, workflow.DidYouMean(name, names))}, err
		} else if err != nil {
			return workflow.Problem{}, err
		}
		doc, problems, err := p.take(stored.Document)
		if err != nil {
			return workflow.Problem{}, err
		}
		p.snapshot.Called, p.called = append(p.snapshot.Called, doc), append(p.called, stored)
		if len(problems) > 0 {
			p.faults[name] = workflow.Problem{Message: fmt.Sprintf("in %s, %s", name, problems[0]), Fix: problems[0].Fix}
		}
	}
	if p.depths[caller] = max(p.depths[caller], p.depths[name]+1); p.depths[caller] > workflow.MaxDepth {
		return tooDeep, nil
	}
	return p.faults[name], nil
}
