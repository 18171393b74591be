package cli_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/service"
)

func TestABadFileIsRefusedBeforeAnythingRuns(t *testing.T) {
	d := newDesk(t)
	for culprit, nodes := range map[string][]string{
		"peot":    {agent("a", "poet"), agent("b", "peot")},
		"missing": {agent("a", "poet"), agent("b", "poet", after("missing"))},
		"egg":     {agent("egg", "poet", after("hen")), agent("hen", "poet", after("egg"))},
		"twice":   {agent("twice", "poet"), agent("twice", "poet")},
		"colour":  {agent("a", "poet", "colour: red")},
		"wizard":  {"id: a, kind: wizard"},
	} {
		file := d.flow("", nodes...)
		d.mentions(d.troupe(2, "run", file).stderr.String(), culprit, "line 1")
		d.json(2, "validate", file).has(want{"valid": `false`, "problems": "~" + culprit})
	}
	d.json(0, "validate", d.flow("", agent("a", "poet"))).has(want{"valid": `true`, "problems": `[]`})
	d.same("model calls", len(d.model.Requests()), 0)
	d.json(0, "runs").has(want{"@this": `[]`})
}

func TestBadInputNamesItsCause(t *testing.T) {
	d := newDesk(t)
	d.flow("inputs: {size: {type: number}}", "id: end, kind: output")
	for line, cause := range map[string]string{
		"rnu":                                   "rnu",
		"provider remove x":                     "remove",
		"run":                                   "FILE|NAME",
		"runs extra":                            "extra",
		"runs --nope":                           "nope",
		"run nothing.yaml":                      "nothing.yaml",
		"run sample.troupe.yaml":                "size",
		"run sample.troupe.yaml -i size":        "KEY=VALUE",
		"run sample.troupe.yaml -i size=big":    "big",
		"run sample.troupe.yaml -i shape=1":     "shape",
		"run sample.troupe.yaml -i size=1 -w x": "/x",
		"validate nothing.yaml":                 "nothing.yaml",
		"import nothing.yaml":                   "nothing.yaml",
		"restore sample.troupe.yaml":            "backup",
		"export nobody":                         "nobody",
		"show r0":                               "r0",
		"resume r0":                             "r0",
		"cancel r0":                             "r0",
		"answer q0 approve":                     "q0",
		"provider add x":                        "kind",
		"provider add x --kind odd":             "odd",
		"secret set EMPTY":                      "characters",
		"serve --listen nowhere":                "nowhere",
	} {
		refused := d.troupe(2, append(strings.Fields(line), "--json")...)
		d.mentions(refused.stderr.String(), cause)
		refused.document().has(want{"error": "~" + cause})
	}
	d.json(0, "runs").has(want{"@this": `[]`})
	d.json(0, "inbox").has(want{"@this": `[]`})
}

func TestExportThenImportChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.json(0, "import", d.flow("", agent("a", "poet"), code("b", "cat", "language: shell", after("a")))).has(want{"name": `"Sample"`, "warnings": `[]`})
	d.mentions(d.troupe(2, "run", "Sampel").stderr.String(), "no file named Sampel", "did you mean Sample?")
	d.mentions(d.troupe(0, "run", "Sample").stderr.String(), "imported", "commands")
	d.mentions(d.troupe(0, "run", "Sample").stderr.String(), "!imported")

	exported := d.troupe(0, "export", "Sample").stdout.String()
	d.mentions(exported, "You are the poet.", "!"+modelKey)
	d.json(0, "import", d.write("again.yaml", exported)).has(want{"warnings": "~Sample"})
	d.same("the second export", d.troupe(0, "export", "Sample").stdout.String(), exported)
	d.json(0, "resume", d.newestRun(), "--latest", "--from", "b").has(want{"a:reused": `true`})
	d.json(0, "run", "again.yaml").has(want{"output": `"done"`})
}

func TestASecretIsUsedAndNeverKept(t *testing.T) {
	d := newDesk(t)
	nodes := []string{code("a", `echo "$WORD"; printf %s "$WORD" | wc -c`, `language: shell, env: {WORD: "{{ secrets.WORD }}"}`)}
	d.mentions(d.start(nodes...).exits(2).stderr.String(), "WORD", "troupe secret set")
	d.stdin = "\ufeffopen-sesame\r\n"
	d.troupe(0, "secret", "set", "WORD")
	report := d.run(0, nodes...).has(want{"output": "~11"})
	d.mentions(report.Raw, "!open-sesame")
	databases, _ := fs.Glob(os.DirFS(d.home), "troupe.db*")
	d.same("there is a database", len(databases) > 0, true)
	for _, name := range databases {
		d.mentions(d.read("../data/"+name), "!open-sesame")
	}
}

