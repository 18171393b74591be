// Package mcp is the door through which other programs' models use Troupe's tools.
package mcp

import (
	"context"
	_ "embed"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"troupe/backend/about"
	"troupe/backend/service"
	"troupe/backend/workflow"
)

// ClientAsksFlag is the command's option by which a person leaves the asking to their client.
const ClientAsksFlag = "client-asks"

//go:embed instructions.md
var instructions string

type door struct {
	services *service.Services
	// clientAsks stands for a person's yes to all but the use of secrets.
	clientAsks bool
}

// NewServer offers the services' tools.
func NewServer(services *service.Services, clientAsks bool) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "troupe", Title: "Troupe", Version: about.Version}, &sdk.ServerOptions{Instructions: instructions})
	d := door{services, clientAsks}
	for _, tool := range services.Tools() {
		offered := &sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly}}
		server.AddTool(offered, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return d.call(ctx, tool, request), nil
		})
	}
	return server
}

// call puts an Approval to the client's user. The answer comes back in a second call, under the approval's key.
func (d door) call(ctx context.Context, tool service.Tool, request *sdk.CallToolRequest) *sdk.CallToolResult {
	text, err := d.services.CallTool(ctx, tool, request.Params.Arguments, "")
	approval, asks := errors.AsType[*service.Approval](err)
	if !asks {
		return resultOf(text, err)
	}
	answer, answered := request.Params.InputResponses[approval.Key].(*sdk.ElicitResult)
	switch {
	case answered && answer.Action != "accept":
		return resultOf("", errors.New("The user said no. Do not look for another way to do it."))
	case answered || d.clientAsks && !approval.UsesSecrets():
		return resultOf(d.services.CallTool(ctx, tool, request.Params.Arguments, approval.Key))
	case canAsk(request.ClientCapabilities()) && len(request.Params.InputResponses) == 0:
		question := &sdk.ElicitParams{Message: approval.Error(), RequestedSchema: workflow.Value(`{"type":"object","properties":{}}`)}
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{approval.Key: question}}
	case len(request.Params.InputResponses) > 0:
		return resultOf("", errors.New("It was changed while the user was being asked, so nothing was done. Call again."))
	}
	return resultOf("", errors.New("Nothing was done: this needs the user's yes, and this client cannot ask them.\n"+approval.Error()+
		"\nThey can do it in Troupe's window or, unless it uses secrets, start this server with --"+ClientAsksFlag+"."))
}

func canAsk(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func resultOf(text string, err error) *sdk.CallToolResult {
	if err != nil {
		text = err.Error()
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}
}
