package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"troupe/backend/about"
	"troupe/backend/mask"
	"troupe/backend/sandbox"
)

const (
	// Generous, because npx and uvx download a server the first time.
	connectTimeout = 2 * time.Minute
	pingTimeout    = 5 * time.Second
)

// MCPServer is a server set up in Settings: a Command that speaks on stdio, or a URL.
// Values of Env and Headers may hold {{ secrets.NAME }}.
type MCPServer struct {
	Name    string            `json:"name"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// MCPTool is a tool that a server offers. A role names it as SERVER/TOOL.
type MCPTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Validate checks the settings, and starts nothing.
func (s MCPServer) Validate() error {
	switch {
	case s.Name == "" || strings.ContainsFunc(s.Name, func(r rune) bool { return !isNameCharacter(r) }):
		return fmt.Errorf("a server's name has only letters, digits, _ and -, unlike %q", s.Name)
	case (s.Command == "") == (s.URL == ""):
		return fmt.Errorf("the server %s needs either a command or a URL", s.Name)
	case s.URL != "" && !strings.HasPrefix(s.URL, "http://") && !strings.HasPrefix(s.URL, "https://"):
		return fmt.Errorf("the URL of the server %s must start with http:// or https://", s.Name)
	}
	return nil
}

// TestServer connects afresh, lists the server's tools and disconnects. It uses only Secret.
func (env Env) TestServer(ctx context.Context, server MCPServer) ([]MCPTool, error) {
	filled, err := env.fill(server)
	if err != nil {
		return nil, err
	}
	link, err := filled.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer link.close()
	tools := make([]MCPTool, len(link.tools))
	for i, tool := range link.tools {
		tools[i] = MCPTool{Name: tool.Name, Description: tool.Description}
	}
	return tools, nil
}

// filledServer has its secrets in place.
type filledServer struct {
	MCPServer
	secrets []string
}

func (s filledServer) hide(text string) string { return mask.New(s.secrets, nil).Text(text) }

func (env Env) fill(server MCPServer) (filledServer, error) {
	filled, failure := filledServer{MCPServer: server}, server.Validate()
	filled.Env, filled.Headers = maps.Clone(server.Env), maps.Clone(server.Headers)
	placeholder := regexp.MustCompile(`\{\{\s*secrets\.([\w-]+)\s*\}\}`)
	for _, values := range []map[string]string{filled.Env, filled.Headers} {
		for name, value := range values {
			values[name] = placeholder.ReplaceAllStringFunc(value, func(match string) string {
				secret, err := env.secret(placeholder.FindStringSubmatch(match)[1])
				filled.secrets, failure = append(filled.secrets, secret), errors.Join(failure, err)
				return secret
			})
		}
	}
	return filled, failure
}

// connection is a live session with a server.
type connection struct {
	server  filledServer
	session *mcp.ClientSession
	tools   []*mcp.Tool
	// ended is closed when the session has ended, for whatever reason.
	ended chan struct{}
	// doubted is set by a call that failed, which can return before the end of its session is known.
	doubted atomic.Bool
	// stopProcess ends a stdio server, and gives the last that it wrote to stderr.
	stopProcess func() string
}

func (s filledServer) connect(ctx context.Context) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	link := &connection{server: s, ended: make(chan struct{}), stopProcess: func() string { return "" }}
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: s.URL, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: withHeaders(s.Headers), CheckRedirect: stayOnHost},
	}
	var err error
	if s.Command != "" {
		transport, err = link.startProcess()
	}
	if err == nil {
		err = link.open(ctx, transport)
	}
	if err != nil {
		complaint := link.stopProcess()
		link.close()
		return nil, errors.New(s.hide(strings.TrimSpace(fmt.Sprintf("the MCP server %s could not be reached: %v\n%s", s.Name, err, complaint))))
	}
	return link, nil
}

func (c *connection) open(ctx context.Context, transport mcp.Transport) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "troupe", Version: about.Version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if c.session, err = client.Connect(ctx, transport, nil); err != nil {
		return err
	}
	go func() {
		_ = c.session.Wait()
		close(c.ended)
	}()
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		c.tools = append(c.tools, tool)
	}
	return nil
}

// startProcess runs the server with the user's rights, but without Troupe's keys.
func (c *connection) startProcess() (mcp.Transport, error) {
	life, kill := context.WithCancel(context.Background())
	process := sandbox.Tethered(life, c.server.Command, c.server.Args...)
	process.Dir, _ = os.UserHomeDir()
	env := sandbox.BaseEnvironment()
	maps.Copy(env, c.server.Env)
	process.Env = sandbox.Environ(env)
	var complaints sandbox.Tail
	process.Stderr = &complaints
	stdin, inErr := process.StdinPipe()
	stdout, outErr := process.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = process.Wait()
		close(exited)
	}()
	c.stopProcess = func() string {
		// The end of its input asks a server to exit.
		stdin.Close()
		defer time.AfterFunc(300*time.Millisecond, kill).Stop()
		<-exited
		kill()
		return printable(complaints.Last(1000))
	}
	return &mcp.IOTransport{Reader: stdout, Writer: stdin}, nil
}

// alive asks an HTTP server, or one whose last call failed, whether it still knows the session.
// Finding out by a call would be too late, since a call is never repeated.
func (c *connection) alive(ctx context.Context) bool {
	select {
	case <-c.ended:
		return false
	default:
	}
	if !c.doubted.Swap(false) && c.session.ID() == "" {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	// A server that is only busy, or has no ping, keeps its session, in which other agents' calls may be running.
	err := c.session.Ping(ctx, nil)
	refusal, answered := errors.AsType[*jsonrpc.Error](err)
	return err == nil || ctx.Err() != nil || answered && refusal.Code == jsonrpc.CodeMethodNotFound
}

func (c *connection) close() {
	c.stopProcess()
	if c.session != nil {
		_ = c.session.Close()
	}
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(request)
}
