package tools

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

type args = map[string]any

// fixture is one agent in a workspace. Its tools are made at the first call.
type fixture struct {
	testing.TB
	env   Env
	role  workflow.Role
	tools []Tool
}

func newFixture(t testing.TB, files ...string) *fixture {
	data := t.TempDir()
	f := &fixture{TB: t, role: workflow.Role{Tools: workflow.Full}, env: Env{
		Workspace: t.TempDir(), OutputDir: filepath.Join(data, "output"), MCP: &MCPPool{}, Consented: true,
		Sandbox: sandbox.New(sandbox.Config{DataDir: data, CacheDir: t.TempDir()}),
		Secret:  func(name string) (string, error) { return "value-of-" + name, nil },
	}}
	t.Cleanup(f.env.MCP.Close)
	f.write(files...)
	return f
}

func (f *fixture) at(name string) string { return filepath.Join(f.env.Workspace, name) }

// write takes names and contents in turn.
func (f *fixture) write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		require.NoError(f, os.MkdirAll(filepath.Dir(f.at(pair[0])), 0o755))
		require.NoError(f, os.WriteFile(f.at(pair[0]), []byte(pair[1]), 0o644))
	}
}

func (f *fixture) content(name string) string {
	data, err := os.ReadFile(f.at(name))
	require.NoError(f, err)
	return string(data)
}

func (f *fixture) tool(name string) Tool {
	if f.tools == nil {
		var err error
		f.tools, err = For(context.Background(), f.role, f.env)
		require.NoError(f, err)
	}
	at := slices.IndexFunc(f.tools, func(tool Tool) bool { return tool.Name == name })
	require.GreaterOrEqual(f, at, 0, "no tool %s", name)
	return f.tools[at]
}

func (f *fixture) call(name string, arguments args) (Result, error) {
	result, err := f.tool(name).Run(f.Context(), Call{Arguments: workflow.ValueOf(arguments)})
	require.LessOrEqual(f, len(result.Text), 50_000)
	return result, err
}

func (f *fixture) text(name string, arguments args) string {
	f.Helper()
	result, err := f.call(name, arguments)
	require.NoError(f, err)
	return result.Text
}

func (f *fixture) refusal(name string, arguments args) string {
	f.Helper()
	_, err := f.call(name, arguments)
	require.Error(f, err, "%s %v", name, arguments)
	return err.Error()
}

func TestAPresetGivesOnlyItsTools(t *testing.T) {
	const reading = "read_file list_files search"
	for preset, want := range map[workflow.Preset]string{
		"none": "", "": reading, "read-only": reading, "no-shell": reading + " write_file edit_file",
		"no-write": reading + " shell", "full": reading + " write_file edit_file shell",
	} {
		tools, err := For(context.Background(), workflow.Role{Tools: preset}, Env{})
		require.NoError(t, err)
		var names []string
		for _, tool := range tools {
			names = append(names, tool.Name)
			assert.NotEmpty(t, tool.Description)
			assert.Equal(t, strings.Contains(reading, tool.Name), tool.ReadOnly, tool.Name)
		}
		assert.Equal(t, want, strings.Join(names, " "), preset)
	}
}

func TestAToolThatIsNotSetUpIsReportedBeforeUse(t *testing.T) {
	for extra, want := range map[string]string{"web_search": "choose one in Settings", "browse": "not an extra tool", "git/log": "add it in Settings"} {
		_, err := For(context.Background(), workflow.Role{ExtraTools: []string{extra}}, Env{})
		assert.ErrorContains(t, err, want)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	f := newFixture(t, "a", "kept")
	assert.Contains(t, f.refusal("write_file", args{"path": "a"}), `"content" is missing`)
	assert.Contains(t, f.refusal("write_file", args{"path": "a", "content": nil}), `"content" is missing`)
	assert.Contains(t, f.refusal("write_file", args{"path": "a", "content": args{}}), `"content" must be of type string`)
	assert.Contains(t, f.refusal("read_file", args{"path": "a", "offset": "two"}), `"offset" must be of type int`)
	assert.Equal(t, "kept", f.content("a"))
}

func TestAskUserWaitsForAReply(t *testing.T) {
	f := newFixture(t)
	f.role.ExtraTools = []string{"ask_user"}
	_, err := f.call("ask_user", args{"question": "Which port?"})
	var question *workflow.Question
	require.ErrorAs(t, err, &question)
	assert.Equal(t, "Which port?", question.Message)

	result, err := f.tool("ask_user").Run(t.Context(), Call{Arguments: workflow.ValueOf(args{"question": "Which port?"}), Answer: &workflow.Answer{Note: "8080"}})
	require.NoError(t, err)
	assert.Equal(t, "8080", result.Text)
	assert.Contains(t, f.refusal("ask_user", args{"question": " "}), "empty")
}

func TestInstructionsComeFromAgentsMD(t *testing.T) {
	f := newFixture(t, ".env", "KEY=1", "docs/rules.md", "\uFEFFUse tabs.\r\nTest.\r\n")
	assert.Empty(t, Instructions(f.env.Workspace))
	for target, want := range map[string]string{"docs/rules.md": "Use tabs.\nTest.", ".env": ""} {
		require.NoError(t, os.Symlink(target, f.at("AGENTS.md")))
		assert.Equal(t, want, Instructions(f.env.Workspace))
		require.NoError(t, os.Remove(f.at("AGENTS.md")))
	}
	f.write("AGENTS.md", strings.Repeat("é", 100_000))
	assert.Equal(t, strings.Repeat("é", maxInstructionBytes/2)+"\n[AGENTS.md goes on]", Instructions(f.env.Workspace))
}

func TestShortParametersAreSpeltOut(t *testing.T) {
	described := Describe("plan", "Plans.\n```json\n"+`{"id*": "string", "size": {"enum": [1]}, "tags": ["string"], "steps": [{"do*": "boolean"}], "hidden*": "string"}`+"\n```\n", "hidden")
	assert.Equal(t, "Plans.", described.Description)
	assert.Equal(t, `{"type":"object","properties":{"id":{"type":"string"},"size":{"enum":[1]},"tags":{"type":"array","items":{"type":"string"}},`+
		`"steps":{"type":"array","items":{"type":"object","properties":{"do":{"type":"boolean"}},"required":["do"]}}},"required":["id"]}`, string(described.Parameters))
}

func TestEveryToolIsDescribed(t *testing.T) {
	for _, tool := range builtins {
		assert.NotEmpty(t, tool.description().Description, tool.name)
		if tool.in == nil {
			assert.NotEmpty(t, tool.summary, tool.name)
		}
	}
}