func TestAddingAProviderAgainChangesOnlyWhatIsNamed(t *testing.T) {
	d := newDesk(t)
	d.stdin = "a-stored-key\n"
	d.troupe(0, "provider", "add", "mock", "--kind", "openai-compatible", "--key-stdin")
	d.troupe(0, "provider", "add", "mock", "--kind", "openai-compatible", "--default-model", "other")
	d.same("model calls", len(d.model.Requests()), 0)
	d.run(0, agent("a", "poet"))
	d.same("the call", d.lastCall().Model+" "+d.lastCall().Header.Get("Authorization"), "other Bearer a-stored-key")
}

func TestABackupBringsRunsBack(t *testing.T) {
	d := newDesk(t)
	kept := d.run(0, "id: a, kind: output, value: kept")
	backup := d.json(0, "backup", ".").Get("file").Str
	d.same("the backup's folder", filepath.Dir(backup), d.root)
	d.run(0, "id: a, kind: output, value: later")

	previous := d.json(0, "restore", backup).Get("previous").Str
	d.json(0, "runs").has(want{"#.id": "[" + kept.Get("id").Raw + "]"})
	d.json(0, "show", kept.id()).has(want{"output": `"kept"`})
	d.troupe(0, "restore", previous)
	d.json(0, "runs").has(want{"#": `2`})
}

func TestADamagedDatabaseIsReportedAndLeftAlone(t *testing.T) {
	d := newDesk(t)
	damage := strings.Repeat("not a database ", 1000)
	d.write("data/troupe.db", damage)
	d.mentions(d.troupe(1, "runs").stderr.String(), "troupe.db")
	d.same("the file", d.read("../data/troupe.db"), damage)
}

func TestServePrintsAnAddressWithItsToken(t *testing.T) {
	d := newDesk(t)
	server := d.spawn("serve")
	d.await("the address", func() bool { return strings.HasSuffix(server.stdout.String(), "\n") })
	origin, query, _ := strings.Cut(strings.TrimSpace(server.stdout.String()), "/?")
	d.mentions(origin, "http://127.0.0.1:")
	for query, status := range map[string]int{query: http.StatusOK, "": http.StatusUnauthorized} {
		response, err := http.Post(origin+"/api/Inbox/List?"+query, "application/json", strings.NewReader("[]"))
		d.must(err)
		d.must(response.Body.Close())
		d.same("the status with ?"+query, response.StatusCode, status)
	}
	d.must(server.Process.Signal(os.Interrupt))
	server.exits(0)
}

const escapes = "\x1b]0;title\a\x1b[2J\u009b2J"

func TestAModelCannotSendEscapeSequences(t *testing.T) {
	d := newDesk(t)
	d.cue(replies(llmtest.Say("before"+escapes+"after")), replies(llmtest.Verdict("rework", llmtest.Finding("P1", escapes))))
	file := d.flow("", agent("a", "poet", judged, "maxRework: 0"), code("b", "throw new Error(input)", after("a")))
	shown := []*process{d.troupe(3, "run", file), d.troupe(0, "inbox"), d.troupe(0, "inbox", "--json")}
	shown = append(shown, d.troupe(1, "answer", d.json(0, "inbox").Get("0.id").Str, "approve"))
	for _, flag := range []string{"--json", "--format=html", "--format=markdown"} {
		shown = append(shown, d.troupe(0, "show", d.newestRun(), flag))
	}
	for _, p := range shown {
		d.mentions(p.stdout.String()+p.stderr.String(), "before", "after", "!\x1b", "!\a", "!\u009b")
	}
	d.same("the JSON's text", d.json(0, "show", d.newestRun()).Get("steps.0.output").Str, "before"+escapes+"after")
}

func TestALongRunsReportShowsWhatFailed(t *testing.T) {
	d := newDesk(t)
	ended := d.troupe(1, "run", d.flow("", "id: each, kind: loop, count: 300, "+body(code("a", "if (item == 299) throw new Error('the last straw')"))))
	d.mentions(ended.stdout.String(), "each[299]/a", "the last straw", "299 more steps", "troupe resume "+d.newestRun())
}

func TestAHugeOutputIsPrintedWhole(t *testing.T) {
	d := newDesk(t)
	ended := d.troupe(0, "run", "--json", d.flow("", code("a", "return String.fromCharCode(0x9b).repeat(2e6)")))
	var report service.Report
	require.NoError(t, json.Unmarshal([]byte(ended.stdout.String()), &report))
	wanted := `"` + strings.Repeat(`\u009b`, 2e6) + `"`
	assert.Equal(t, []bool{true, true}, []bool{string(report.Output) == wanted, string(report.Steps[0].Output) == wanted})
}
