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

// builtin is a tool of Troupe's own. NAME.md describes it to models.
type builtin struct {
	name  string
	build func(*toolset) Tool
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
		if builtin.ready != nil {
			if err := builtin.ready(env); err != nil {
				return nil, err
			}
		}
		tool := builtin.build(set)
		description, _ := descriptions.ReadFile(builtin.name + ".md")
		tool.Name, tool.Description, tool.InWorkspace = builtin.name, strings.TrimSpace(string(description)), builtin.in != nil
		tools = append(tools, set.seen.follow(tool))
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
