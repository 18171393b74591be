package service

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"troupe/backend/llm"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// toolsText has a section for each tool: its description, then its parameters, with * after a required one.
//
//go:embed prompts/tools.md
var toolsText string

// Tool is one thing that a model can do with Troupe, from the assistant or over MCP.
type Tool struct {
	llm.Tool
	// ReadOnly tools change nothing.
	ReadOnly bool
	required []string
	run      func(*caller, workflow.Value) (string, error)
}

// caller is one call of a tool.
type caller struct {
	*Services
	ctx context.Context
	// chat is nil over MCP.
	chat *store.Chat
	// approved is the Key of the Approval that a person has given for this call.
	approved string
	// link is what the call made, for people to open.
	link Link
}

// Link names what a tool call made: a workflow's revision, a role or a run.
type Link struct {
	WorkflowID string `json:"workflowId,omitempty"`
	Revision   int    `json:"revision,omitempty"`
	// Schedules says in words when the workflow would run, once a person has switched it on.
	Schedules []string `json:"schedules,omitempty"`
	Role      string   `json:"role,omitempty"`
	// RoleChange is set if the role took the place of one.
	RoleChange *RoleChange `json:"roleChange,omitempty"`
	Run        string      `json:"run,omitempty"`
}

// toolbox is all that a model can do. Nothing in it answers the inbox, switches a schedule or opens a secret.
func toolbox() []Tool {
	return []Tool{
		defineTool("team_list_agents", true, (*caller).listAgents),
		defineTool("team_create_agent", false, (*caller).createAgent),
		defineTool("team_create_workflow", false, (*caller).createWorkflow),
		defineTool("team_workflow_format", true, (*caller).workflowFormat),
		defineTool("team_get_workflow", true, (*caller).getWorkflow),
		defineTool("team_save_workflow", false, (*caller).saveWorkflow),
		defineTool("team_run_workflow", false, (*caller).runWorkflow),
		defineTool("team_deliver", false, (*caller).deliver),
		defineTool("team_get_run", true, (*caller).getRun),
		defineTool("team_continue_run", false, (*caller).continueRun),
		defineTool("team_cancel_run", false, (*caller).cancelRun),
		defineTool("team_delegate_agent", false, (*caller).delegateAgent),
		defineTool("team_create_task", false, (*caller).createTask),
		defineTool("team_task_status", true, (*caller).taskStatus),
		defineTool("team_assign", false, (*caller).assign),
	}
}

// Tools lists what MCP clients are offered.
func (s *Services) Tools() []Tool { return toolbox() }

// CallTool runs one of Tools. Its error may be an *Approval: ask a person, and on a yes call again with its Key.
func (s *Services) CallTool(ctx context.Context, tool Tool, arguments workflow.Value, approved string) (string, error) {
	return (&caller{Services: s, ctx: ctx, approved: approved}).call(tool, arguments)
}

func (c *caller) call(tool Tool, arguments workflow.Value) (string, error) {
	given := workflow.MembersOf(arguments)
	for _, name := range tool.required {
		if !slices.ContainsFunc(given, func(member workflow.Member) bool {
			return member.Key == name && string(member.Value) != "null" && strings.TrimSpace(workflow.TextOf(member.Value)) != ""
		}) {
			return "", refuse(Invalid, "%s needs %s.", tool.Name, name)
		}
	}
	return tool.run(c, workflow.ObjectOf(given))
}

func defineTool[Arguments any](name string, readOnly bool, run func(*caller, Arguments) (string, error)) Tool {
	tool := describedTools()[name]
	tool.ReadOnly = readOnly
	tool.run = func(c *caller, given workflow.Value) (string, error) {
		var arguments Arguments
		if err := readArguments(given, &arguments); err != nil {
			return "", err
		}
		return run(c, arguments)
	}
	return tool
}

// readArguments refuses an unknown one, which would otherwise be a wish that is silently dropped.
func readArguments(given workflow.Value, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(given))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse(Invalid, "The argument %s cannot be a JSON %s.", wrong.Field, wrong.Value)
	} else if err != nil {
		return refuse(Invalid, "The arguments do not fit: %s.", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

var describedTools = sync.OnceValue(func() map[string]Tool {
	described := map[string]Tool{}
	for _, section := range strings.Split("\n"+toolsText, "\n## ")[1:] {
		name, rest, _ := strings.Cut(section, "\n")
		description, rest, _ := strings.Cut(rest, "```json")
		parameters, _, _ := strings.Cut(rest, "```")
		schema, required := schemaOf(workflow.Value(parameters))
		described[strings.TrimSpace(name)] = Tool{
			Tool: llm.Tool{Name: strings.TrimSpace(name), Description: strings.TrimSpace(description), Parameters: schema}, required: required,
		}
	}
	return described
})

// schemaOf spells out parameters, each of which is a JSON Schema or just the name of a type.
func schemaOf(parameters workflow.Value) (schema workflow.Value, required []string) {
	properties := workflow.MembersOf(parameters)
	for i, property := range properties {
		if name, needed := strings.CutSuffix(property.Key, "*"); needed {
			properties[i].Key, required = name, append(required, name)
		}
		if property.Value[0] == '"' {
			properties[i].Value = workflow.ValueOf(map[string]workflow.Value{"type": property.Value})
		}
	}
	return workflow.ValueOf(struct {
		Type       string         `json:"type"`
		Properties workflow.Value `json:"properties"`
		Required   []string       `json:"required,omitempty"`
	}{"object", workflow.ObjectOf(properties), required}), required
}

// textLines is a list of texts, which may also come as one text with an entry on each line.
type textLines []string

func (l *textLines) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(l))
	}
	for line := range strings.Lines(workflow.TextOf(data)) {
		if line = strings.TrimPrefix(strings.TrimSpace(line), "- "); line != "" {
			*l = append(*l, line)
		}
	}
	return nil
}
