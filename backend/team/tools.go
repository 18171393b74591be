package team

import (
	"context"
	"embed"
	"strings"

	"troupe/backend/tools"
)

//go:embed prompts/*.md
var prompts embed.FS

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".md")
	return strings.TrimSpace(string(text))
}

// define makes the tool that prompts/NAME.md describes.
func define[A any](name string, run func(ctx context.Context, key string, args A) (string, error), without ...string) tools.Tool {
	described := tools.Describe(name, prompt(name), without...)
	return tools.Tool{Tool: described.Tool, Keyed: true, Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
		var arguments A
		if err := described.Read(call.Arguments, &arguments); err != nil {
			return tools.Result{}, err
		}
		text, err := run(ctx, call.Key, arguments)
		if err != nil {
			return tools.Result{}, err
		}
		return tools.Result{Text: text}, nil
	}}
}

// Tools are those by which the captain runs the team.
func (t *Team) Tools() []tools.Tool {
	var barred []string
	if !t.Rules.mayCheck() {
		barred = []string{"checks"}
	}
	return []tools.Tool{
		define("add_member", edit(t, "Added.", t.addMember)),
		define("create_task", edit(t, "Created.", t.createTask), barred...),
		define("reassign_task", edit(t, "Reassigned.", t.reassignTask)),
		define("cancel_task", edit(t, "Cancelled.", t.cancelTask)),
		SendTool(t.Post, Captain, func() (*Board, error) { return t.Board, nil }),
	}
}

// edit makes a change to the Board once for each call, and stops the workers that it revokes without waiting for the captain's turn to end.
func edit[A any](t *Team, reply string, change func(A) error) func(context.Context, string, A) (string, error) {
	return func(_ context.Context, key string, args A) (string, error) {
		if key == t.LastCall {
			return reply, nil
		}
		if err := change(args); err != nil {
			return "", err
		}
		t.LastCall = key
		defer t.StopRevoked(t.Stop)
		return reply, t.Save()
	}
}

type memberArguments struct {
	Name, Role, Persona, Model, Effort string
	Fork                               *bool
}

func (t *Team) addMember(args memberArguments) error {
	member := Member{Name: args.Name, Role: args.Role, Persona: args.Persona, Model: args.Model, Effort: args.Effort, Proposed: t.Rules.ApprovePlan}
	if args.Fork != nil && *args.Fork || args.Fork == nil && t.Rules.Fork {
		rows, err := t.Captain.Journal.Entries()
		if member.Fork = len(rows); err != nil {
			return err
		}
	}
	return t.AddMember(t.Rules, member)
}

func (t *Team) createTask(task Task) error {
	task.Proposed, task.FollowUp = t.Rules.ApprovePlan, false
	return t.AddTask(t.Rules, task)
}

type taskArguments struct{ ID, Assignee string }

func (t *Team) reassignTask(args taskArguments) error { return t.Reassign(args.ID, args.Assignee) }

func (t *Team) cancelTask(args taskArguments) error { return t.withdraw(args.ID, Cancelled) }
