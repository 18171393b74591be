package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"troupe/backend/llm"
	"troupe/backend/workflow"
)

const (
	maxToolName = 64
	callTimeout = 10 * time.Minute
)

// serverTool finds the tool that a role names as SERVER/TOOL.
func (t *toolset) serverTool(ctx context.Context, choice string) (Tool, error) {
	serverName, name, ok := strings.Cut(choice, "/")
	if !ok {
		return Tool{}, fmt.Errorf("%q is not an extra tool: use %s or an MCP server's SERVER/TOOL", choice, strings.Join(Extras(), ", "))
	}
	at := slices.IndexFunc(t.Servers, func(server MCPServer) bool { return server.Name == serverName })
	if at < 0 {
		return Tool{}, fmt.Errorf("the tool %s needs an MCP server named %s: add it in Settings", choice, serverName)
	}
	server, err := t.fill(t.Servers[at])
	if err != nil {
		return Tool{}, err
	}
	link, err := t.MCP.connection(ctx, server)
	if err != nil {
		return Tool{}, err
	}
	var offered []string
	for _, tool := range link.tools {
		if tool.Name == name {
			return Tool{
				Tool:     llm.Tool{Name: safeName(serverName, name), Description: tool.Description, Parameters: parametersOf(tool)},
				ReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
				Run:      func(ctx context.Context, call Call) (Result, error) { return t.callServer(ctx, server, name, call) },
			}, nil
		}
		offered = append(offered, tool.Name)
	}
	return Tool{}, fmt.Errorf("the MCP server %s has no tool %q; it has: %s", serverName, name, strings.Join(offered, ", "))
}

// parametersOf gives the schema in the form that every provider takes.
func parametersOf(tool *mcp.Tool) workflow.Value {
	schema := map[string]any{"type": "object", "properties": struct{}{}}
	given, _ := tool.InputSchema.(map[string]any)
	for key, value := range given {
		if key != "$schema" {
			schema[key] = value
		}
	}
	return workflow.ValueOf(schema)
}

func isNameCharacter(r rune) bool {
	return r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// safeName is a name that providers accept, and that no other tool has.
func safeName(server, tool string) string {
	whole := server + "__" + tool
	name := strings.Map(func(r rune) rune {
		if isNameCharacter(r) {
			return r
		}
		return '_'
	}, whole)
	if name[0] < 'A' {
		name = "_" + name
	}
	if name == whole && len(name) <= maxToolName && strings.Index(whole, "__") == len(server) {
		return name
	}
	sum := sha256.Sum256([]byte(server + "/" + tool))
	return fmt.Sprintf("%s_%x", firstBytes(name, maxToolName-9), sum[:4])
}

func (t *toolset) callServer(ctx context.Context, server filledServer, name string, call Call) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	link, err := t.MCP.connection(ctx, server)
	if err != nil {
		return Result{}, err
	}
	answer, err := link.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: call.Arguments})
	if err != nil {
		link.doubted.Store(true)
		return Result{}, fmt.Errorf("the MCP server %s: %s", server.Name, firstBytes(server.hide(err.Error()), 2000))
	}
	result := resultOf(answer)
	if result.Text = t.Mask.Text(server.hide(result.Text)); len(result.Text) > pageBytes {
		if reads(t.role.Tools) {
			out := &output{folder: t.OutputDir}
			fmt.Fprint(out, result.Text)
			result.Text = out.finish()
		} else {
			result.Text = firstBytes(result.Text, pageBytes) + "\n[the rest is left out]"
		}
	}
	if answer.IsError {
		return Result{}, errors.New(result.Text)
	}
	return result, nil
}

func resultOf(answer *mcp.CallToolResult) (result Result) {
	var parts []string
	for _, content := range answer.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.ImageContent:
			if shown, err := imageResult(content.MIMEType, content.Data); err == nil && isImage(content.MIMEType) {
				result.Images = append(result.Images, shown.Images...)
			} else {
				parts = append(parts, "[an image that is too large, or of a kind that models do not take]")
			}
		case *mcp.ResourceLink:
			parts = append(parts, content.Name+": "+content.URI)
		case *mcp.EmbeddedResource:
			if content.Resource != nil {
				parts = append(parts, cmp.Or(content.Resource.Text, "[binary content: "+content.Resource.URI+"]"))
			}
		default:
			parts = append(parts, "[content that is neither text nor an image]")
		}
	}
	if len(parts) == 0 && answer.StructuredContent != nil {
		parts = append(parts, string(workflow.ValueOf(answer.StructuredContent)))
	}
	result.Text = cmp.Or(printable(strings.Join(parts, "\n")), "[no text]")
	return result
}
