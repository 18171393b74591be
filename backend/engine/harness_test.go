package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// journal keeps every write, so that any prefix of them can stand for what a crash left.
type journal struct {
	mutex  sync.Mutex
	writes []engine.Changes
	// seen is told of each write, on the coordinator.
	seen func(engine.Changes)
}

func (j *journal) Write(changes engine.Changes) {
	j.mutex.Lock()
	j.writes = append(j.writes, changes)
	j.mutex.Unlock()
	if j.seen != nil {
		j.seen(changes)
	}
}

func (j *journal) Sync() error { return nil }

func (j *journal) history() engine.History {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	history := engine.History{Steps: map[string]engine.Record{}, Children: map[string][]engine.ChildRecord{}}
	for _, changes := range j.writes {
		for _, record := range changes.Steps {
			history.Steps[record.Path] = record
		}
		for _, child := range changes.Added {
			history.Children[child.Parent] = append(history.Children[child.Parent], child)
		}
		for _, child := range changes.Children {
			history.Children[child.Parent][child.Index].Status = child.Status
		}
	}
	for path, record := range history.Steps {
		var stored engine.Record
		_ = json.Unmarshal(workflow.ValueOf(record), &stored)
		stored.Output = record.Output
		history.Steps[path] = stored
	}
	return history
}

// withoutPast holds back the steps of the rounds that are past until they are asked for, as the store does.
func (j *journal) withoutPast() engine.History {
	history := j.history()
	for _, children := range history.Children {
		for _, child := range children {
			if child.Past() {
				maps.DeleteFunc(history.Steps, func(path string, _ engine.Record) bool { return strings.HasPrefix(path, child.Parent+child.Suffix+"/") })
			}
		}
	}
	history.Under = func(path string) (map[string]engine.Record, error) {
		steps := j.history().Steps
		maps.DeleteFunc(steps, func(within string, _ engine.Record) bool { return !strings.HasPrefix(within, path+"[") })
		return steps, nil
	}
	return history
}

// inbox lists the open questions by path.
func (j *journal) inbox() (open []engine.Asked) {
	for _, changes := range j.writes {
		open = append(open, changes.Asked...)
		open = slices.DeleteFunc(open, func(asked engine.Asked) bool { return slices.Contains(changes.Closed, asked.ID) })
	}
	slices.SortFunc(open, func(a, b engine.Asked) int { return slices.Compare([]byte(a.Path), []byte(b.Path)) })
	return open
}

type behaviour func(context.Context, *engine.Step) engine.Outcome

// rig is one run, with kinds of its own. A code node passes its input on, unless acts has its id.
type rig struct {
	engine.Job
	journal
	acts map[string]behaviour
	// otherwise stands in for the code, if and switch nodes that acts lacks.
	otherwise behaviour

	counting sync.Mutex
	worked   map[string]int
}

func newRig(nodes ...workflow.Node) *rig {
	r := &rig{acts: map[string]behaviour{}, worked: map[string]int{}}
	r.Job = engine.Job{Snapshot: &workflow.Snapshot{Document: &workflow.Document{Nodes: nodes}}, Inputs: value(`"in"`), Kinds: r, Journal: &r.journal}
	r.otherwise = func(_ context.Context, step *engine.Step) engine.Outcome { return engine.Outcome{Output: step.Input} }
	return r
}

// run starts the run, or carries it on from its journal.
func (r *rig) run(ctx context.Context, replies ...engine.Reply) engine.Result {
	job := r.Job
	job.History, job.Answered = r.withoutPast(), replies
	result := engine.Run(ctx, job)
	r.Worked = result.Worked
	return result
}

func (r *rig) reply(path string, action workflow.Action) engine.Reply {
	open := r.inbox()
	asked := open[slices.IndexFunc(open, func(asked engine.Asked) bool { return asked.Path == path })]
	return engine.Reply{ID: asked.ID, Answer: workflow.Answer{Action: action}}
}

// resume makes the run that continues this one, with other nodes if some are given.
func (r *rig) resume(nodes ...workflow.Node) *rig {
	if nodes == nil {
		nodes = r.Snapshot.Document.Nodes
	}
	next := newRig(nodes...)
	next.Snapshot.Called, next.Limits, next.otherwise = r.Snapshot.Called, r.Limits, r.otherwise
	next.Earlier = map[string][]*engine.Earlier{}
	maps.Copy(next.Earlier, r.Earlier)
	for path, record := range r.history().Steps {
		next.Earlier[path] = append([]*engine.Earlier{{Record: record}}, r.Earlier[path]...)
	}
	return next
}

func (r *rig) statuses() map[string]workflow.Status {
	statuses := map[string]workflow.Status{}
	for path, record := range r.history().Steps {
		statuses[path] = record.Status
	}
	return statuses
}

func (r *rig) step(path string) engine.Record { return r.history().Steps[path] }

// ran lists the steps that were worked on, loops and calls aside.
func (r *rig) ran() []string { return slices.Sorted(maps.Keys(r.worked)) }

