package measure

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

func BenchmarkDoors(b *testing.B) {
	d := newDesk(b)
	served, tool := d.serve(), d.connect()
	heading("Work", "Command", "HTTP", "MCP")
	each := func(name string, command, overHTTP, overMCP func()) {
		cells := []any{name}
		for _, door := range []func(){command, overHTTP, overMCP} {
			if door == nil {
				cells = append(cells, "not offered")
			} else {
				cells = append(cells, median(func() time.Duration { return timed(door) }))
			}
		}
		row(cells...)
	}
	read := func(name, run string) {
		each(name+": read the run", func() { d.troupe("show", run) }, func() { served.call("Runs/Report", run) }, func() { tool("team_get_run", object{"runId": run}) })
	}
	talk, workspace := d.conversation(200)
	for _, work := range []struct {
		name  string
		nodes []object
	}{
		{"Three code nodes", inARow(3, counting)},
		{"A 200-turn conversation", []object{talk}},
		{"A 20 MB value, made and counted", largeValue()},
	} {
		d.troupe("import", d.file(work.name, work.nodes...))
		var run string
		each(work.name+": run it",
			func() { run = d.troupe("run", work.name, "--workspace", workspace).Get("id").Str },
			func() {
				served.await(served.call("Runs/Start", object{"workflow": work.name, "workspace": workspace, "accept": true}).Str, "succeeded")
			},
			func() {
				require.Contains(b, tool("team_run_workflow", object{"workflowId": work.name, "workspace": workspace}), "succeeded")
			})
		read(work.name, run)
	}

	read("100,000 stored steps", d.troupe("run", d.file("Many", manySteps()...)).Get("id").Str)

	// Every round but the last few has ended, and each answer is the next round's.
	approvals := d.file("Approvals", object{"id": "each", "kind": "loop", "count": 1020, "body": []object{
		{"id": "late", "kind": "if", "condition": "item >= 1000"}, {"id": "ask", "kind": "approval", "dependsOn": []string{"late.true"}},
	}})
	d.troupe("run", approvals)
	next := func() string { return served.call("Inbox/List").Get("0.id").Str }
	each("Answer in a loop, after 1,000 rounds", func() { d.troupe("answer", next(), "approve") },
		func() { served.await(served.call("Inbox/Answer", next(), "approve", "").Str, "waiting") }, nil)
}

type server struct {
	*desk
	process       *os.Process
	origin, token string
}

func (d *desk) serve() *server {
	command := d.command("serve", "--listen", "127.0.0.1:0", "--json")
	out, err := command.StdoutPipe()
	require.NoError(d, err)
	require.NoError(d, command.Start())
	d.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	var ready struct{ URL string }
	require.NoError(d, json.NewDecoder(out).Decode(&ready))
	origin, token, _ := strings.Cut(ready.URL, "/?token=")
	return &server{d, command.Process, origin, token}
}

func (s *server) call(method string, args ...any) gjson.Result {
	request, err := http.NewRequest(http.MethodPost, s.origin+"/api/"+method, bytes.NewReader(workflow.ValueOf(append([]any{}, args...))))
	require.NoError(s, err)
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s, err)
	require.Equal(s, http.StatusOK, response.StatusCode, "%.2000s", body)
	return gjson.ParseBytes(body)
}

// await looks less often the longer a run takes, so that looking adds at most a tenth.
func (s *server) await(run, wanted string) {
	for began := time.Now(); ; time.Sleep(time.Since(began) / 10) {
		if status := s.call("Runs/Get", run).Get("status").Str; status != "running" {
			require.Equal(s, wanted, status)
			return
		}
	}
}

// connect starts `troupe mcp`, and gives the way to call its tools.
func (d *desk) connect() func(name string, arguments object) string {
	client := mcp.NewClient(&mcp.Implementation{Name: "measure"}, nil)
	session, err := client.Connect(d.Context(), &mcp.CommandTransport{Command: d.command("mcp", "--client-asks")}, nil)
	require.NoError(d, err)
	d.Cleanup(func() { _ = session.Close() })
	return func(name string, arguments object) string {
		result, err := session.CallTool(d.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		require.NoError(d, err)
		text := result.Content[0].(*mcp.TextContent).Text
		require.False(d, result.IsError, text)
		return text
	}
}
