package service

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"troupe/backend/store"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// toolsText has a section for each tool, which tools.Describe reads.
//
//go:embed prompts/tools.md
var toolsText string

// Tool is one thing that a model can do with Troupe, from the assistant or over MCP.
type Tool struct {
	tools.Declaration
	// ReadOnly tools change nothing.
	ReadOnly bool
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
	for _, name := range tool.Required {
		if !slices.ContainsFunc(given, func(member workflow.Member) bool {
			return member.Key == name && string(member.Value) != "null" && strings.TrimSpace(workflow.TextOf(member.Value)) != ""
		}) {
			return "", refuse(Invalid, "%s needs %s.", tool.Name, name)
		}
	}
	return tool.run(c, workflow.ObjectOf(given))
}

func defineTool[Arguments any](name string, readOnly bool, run func(*caller, Arguments) (string, error)) Tool {
	_, section, _ := strings.Cut(toolsText, "## "+name+"\n")
	tool := Tool{Declaration: tools.Describe(name, section), ReadOnly: readOnly}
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
