package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"troupe/backend/about"
)

func TestWhatTheCommandCreatesItListsAndDeletes(t *testing.T) {
	d := newDesk(t)
	d.stdin = "hunter-two"
	d.troupe(0, "secret", "set", "TOKEN")
	d.troupe(0, "import", d.write("inner.yaml", `{troupe: 1, name: Inner, nodes: [{id: a, kind: code, code: return 1, env: {T: "{{ secrets.TOKEN }}"}, language: shell}]}`))
	d.troupe(0, "import", d.write("outer.yaml", `{troupe: 1, name: Outer, nodes: [{id: a, kind: workflow, workflow: Inner}]}`))
	role := d.json(0, "role", "list").Get("0.name").Str
	run := d.run(0, code("a", "return 1")).id()

	d.mentions(d.troupe(0, "secret", "list").stdout.String(), "TOKEN", "used by Inner", "!hunter")
	d.mentions(d.troupe(0, "provider", "list").stdout.String(), "mock", "$MODEL_KEY", "!"+modelKey)
	d.mentions(d.troupe(2, "workflow", "delete", "Inner").stderr.String(), "Outer", "--force")
	d.mentions(d.troupe(2, "secret", "delete", "TOKEN").stderr.String(), "Inner", "--force")
	d.troupe(0, "secret", "delete", "TOKEN", "--force")
	for _, thing := range [][2]string{{"workflow", "Outer"}, {"workflow", "Inner"}, {"provider", "mock"}, {"role", role}, {"runs", run}} {
		d.troupe(0, thing[0], "delete", thing[1])
		d.json(2, thing[0], "delete", thing[1]).has(want{"error.code": `"not-found"`})
	}
	for _, noun := range []string{"workflow", "provider", "secret"} {
		d.json(0, noun, "list").has(want{"@this": `[]`})
	}
	d.json(0, "runs").has(want{"@this": `[]`})
}

func TestTheDefaultModelsProviderIsKeptWhileAWorkflowRunsOnIt(t *testing.T) {
	for name, role := range map[string]string{"no role": "", "its own role": ", role: poet", "the library's role": ", role: writer"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.troupe(0, "import", d.flow("", "id: a, kind: agent, prompt: Go."+role))
			d.mentions(d.troupe(2, "provider", "delete", "mock").stderr.String(), "used by Sample.", "--force")
			d.troupe(0, "provider", "add", "other", "--kind", "openai-compatible", "--url", d.model.URL, "--default-model", "m")
			d.troupe(0, "provider", "delete", "mock")
		})
	}
}

func TestAShellCompletesNamesAndIDs(t *testing.T) {
	d := newDesk(t)
	d.troupe(0, "import", d.flow("", "id: ok, kind: approval, message: Go?"))
	run := d.json(3, "run", "Sample").id()
	question := d.json(0, "inbox").Get("0.id").Str
	offered := func(words ...string) string {
		return d.troupe(0, append([]string{"__complete"}, words...)...).stdout.String()
	}

	d.mentions(offered("run", "Sa"), "Sample\n")
	d.mentions(offered("schedule", "enable", "x"), "!Sample")
	d.mentions(offered("provider", "delete", ""), "mock\n", "!Sample")
	d.mentions(offered("resume", ""), run+"\tSample, waiting\n")
	d.mentions(offered("answer", ""), question+"\t")
	d.mentions(offered("answer", question, ""), "approve\n", "reply\n")
	d.mentions(d.troupe(0, "completion", "bash").stdout.String(), "__complete")
}

func TestTheVersionIsPrintedWithoutTouchingTheDataFolder(t *testing.T) {
	d := newDesk(t)
	d.must(os.RemoveAll(d.home))
	d.mentions(d.troupe(0, "--version").stdout.String(), "troupe "+about.Version)
	d.json(0, "--version").has(want{"version": `"` + about.Version + `"`})
	d.mentions(d.troupe(0).stdout.String(), "doctor")
	_, err := os.Stat(d.home)
	d.same("the data folder is absent", os.IsNotExist(err), true)
}

func stateOf(subject string) string { return `checks.#(subject=="` + subject + `").state` }

func TestTheDoctorTriesEachThingThatRunsDependOn(t *testing.T) {
	d := newDesk(t)
	d.json(0, "doctor").has(want{"ok": `true`, `checks.#(state!="ok")#`: `[]`, "checks.#": `6`})
	d.same("model calls", len(d.model.Requests()), 0)

	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer refusing.Close()
	d.provider("mock", "openai-compatible", "--default-model", "unlisted")
	d.provider("locked", "openai-compatible", "--url", refusing.URL)
	d.must(os.WriteFile(filepath.Join(d.workspace, "git"), []byte("#!/bin/sh\necho git version 2.25.1"), 0o755))
	d.must(os.WriteFile(filepath.Join(d.workspace, "python3"), []byte("#!/bin/sh\necho no libpython; exit 1"), 0o755))
	d.env = append(d.env, "PATH="+d.workspace+":"+os.Getenv("PATH"))
	d.json(1, "doctor").has(want{
		"ok": `false`, stateOf("provider locked"): `"error"`, stateOf("provider mock"): `"warning"`,
		`checks.#(subject=="git").detail`: "~2.25.1 is too old", `checks.#(subject=="python").detail`: "~no libpython",
	})

	d.write("data/troupe.db", "not a database, but long enough to be taken for a damaged one")
	d.json(1, "doctor").has(want{stateOf("data folder"): `"error"`, "checks.0.detail": "~restore"})
}
