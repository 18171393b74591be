package cli_test

import (
	"strings"
	"testing"

	"troupe/backend/llm/llmtest"
)

func TestAFailedWorkersWorkIsShownKeptAndResumed(t *testing.T) {
	d := newRepository(t)
	roles := liteStaff()
	roles[halfTask] = turns(buildHalf, llmtest.Refuse(400, "Not today"))
	d.hire(roles)
	run := d.deliver(1).id()
	d.json(0, "branch", "list").has(want{"#.title": `["Add double and half"]`, "0.state": `"uncommitted"`})
	d.json(0, "branch", "show", run).has(want{
		"changes.#.path": `["double.py", "test_double.py"]`, "unmerged.#.step": `["T2: Halve"]`, "unmerged.0.changes.#.path": `["half.py", "test_half.py"]`,
	})
	d.mentions(d.troupe(0, "branch", "show", run).stdout.String(), "Unfinished: T2: Halve", "+    return n // 2")

	kept := d.json(0, "branch", "keep", run).has(want{"state": `"kept"`, "worktrees": `[]`, "actions": `["merge"]`})
	d.mentions(d.git("show", kept.Get("unmerged.0.branch").Str), "Unfinished: T2: Halve", "+    return n // 2", "!double")
	d.mentions(d.git("show", kept.Get("name").Str), "+    return 2 * n", "!def half")
	d.json(0, "branch", "list").has(want{"#": `0`})

	d.hire(liteStaff())
	d.delivered(d.json(0, "resume", run), liteFiles...)
	d.json(0, "branch", "list").has(want{"#.state": `["committed"]`})
}

func TestTheOnlyWorkOfARunIsKeptFromAWorktree(t *testing.T) {
	d := newRepository(t)
	d.model.Script(turns(writeFile("double.py", doubling), done))
	file := d.flow("isolation: worktree", agent("a", "builder", "isolation: worktree, checks: [{run: exit 1}], maxRework: 0, onExhausted: fail"))
	run := d.json(1, "run", file, "--workspace", d.workspace).id()
	d.json(0, "branch", "show", run).has(want{"state": `"uncommitted"`, "actions": `["keep", "discard"]`})
	kept := d.json(0, "branch", "keep", run).has(want{"state": `"kept"`, "name": `""`, "actions": `[]`})
	d.same("files", d.git("diff", "--name-only", "main", kept.Get("unmerged.0.branch").Str), "double.py")
	d.json(0, "branch", "discard", run).has(want{"state": `"kept"`})
}

func TestATeamAndItsTasksShareAWorktree(t *testing.T) {
	for name, check := range map[string]string{"and land together": "test -f double.py", "and land nothing if it fails": "exit 1"} {
		t.Run(name, func(t *testing.T) {
			d := newRepository(t)
			captain := turns(llmtest.Call("add_member", llmtest.Args{"name": "ann", "role": "builder"}).
				AndCall("create_task", llmtest.Args{"id": "one", "title": "Double", "instructions": "Write it.", "assignee": "ann"}), done)
			d.model.Script(func(r llmtest.Request) llmtest.Reply {
				if strings.Contains(r.System, "You are the reader.") {
					return captain(r)
				}
				return turns(writeFile("double.py", doubling), done)(r)
			})
			file := d.flow("isolation: worktree", "id: c, kind: commit, message: Double, "+after("t"),
				"id: t, kind: team, role: reader, prompt: Lead., memberTools: full, isolation: worktree, maxRework: 0, onExhausted: fail, checks: [{run: "+check+"}]")
			if check == "exit 1" {
				run := d.json(1, "run", file, "--workspace", d.workspace).id()
				d.json(0, "branch", "show", run).has(want{"changes": `[]`, "unmerged.0.changes.#.path": `["double.py"]`})
				return
			}
			d.json(0, "run", file, "--workspace", d.workspace).has(want{"output.files": `["double.py"]`})
			d.same("worktrees", len(d.worktrees()), 0)
		})
	}
}
