package service

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func TestThePreviewIsWhatTheModelGets(t *testing.T) {
	for name, node := range map[string]string{
		"plain":  `kind: agent, prompt: Go.`,
		"schema": `kind: agent, role: Reader, prompt: "Use {{nodes.a}}.", schema: {type: object}`,
		"gated":  `kind: agent, role: Writer, prompt: Fix., checks: [{run: "true"}], protect: ["*.md"]`,
		"team":   `kind: team, role: Writer, prompt: Lead.`,
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Say("{}") })
			d.write("AGENTS.md", "Be brief.")
			id := d.add("Look", `roles: {Reader: {persona: You read.}, Writer: {persona: You write., tools: full}}
nodes: [{id: a, kind: agent, prompt: Start.}, {id: b, dependsOn: [a], `+node+`}]`)
			require.NoError(t, d.Workflows.SetWorkspace(id, d.folder))
			require.Equal(t, []string{"a"}, must(d.Trials.Prompt(id, "b")).Missing)
			d.pin(id, "a", "the <notes>")
			prompt := must(d.Trials.Prompt(id, "b"))
			require.Empty(t, d.model.Requests())
			require.Positive(t, prompt.Tokens)

			d.try(id, "only", "b")
			got := d.model.Requests()[0]
			require.Equal(t, got.System, prompt.System)
			require.Equal(t, name != "plain", strings.Contains(prompt.System, "Be brief."))
			require.Equal(t, []string{prompt.Message}, got.SaidBy("user"))
			require.Contains(t, prompt.Message, "the <notes>")
			sent := []PromptTool{}
			for _, tool := range got.Get("tools.#.function").Array() {
				var each PromptTool
				require.NoError(t, json.Unmarshal([]byte(tool.Raw), &each))
				sent = append(sent, each)
			}
			require.JSONEq(t, string(workflow.ValueOf(sent)), string(workflow.ValueOf(prompt.Tools)))
		})
	}
}

func TestARoleChatsUnsavedAndWithoutTools(t *testing.T) {
	d := countingDesk(t)
	role := workflow.Role{Persona: "You are unsaved.", Tools: workflow.Full, ExtraTools: []string{"fetch_url"}}
	reply := must(d.Trials.Say(RoleChat{ID: "one", Role: role, Turns: []string{"Hello.", "Hi.", "Who are you?"}}))
	require.Equal(t, "answer 1", reply.Text)
	require.Equal(t, "mock/m", reply.Model)
	require.Equal(t, 1, reply.Usage.Calls)
	got := d.model.Requests()[0]
	require.Equal(t, "You are unsaved.", got.System)
	require.Empty(t, got.Tools)
	require.Equal(t, []string{"Hello.", "Who are you?"}, got.SaidBy("user"))
	refusedAs(t, Invalid, "Write a message", errorOf(d.Trials.Say(RoleChat{Role: role})))

	d.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "So far", Hangs: true} })
	go func() {
		d.until(func() bool { return d.Trials.Saying("two") == "So far" })
		d.Trials.Hush("two")
	}()
	reply = must(d.Trials.Say(RoleChat{ID: "two", Role: role, Turns: []string{"Go on."}}))
	require.True(t, reply.Stopped)
	require.Equal(t, "So far", reply.Text)
}

func TestThePreviewHidesAProvidersKeyAsARunDoes(t *testing.T) {
	d := countingDesk(t)
	id := d.add("Chain", threeAgents)
	d.pin(id, "a", "The key is "+modelKey)
	prompt := must(d.Trials.Prompt(id, "b"))
	require.NotContains(t, prompt.Message, modelKey)
	d.try(id, "only", "b")
	require.Equal(t, []string{prompt.Message}, d.model.Requests()[0].SaidBy("user"))
}
