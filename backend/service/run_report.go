package service

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"sync"

	"troupe/backend/engine"
	"troupe/backend/gate"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Report gives a run's whole record, with its steps in the order of the document.
func (r *Runs) Report(id string) (Report, error) {
	run, err := r.findRun(id)
	if err != nil {
		return Report{}, err
	}
	detail, detailErr := r.detail(run)
	own, called, skeletonsErr := r.db.Skeletons(run)
	stored, stepsErr := r.db.StepsByPath(run)
	if err := errors.Join(detailErr, skeletonsErr, stepsErr); err != nil {
		return Report{}, err
	}
	begun := map[string]bool{"": true}
	for path := range stored {
		graph, _ := workflow.SplitPath(path)
		begun[graph] = true
	}
	report, now := Report{detail, make([]workflow.Step, 0, len(stored))}, r.presentOf(run)
	var list func(graphPath string, graph []store.Skeleton)
	list = func(graphPath string, graph []store.Skeleton) {
		for i := 0; i < len(graph) && begun[graphPath]; i++ {
			node := &graph[i]
			path := engine.PathOf(graphPath, node.ID)
			switch step := stored[path]; {
			case node.Kind == "note":
			case step == nil:
				report.Steps = append(report.Steps, pending(path, node.Kind))
			default:
				report.Steps = append(report.Steps, r.entryOf(run, step, now))
				if node.Kind == "team" {
					for _, attempt := range nodes.BoardOf(step.State).Attempts {
						if task := stored[attempt.Path(path)]; task != nil {
							list(path+attempt.Suffix(), []store.Skeleton{{ID: task.Node, Kind: task.Kind}})
						}
					}
					continue
				}
				list(path, called[node.Workflow])
				for round := range step.Children {
					list(path+"["+strconv.Itoa(round)+"]", node.Body)
				}
			}
		}
	}
	list("", own)
	return report, nil
}

func pending(path, kind string) workflow.Step {
	return workflow.Step{Path: path, Kind: kind, Status: workflow.Pending, CostUSD: new(0.0), Detail: workflow.Detail{Rounds: []workflow.Round{}}}
}

// entryOf is a stored step as a report has it.
func (c *core) entryOf(run *store.Run, stored *store.Step, now present) workflow.Step {
	step := stored.Step
	step.Rounds = orEmpty(step.Rounds)
	if step.Status != workflow.Running {
		step.Phase = ""
	}
	if step.File != "" {
		step.File = c.db.SavedFile(run, step.File)
	}
	if step.RanWith != nil && step.Status == workflow.Succeeded {
		step.Assurance, step.CheckedBy = now.assure(step)
	}
	return step
}

// present is a run's workspace as it is now. It is looked at only if asked.
type present struct {
	content func() string
	// proved lists the steps whose checks have passed on that content.
	proved func() []store.Step
}

func (c *core) presentOf(run *store.Run) present {
	content := sync.OnceValue(func() string {
		hash, err := c.contentNow(run)
		if err != nil {
			return "unreadable" // So all evidence is stale.
		}
		return hash
	})
	return present{content, sync.OnceValue(func() []store.Step {
		steps, _ := c.db.StepsOf(run, workflow.Succeeded, "agent", "team") // Without them, what is stale stays so.
		return slices.DeleteFunc(steps, func(step store.Step) bool {
			return gate.AssuranceOf(step.Rounds, step.Overridden, content()) != gate.ChecksPassed
		})
	})}
}

// assure does not call checks stale that another step has passed again on the present content, and names that step.
func (p present) assure(step workflow.Step) (assurance, checkedBy string) {
	found := gate.AssuranceOf(step.Rounds, step.Overridden, "")
	if found != gate.ChecksPassed || gate.AssuranceOf(step.Rounds, step.Overridden, p.content()) == found {
		return string(found), ""
	}
	for _, other := range p.proved() {
		if gate.Repeats(other.Rounds, step.Rounds) {
			return string(found), cmp.Or(other.Title, other.Path)
		}
	}
	return string(gate.Stale), ""
}

// Assurances says what stands behind each agent step that has succeeded.
func (r *Runs) Assurances(id string) ([]StepAssurance, error) {
	run, err := r.findRun(id)
	if err != nil {
		return nil, err
	}
	steps, err := r.db.StepsOf(run, workflow.Succeeded, "agent", "team")
	now := r.presentOf(run)
	return listOf(steps, func(step store.Step) StepAssurance {
		entry := r.entryOf(run, &step, now)
		return StepAssurance{step.Path, entry.Assurance, entry.CheckedBy}
	}), err
}
