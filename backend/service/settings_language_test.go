package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func TestBuiltInRolesFollowTheLanguageUnlessEditedOrDeleted(t *testing.T) {
	d := newDesk(t)
	personas := func() map[string]string {
		found := map[string]string{}
		for _, role := range must(d.Roles.List()) {
			found[role.Name] = role.Persona
		}
		return found
	}
	require.NoError(t, d.Roles.Save("editor", workflow.Role{Name: "editor", Persona: "Mine."}))
	require.NoError(t, d.Roles.Delete("reviewer", true))
	before := personas()

	require.NoError(t, d.Settings.SetLanguage("zh"))
	assert.Contains(t, personas()["writer"], "撰稿人")
	assert.Equal(t, "Mine.", personas()["editor"])
	assert.NotContains(t, personas(), "reviewer")

	require.NoError(t, d.Settings.SetLanguage("en"))
	assert.Equal(t, before, personas())
	assert.ErrorContains(t, d.Settings.SetLanguage("fr"), "en or zh")
}

func TestTemplatesAndNotificationsAreInTheLanguage(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Settings.SetLanguage("zh"))
	assert.Equal(t, "撰写与评审", must(d.Workflows.Create("", "write-and-review")).Document.Name)

	d.alert("x", d.language().Say("%s is waiting for you", "Nightly"), "Answer in Troupe's Inbox.")
	assert.Equal(t, "Nightly 在等你处理: 请在 Troupe 的收件箱中答复。", <-d.alerts)
}

func TestATemplateSaysWhatIsStillToBeSetUp(t *testing.T) {
	d := newDesk(t)
	lacks := func(template string) map[string]bool {
		found := map[string]bool{}
		for _, need := range must(d.Workflows.TemplateNeeds()) {
			if need.Template == template {
				found[need.Kind] = need.Lack != nil
			}
		}
		return found
	}
	assert.Empty(t, lacks("summarise-a-table"))
	assert.Equal(t, map[string]bool{"model": false, "search": true}, lacks("research-brief"))
	assert.Equal(t, map[string]bool{"model": false, "repository": false}, lacks("deliver"))
	assert.Equal(t, map[string]bool{"model": false, "secret": true}, lacks("feed-digest"))
}

func TestTheCodeInChineseTemplatesCompiles(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.Settings.SetLanguage("zh"))
	for _, template := range d.Workflows.Templates() {
		for _, problem := range must(d.prepare(template.Document)).problems {
			assert.NotEmpty(t, problem.Fix, "%s: %s", template.ID, problem)
		}
	}
}

func TestAnotherLanguageIsNoEditOfAWorkflow(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", `- {id: a, kind: agent, role: writer, prompt: Go., dependsOn: [tick]}
- {id: b, kind: code, code: throw 'boom', dependsOn: [a]}`)
	l.model.Script(func(llmtest.Request) llmtest.Reply { return llmtest.Say("done") })
	consent := func() string { return digestOf(must(l.prepare(must(l.Workflows.Get(l.id)).Document)).snapshot) }
	failed, given := l.run(l.id), consent()

	require.NoError(t, l.Settings.SetLanguage("zh"))
	assert.False(t, l.entry().Outdated)
	assert.Equal(t, given, consent())
	assert.Empty(t, l.stale(l.id))
	l.resume(ResumeRequest{Run: failed.ID, Latest: true})
	assert.Len(t, l.model.Requests(), 1)

	require.NoError(t, l.Roles.Save("writer", workflow.Role{Name: "writer", Persona: "你是诗人。", Tools: workflow.NoTools}))
	assert.True(t, l.entry().Outdated)
	assert.Equal(t, "a:edited", strings.Fields(l.stale(l.id))[0])
}

func TestANotificationGivesItsReasonInTheLanguage(t *testing.T) {
	l := newLaptop(t, "cron: '@hourly', zone: UTC", "- {id: again, kind: while, condition: 'true', maxRounds: 2, dependsOn: [tick], body: [{id: o, kind: output}]}")
	require.NoError(t, l.Settings.SetLanguage("zh"))
	l.slots(1)
	alert := <-l.alerts
	assert.Regexp(t, `^Nightly 运行失败: .*2 轮`, alert)
	assert.NotContains(t, alert, "condition still")
}
