package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the test binary serve as an MCP server on stdio.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		_ = sampleServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	os.Exit(m.Run())
}

func sampleServer() *mcp.Server {
	type input struct {
		Text string `json:"text"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "sample", Version: "1"}, nil)
	for name, answer := range map[string]func(string) (string, error){
		"echo": func(text string) (string, error) { return text, nil },
		"env":  func(name string) (string, error) { return "<" + os.Getenv(name) + ">", nil },
		"pid":  func(string) (string, error) { return fmt.Sprint(os.Getpid()), nil },
		"fail": func(text string) (string, error) { return "", errors.New(text) },
		"exit": func(string) (string, error) { os.Exit(1); return "", nil },
	} {
		tool := &mcp.Tool{Name: name, Description: "Sample.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: name == "echo"}}
		mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			text, err := answer(in.Text)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		})
	}
	return server
}

func withStdioServer(t *testing.T, tools ...string) *fixture {
	self, err := os.Executable()
	require.NoError(t, err)
	f := newFixture(t)
	f.role.ExtraTools = tools
	f.env.Servers = []MCPServer{{Name: "s", Command: self, Args: []string{"serve"}, Env: map[string]string{"TOKEN": "{{ secrets.KEY }}"}}}
	return f
}

func TestAStdioServerServesTheChosenTools(t *testing.T) {
	t.Setenv("PROVIDER_KEY", "PRIVATE")
	f := withStdioServer(t, "s/echo", "s/env", "s/fail")
	assert.Equal(t, "hé", f.text("s__echo", args{"text": "hé"}))
	assert.Len(t, f.tools, 6+3)
	assert.True(t, f.tool("s__echo").ReadOnly)
	assert.False(t, f.tool("s__fail").ReadOnly)
	assert.Contains(t, string(f.tool("s__echo").Parameters), `"text"`)
	assert.Equal(t, "no such row", f.refusal("s__fail", args{"text": "no such row"}))
	assert.Equal(t, "<[secret]>", f.text("s__env", args{"text": "TOKEN"}))
	assert.Equal(t, "<>", f.text("s__env", args{"text": "PROVIDER_KEY"}))

	path := regexp.MustCompile(`path=(\S+)`).FindStringSubmatch(f.text("s__echo", args{"text": numbered(20000)}))[1]
	assert.True(t, numbered(20000) == f.readWhole(path))

	f.role.ExtraTools = []string{"s/absent"}
	_, err := For(context.Background(), f.role, f.env)
	assert.ErrorContains(t, err, `no tool "absent"; it has: echo, env`)
}

func TestAgentsShareAServerAndOneThatDiedIsStartedAgain(t *testing.T) {
	f := withStdioServer(t, "s/pid", "s/exit")
	first := f.text("s__pid", args{"text": ""})
	f.tools = nil
	assert.Equal(t, first, f.text("s__pid", args{"text": ""}))
	assert.Contains(t, f.refusal("s__exit", args{"text": ""}), "the MCP server s")
	assert.NotEqual(t, first, f.text("s__pid", args{"text": ""}))
}

func TestAnHTTPServerGetsItsHeadersAndMayBeRestarted(t *testing.T) {
	var handler atomic.Pointer[mcp.StreamableHTTPHandler]
	restart := func() {
		handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sampleServer() }, nil))
	}
	restart()
	server := MCPServer{Name: "web", URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer value-of-KEY" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.Load().ServeHTTP(w, r)
	})}
	f := newFixture(t)
	_, err := f.env.TestServer(t.Context(), server)
	require.ErrorContains(t, err, "Unauthorized")

	server.Headers = map[string]string{"Authorization": "Bearer {{secrets.KEY}}"}
	offered, err := f.env.TestServer(t.Context(), server)
	require.NoError(t, err)
	assert.Contains(t, offered, MCPTool{Name: "echo", Description: "Sample."})
	f.env.Servers, f.role.ExtraTools = []MCPServer{server}, []string{"web/echo"}
	assert.Equal(t, "one", f.text("web__echo", args{"text": "one"}))
	restart()
	assert.Equal(t, "two", f.text("web__echo", args{"text": "two"}))
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	env := newFixture(t).env
	for want, server := range map[string]MCPServer{
		"no database [secret]": {Name: "s", Command: "sh", Args: []string{"-c", "echo no database $T >&2"}, Env: map[string]string{"T": "{{ secrets.KEY }}"}},
		"install it":           {Name: "s", Command: "no-such-program"},
		"command or a":         {Name: "s"},
		"only letters":         {Name: "a/b", Command: "sh"},
	} {
		_, err := env.TestServer(t.Context(), server)
		assert.ErrorContains(t, err, want)
	}
}

func TestToolNamesSuitEveryProviderAndStayApart(t *testing.T) {
	long, seen := strings.Repeat("x", 80), map[string]bool{}
	for _, pair := range [][2]string{{"a", "b.c"}, {"a", "b_c"}, {"a__b", "c"}, {"a", "b__c"}, {"1", "é"}, {"a", long + "1"}, {"a", long + "2"}} {
		name := safeName(pair[0], pair[1])
		assert.Regexp(t, `^[a-zA-Z_][\w-]{0,63}$`, name)
		assert.False(t, seen[name], name)
		seen[name] = true
	}
}
