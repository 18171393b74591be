package tools

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/mask"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

// Env is what tools work with.
type Env struct {
	Workspace string
	Sandbox   *sandbox.Sandbox
	// Consented lets commands run on a machine that cannot confine them.
	Consented bool
	// OutputDir is a private folder for output that is too long for the model. It is made when first needed.
	OutputDir string
	// Mask hides secrets in output before it is cut or kept.
	Mask   *mask.Mask
	Search SearchConfig
	// Servers are the MCP servers from Settings, and MCP holds the connections to them.
	Servers []MCPServer
	MCP     *MCPPool
	// Secret looks up the secrets that Search and Servers name.
	Secret func(name string) (string, error)
}

// builtin is a tool of Troupe's own. NAME.md describes it and its parameters to models.
type builtin struct {
	name string
	run  runner
	// readOnly is set if it changes nothing.
	readOnly bool
	// in tells which presets have the tool. Without it the tool is an extra, which a role must list.
	in func(workflow.Preset) bool
	// summary describes an extra to people.
	summary string
	// offline is set for an extra that reaches nothing beyond Troupe, and so needs no consent.
	offline bool
	// ready says what must be set up first.
	ready func(Env) error
}

var builtins = []builtin{
	readFileTool,
	listFilesTool,
	searchTool,
	writeFileTool,
	editFileTool,
	shellTool,
	fetchURLTool,
	webSearchTool,
	askUserTool,
}

type runner func(context.Context, *toolset, Declaration, Call) (Result, error)

// decoded has a tool's arguments checked, and read into an A, before it runs.
func decoded[A any](run func(context.Context, *toolset, A, Call) (Result, error)) runner {
	return func(ctx context.Context, t *toolset, described Declaration, call Call) (Result, error) {
		var arguments A
		if err := described.Read(call.Arguments, &arguments); err != nil {
			return Result{}, err
		}
		result, err := run(ctx, t, arguments, call)
		result.Text = strings.ToValidUTF8(result.Text, "?")
		return result, err
	}
}

func reads(preset workflow.Preset) bool { return preset != workflow.NoTools }

//go:embed *.md
var descriptions embed.FS

// toolset is what one agent's tools share.
type toolset struct {
	Env
	role workflow.Role
	seen seenFiles
}

// Extras names the built-in tools that no preset has, which a role may list in extraTools.
func Extras() (names []string) {
	for _, tool := range builtins {
		if tool.in == nil {
			names = append(names, tool.name)
		}
	}
	return names
}

// Summary describes an extra tool to people.
func Summary(name string) string { return builtinNamed(name).summary }

// Offline reports whether an extra tool reaches nothing beyond Troupe.
func Offline(name string) bool { return builtinNamed(name).offline }

func builtinNamed(name string) builtin {
	if i := slices.IndexFunc(builtins, func(each builtin) bool { return each.name == name }); i >= 0 {
		return builtins[i]
	}
	return builtin{}
}

// Lacks says what must be set up before an extra tool works. It reads no secret.
func (env Env) Lacks(name string) error {
	env.Secret = func(string) (string, error) { return "", nil }
	return builtinNamed(name).check(env)
}

func (b builtin) check(env Env) error {
	if b.ready == nil {
		return nil
	}
	return b.ready(env)
}

func (b builtin) description() Declaration {
	markdown, _ := descriptions.ReadFile(b.name + ".md")
	return Describe(b.name, string(markdown))
}

func (b builtin) isFor(role workflow.Role) bool {
	if b.in == nil {
		return slices.Contains(role.ExtraTools, b.name)
	}
	return b.in(role.Tools)
}

// For gives one agent its tools, always in the same order. They remember what that agent has read.
// The context ends the wait for an MCP server.
func For(ctx context.Context, role workflow.Role, env Env) ([]Tool, error) {
	role.Tools = cmp.Or(role.Tools, workflow.ReadOnly)
	set := &toolset{Env: env, role: role}
	var tools []Tool
	for _, builtin := range builtins {
		if !builtin.isFor(role) {
			continue
		}
		if err := builtin.check(env); err != nil {
			return nil, err
		}
		described := builtin.description()
		tools = append(tools, set.seen.follow(Tool{
			Tool: described.Tool, ReadOnly: builtin.readOnly, InWorkspace: builtin.in != nil,
			Run: func(ctx context.Context, call Call) (Result, error) { return builtin.run(ctx, set, described, call) },
		}))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(role.ExtraTools))) {
		if slices.Contains(Extras(), name) {
			continue
		}
		tool, err := set.serverTool(ctx, name)
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

func (env Env) secret(name string) (string, error) {
	if env.Secret == nil {
		return "", fmt.Errorf("the secret %s is not set", name)
	}
	return env.Secret(name)
}