// Traits takes a node's role as its identity, and network as the right to write.
func (r *rig) Traits(doc *workflow.Document, node *workflow.Node) engine.Traits {
	traits := engine.Traits{Writes: keysOf(node).Writes}
	for _, role := range doc.Roles {
		if role.Name == keysOf(node).Role {
			traits.Identity, traits.Timeout = role.Persona, role.Timeout.Span()
		}
	}
	return traits
}

func (r *rig) Run(ctx context.Context, step *engine.Step) engine.Outcome {
	act, kind := r.acts[step.Node.ID], step.Node.Kind
	if nested := map[string]behaviour{"loop": loopKind, "while": whileKind, "workflow": callKind}[kind]; nested != nil {
		if act != nil {
			return act(ctx, step)
		}
		return nested(ctx, step)
	}
	if earlier := step.Earlier; earlier != nil && earlier.Status == workflow.Succeeded {
		return engine.Outcome{Output: earlier.Output, Port: earlier.Port, Reused: true}
	}
	r.counting.Lock()
	r.worked[step.Path]++
	r.counting.Unlock()
	switch {
	case act != nil:
		return act(ctx, step)
	case kind != "approval":
		return r.otherwise(ctx, step)
	case step.Answer == nil:
		return engine.Outcome{Err: &workflow.Question{Message: "May I?"}}
	case step.Answer.Action == workflow.Approve:
		return engine.Outcome{Output: step.Input, Port: workflow.Approved}
	}
	return engine.Outcome{Output: step.Input, Port: workflow.Rejected}
}

func round(index int, item workflow.Value) engine.Child {
	return engine.Child{Suffix: fmt.Sprintf("[%d]", index), Item: item}
}

func loopKind(ctx context.Context, step *engine.Step) engine.Outcome {
	var rounds []engine.Child
	if step.Children == 0 {
		for i := range *keysOf(step.Node).Count {
			rounds = append(rounds, round(i, workflow.ValueOf(i)))
		}
	}
	return over(rounds...)(ctx, step)
}

// over is a loop with those rounds. A failed one halts it.
func over(rounds ...engine.Child) behaviour {
	return func(_ context.Context, step *engine.Step) engine.Outcome {
		switch {
		case step.Results != nil && step.State != nil:
			var failure workflow.Failure
			_ = json.Unmarshal(step.State, &failure)
			return engine.Outcome{Err: &failure}
		case step.Results != nil:
			return engine.Outcome{Output: workflow.ArrayOf(step.Results)}
		case step.Children == 0:
			return engine.Outcome{Children: rounds, Concurrency: keysOf(step.Node).Concurrency}
		}
		for _, ended := range step.Settled {
			if ended.Failure != nil {
				step.State = workflow.ValueOf(ended.Failure)
			}
		}
		return engine.Outcome{Halt: step.State != nil}
	}
}

// whileKind feeds each round's result to the next, MaxRounds times.
func whileKind(_ context.Context, step *engine.Step) engine.Outcome {
	current := step.Input
	for _, ended := range step.Settled {
		if current = ended.Result; ended.Failure != nil {
			return engine.Outcome{Err: ended.Failure}
		}
	}
	if step.Children == keysOf(step.Node).MaxRounds {
		return engine.Outcome{Output: current}
	}
	return engine.Outcome{Children: []engine.Child{round(step.Children, current)}}
}

func callKind(_ context.Context, step *engine.Step) engine.Outcome {
	switch {
	case step.Children == 0:
		return engine.Outcome{Children: []engine.Child{{Workflow: keysOf(step.Node).Workflow, Item: step.Input}}}
	case step.Settled[0].Failure != nil:
		return engine.Outcome{Err: step.Settled[0].Failure}
	}
	return engine.Outcome{Output: step.Settled[0].Result}
}

type value = workflow.Value

type statuses = map[string]workflow.Status

func node(id, kind string, dependsOn ...string) workflow.Node {
	return workflow.Node{ID: id, Kind: kind, Keys: &keys{}, DependsOn: dependsOn}
}

func code(id string, dependsOn ...string) workflow.Node { return node(id, "code", dependsOn...) }

func loop(id string, count, concurrency int, body ...workflow.Node) workflow.Node {
	return workflow.Node{ID: id, Kind: "loop", Keys: &keys{Count: &count, Concurrency: concurrency}, Body: body}
}

func with(n workflow.Node, change func(*workflow.Node)) workflow.Node {
	change(&n)
	return n
}

func gives(output string) behaviour {
	return func(context.Context, *engine.Step) engine.Outcome { return engine.Outcome{Output: value(output)} }
}

func fails(context.Context, *engine.Step) engine.Outcome {
	return engine.Outcome{Err: workflow.Fail(workflow.WorkFailure, "boom")}
}

func hangs(ctx context.Context, _ *engine.Step) engine.Outcome {
	<-ctx.Done()
	return engine.Outcome{Err: ctx.Err()}
}
