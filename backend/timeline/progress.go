package timeline

import (
	"cmp"
	"errors"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/gate"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

const mostAtWork = 3

// RoleProgress is how far one role has got with its steps in a run. Skipped steps are not its work.
type RoleProgress struct {
	Role  string `json:"role"`
	Color string `json:"color,omitempty"`
	Done  int    `json:"done"`
	// Stopped counts those that failed, or were cut off.
	Stopped int `json:"stopped"`
	Running int `json:"running"`
	Waiting int `json:"waiting"`
	// Ahead counts the steps known to be still to come or, once the run has ended, never reached. A loop's later rounds are not known.
	Ahead int `json:"ahead"`
	// SentBack counts the times that its work was sent back, and Reviews the verdicts that it gave on others' work.
	SentBack int `json:"sentBack"`
	Reviews  int `json:"reviews"`
	// AtWork is the first few steps that it is working on or reviewing now.
	AtWork []StepAtWork `json:"atWork"`
}

// StepAtWork names a step, and what is being done at it: working, checking or reviewing.
type StepAtWork struct {
	Path  string `json:"path"`
	Title string `json:"title,omitempty"`
	Phase string `json:"phase"`
}

type cast struct {
	roles []*RoleProgress
}

func (c *cast) of(role string) *RoleProgress {
	i := slices.IndexFunc(c.roles, func(each *RoleProgress) bool { return each.Role == role })
	if i < 0 {
		i, c.roles = len(c.roles), append(c.roles, &RoleProgress{Role: role, AtWork: []StepAtWork{}})
	}
	return c.roles[i]
}

// Progress says how far each role has got, in the order that the workflow names them.
func Progress(db *store.Store, run *store.Run, snapshot *workflow.Snapshot) ([]RoleProgress, error) {
	var all cast
	colors := map[string]string{}
	for _, doc := range snapshot.Documents() {
		for node := range workflow.Walk(doc.Nodes) {
			if node.CallsModels() {
				all.of(nodes.JobOf(node).Role)
			}
		}
		for _, role := range doc.Roles {
			colors[role.Name] = cmp.Or(colors[role.Name], role.Color)
		}
	}
	if len(all.roles) == 0 {
		return []RoleProgress{}, nil
	}
	marks, err := db.Marks(run, slices.DeleteFunc(workflow.Kinds(), func(name string) bool {
		return !workflow.KindOf(name).CallsModels && !workflow.KindOf(name).HasBody && name != "workflow"
	})...)
	course := newCourse(run, snapshot, marks)
	var walk func(graph string, graphNodes []workflow.Node)
	walk = func(graph string, graphNodes []workflow.Node) {
		steps := make(map[string]*store.Mark, len(marks[graph]))
		for _, step := range marks[graph] {
			steps[step.Node] = step
		}
		for i := range graphNodes {
			node, path := &graphNodes[i], engine.PathOf(graph, graphNodes[i].ID)
			step, inner := steps[node.ID], course.graphIn(node)
			if node.CallsModels() && !node.Disabled && !nodes.LedFromOutside(node) {
				all.count(nodes.JobOf(node).Role, step)
			}
			switch {
			case node.Kind == "team" && step != nil:
				err = errors.Join(err, all.countTasks(db, run, course, path))
			case len(inner) == 0 || node.Disabled:
			case node.Kind == "workflow" && (step == nil || step.Children > 0 || step.Status == workflow.Blocked):
				walk(path, inner)
			case step == nil || step.Status == workflow.Blocked:
				walk(path+"[0]", inner)
			default:
				for round := range step.Children {
					walk(workflow.RoundPath(path, round), inner)
				}
			}
		}
	}
	walk("", snapshot.Document.Nodes)
	progress := []RoleProgress{}
	for _, role := range all.roles {
		if role.Color = colors[role.Role]; role.Done+role.Stopped+role.Running+role.Waiting+role.Ahead+role.Reviews+len(role.AtWork) > 0 {
			progress = append(progress, *role)
		}
	}
	return progress, err
}

// countTasks counts each of a team's tasks by its latest attempt.
func (c *cast) countTasks(db *store.Store, run *store.Run, course *course, path string) error {
	stored, err := db.Step(run, path)
	if err != nil {
		return err
	}
	steps := map[string]*store.Mark{}
	for _, graph := range course.inside[path] {
		for _, step := range course.marks[graph] {
			steps[step.Path()] = step
		}
	}
	board, latest := nodes.BoardOf(stored.State), map[string]*store.Mark{}
	for _, attempt := range board.Attempts {
		latest[attempt.Task] = steps[attempt.Path(path)]
	}
	for _, task := range board.Tasks {
		step, role := latest[task.ID], ""
		if member := board.Member(task.Assignee); member != nil {
			role = member.Role
		}
		if step != nil || role != "" && !stored.Status.Settled() && task.State != team.Cancelled {
			c.count(role, step)
		}
	}
	return nil
}

func (c *cast) count(role string, step *store.Mark) {
	if step == nil {
		c.of(role).Ahead++
		return
	}
	worker := c.of(cmp.Or(step.Role, role))
	switch step.Status {
	case workflow.Skipped:
	case workflow.Pending, workflow.Blocked:
		worker.Ahead++
	case workflow.Succeeded:
		worker.Done++
	case workflow.Waiting:
		worker.Waiting++
	case workflow.Running:
		worker.Running++
		busy := worker
		if step.Phase == gate.Reviewing && step.Task != nil {
			busy = c.of(step.Task.Reviewer)
		}
		if len(busy.AtWork) < mostAtWork {
			busy.AtWork = append(busy.AtWork, StepAtWork{step.Path(), step.Title, step.Phase})
		}
	default:
		worker.Stopped++
	}
	for i, round := range step.Rounds {
		// After the last round that is allowed, work goes to a person or fails, and not back.
		if round.Verdict == workflow.Rework && (i < len(step.Rounds)-1 || step.Status == workflow.Running) {
			worker.SentBack++
		}
		if round.Reviewer != nil && round.Verdict != workflow.VerdictError {
			c.of(round.Reviewer.Role).Reviews++
		}
	}
}
