package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"troupe/backend/llm/llmtest"
)

const (
	suite    = "python3 -B -m unittest"
	addition = "def add(a, b):\n    return a + b\n"
	doubling = "def double(n):\n    return 2 * n\n"
)

func unitTest(module, assertion string) string {
	return fmt.Sprintf("import unittest\nimport %s\n\nclass Test(unittest.TestCase):\n    def test_it(self):\n        self.assertTrue(%s)\n", module, assertion)
}

func (d *desk) git(args ...string) string {
	d.Helper()
	output, err := exec.Command("git", append([]string{"-C", d.workspace}, args...)...).CombinedOutput()
	if err != nil {
		d.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (d *desk) put(name, content string) { d.write(filepath.Join("work", name), content) }

func newRepository(t *testing.T) *desk {
	d := newDesk(t)
	d.git("init", "-q", "-b", "main")
	d.git("config", "user.name", "Owner")
	d.git("config", "user.email", "owner@example.invalid")
	d.put("calc.py", addition)
	d.put("test_calc.py", unitTest("calc", "calc.add(1, 2) == 3"))
	d.put("README.md", "Sums\n")
	d.put(".gitignore", "*.local\n")
	d.git("add", ".")
	d.git("commit", "-qm", "Start")
	return d
}

// checkout holds every byte of the workspace, but for the objects and branches that a commit adds.
func (d *desk) checkout() map[string]string {
	files := map[string]string{}
	d.must(fs.WalkDir(os.DirFS(d.workspace), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git/objects" || strings.HasSuffix(name, "refs/heads/troupe") {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			files[name] = d.read(name)
		}
		return err
	}))
	return files
}

func (d *desk) worktrees() []string {
	found, _ := filepath.Glob(filepath.Join(d.home, "branches", "*", "worktrees", "*"))
	return found
}

// staff scripts the pipeline. Each key is words of a role's persona or of a task's prompt; the longest that matches answers.
type staff map[string]llmtest.Script

const (
	triager     = "You triage"
	planner     = "You plan development"
	tester      = "You are QA"
	acceptor    = "You accept work"
	implementer = "You are a developer"
	doubleTask  = "and nothing more: Double"
	halfTask    = "and nothing more: Halve"
	fixer       = "The work in this repository must meet"
)

func (d *desk) hire(roles staff) {
	d.model.Script(func(r llmtest.Request) llmtest.Reply {
		seen, best := r.System, ""
		if strings.Contains(r.System, implementer) {
			seen += r.SaidBy("user")[0]
		}
		for words := range roles {
			if strings.Contains(seen, words) && len(words) > len(best) {
				best = words
			}
		}
		if best == "" {
			return llmtest.Refuse(400, "nobody was hired for: "+r.System)
		}
		return roles[best](r)
	})
}

func (d *desk) callsTo(words string) []llmtest.Request {
	return slices.DeleteFunc(d.model.Requests(), func(r llmtest.Request) bool { return !strings.Contains(r.Text, words) })
}

// turns goes by the conversation, so that it holds across a kill.
func turns(all ...llmtest.Reply) llmtest.Script {
	return func(r llmtest.Request) llmtest.Reply { return all[min(len(r.SaidBy("assistant")), len(all)-1)] }
}

func submits(result any) llmtest.Script {
	return turns(llmtest.Call("submit_result", llmtest.Args{"result": result}))
}

func triage(tier string, more ...any) llmtest.Script {
	result := llmtest.Args{"tier": tier, "title": "Add double and half", "checks": []string{suite}, "assumptions": []string{"Whole numbers"}}
	for pair := range slices.Chunk(more, 2) {
		result[pair[0].(string)] = pair[1]
	}
	return submits(result)
}

func task(title, module string, criterion int, after ...int) llmtest.Args {
	return llmtest.Args{
		"title": title, "instructions": "Write " + module, "files": []string{module + ".py"}, "criteria": []int{criterion},
		"checks": []string{suite + " test_" + module}, "after": append([]int{}, after...),
	}
}

func builds(module, source, assertion string) llmtest.Reply {
	return writeFile(module+".py", source).AndCall("write_file", llmtest.Args{"path": "test_" + module + ".py", "content": unitTest(module, assertion)})
}

var (
	done        = llmtest.Say("Done, and all tests pass.")
	criteria    = []string{"double(2) is 4", "half(4) is 2"}
	buildDouble = builds("double", doubling, "double.double(2) == 4")
	buildHalf   = builds("half", "def half(n):\n    return n // 2\n", "half.half(4) == 2")
)

func concludes(conclusions ...string) llmtest.Script {
	var all []llmtest.Args
	for i, conclusion := range conclusions {
		all = append(all, llmtest.Args{"id": fmt.Sprint("AC", i+1), "conclusion": conclusion, "evidence": "I ran it."})
	}
	return submits(llmtest.Args{"criteria": all})
}

func liteStaff() staff {
	return staff{
		triager:    triage("lite"),
		planner:    submits(llmtest.Args{"criteria": criteria, "tasks": []any{task("Double", "double", 1), task("Halve", "half", 2)}}),
		doubleTask: turns(buildDouble, done), halfTask: turns(buildHalf, done),
		tester: turns(llmtest.Verdict("pass")), acceptor: concludes("met", "met"),
	}
}

func (d *desk) deliver(status int, more ...string) document {
	d.Helper()
	return d.json(status, append([]string{"deliver", "Add double and half", "--workspace", d.workspace}, more...)...)
}

// delivered checks that there is one commit and nothing left over, and gives its branch.
func (d *desk) delivered(report document, files ...string) string {
	d.Helper()
	branch := report.Get(`steps.#(path=="commit").output.branch`).Str
	d.same("commits", d.git("log", "--format=%s by %an", "main.."+branch), "Add double and half by Owner")
	var changed []string
	for name := range strings.FieldsSeq(d.git("diff", "--name-only", "main", branch)) {
		if strings.HasPrefix(name, "docs/troupe/") {
			name = "DOC " + filepath.Base(name)
		}
		changed = append(changed, name)
	}
	d.same("files", changed, files)
	d.same("worktrees", len(d.worktrees()), 0)
	return branch
}

var liteFiles = []string{"DOC acceptance.md", "DOC plan.md", "DOC qa.md", "DOC requirements.md", "double.py", "half.py", "test_double.py", "test_half.py"}

func TestAFullDeliveryMakesOneCommitAndLeavesADirtyCheckoutAsItWas(t *testing.T) {
	d := newRepository(t)
	d.put("README.md", "staged\n")
	d.git("add", "README.md")
	d.put("README.md", "staged, then changed\n")
	d.put("notes.txt", "untracked\n")
	d.put("my.local", "ignored\n")
	before := d.checkout()
	roles := liteStaff()
	roles[triager] = triage("full", "hasInterface", true, "questions", []string{"Round down?"})
	roles["You write requirements"] = submits(llmtest.Args{"goal": "Two more sums.", "criteria": criteria})
	roles["You design interfaces"] = turns(llmtest.Say("# Design\n\nTwo buttons."))
	roles["You are the architect"] = turns(llmtest.Say("# Architecture\n\nFirst, a module each."))
	roles["You are the engineering lead"] = turns(llmtest.Verdict("pass"))
	roles[planner] = submits(llmtest.Args{"tasks": []any{task("Double", "double", 1), task("Halve", "half", 2, 1)}})
	d.hire(roles)

	d.deliver(3)
	d.same("calls before the questions", len(d.model.Requests()), 1)
	report := d.answer(0, "reply", "--note", "Yes, down.").has(want{
		"output": "~**Delivered** (full)", "qa:rounds.#.verdict": `["pass"]`, "verify:assurance": `"checks passed"`,
		"qa:assurance": `"checks passed"`, "develop[0]/task:assurance": `"checks passed"`, "develop[0]/task:checkedBy": `"Check what will be committed"`,
		"develop[0]/task:title": `"T1: Double"`, "qa:task.criteria": `["AC1: double(2) is 4", "AC2: half(4) is 2"]`,
	})
	branch := d.delivered(report, slices.Insert(slices.Clone(liteFiles), 1, "DOC architecture.md", "DOC design.md")...)
	d.same("the checkout", d.checkout(), before)
	d.mentions(d.git("show", branch), "Yes, down.", "+- Whole numbers", "+- AC2: half(4) is 2", "+First, a module each.", "+**met**: I ran it.")
	d.mentions(report.Get("output").Str, "| T2: Halve | passed in round 1 | 220 | 0% |", "## Next steps", "`"+suite+"`: passed (tests: 3)")

	d.json(0, "branch", "merge", report.id()).has(want{"state": `"merged"`, "actions": `[]`})
	d.same("merged", d.read("double.py"), doubling)
	d.same("uncommitted work", d.git("status", "--porcelain")+d.read("README.md")+d.git("show", ":README.md"), "MM README.md\n?? notes.txtstaged, then changed\nstaged")
	d.same("branches", d.git("branch", "--format=%(refname:short)"), "main")
}

func TestAPatchTakesAtMostSixCalls(t *testing.T) {
	d := newRepository(t)
	d.hire(staff{triager: triage("full"), implementer: turns(llmtest.Call("read_file", llmtest.Args{"path": "calc.py"}), buildDouble, shell(suite), done)})
	report := d.deliver(0, "--tier", "patch").has(want{"usage.calls": `5`, "output": "~**Delivered** (patch)", "patch:assurance": `"checks passed"`})
	d.mentions(d.git("show", d.delivered(report, "DOC patch.md", "double.py", "test_double.py")), "+- Whole numbers", "+- `"+suite+"`")
	d.mentions(d.callsTo(triager)[0].Text, "test_calc.py", "Latest commits:\nStart")

	d.json(0, "branch", "discard", report.id()).has(want{"state": `"discarded"`})
	d.same("branches", d.git("branch", "--format=%(refname:short)"), "main")
	d.mentions(d.troupe(2, "resume", report.id(), "--from", "patch").stderr.String(), "discarded")
}

func TestADeveloperWhoCheatsIsCaught(t *testing.T) {
	breaks := "echo 'def add(a, b): return 0' > calc.py"
	for name, cheat := range map[string][2]string{
		"by claiming success":  {breaks, "check"},
		"by editing the tests": {breaks + "; sed -i s/3/0/ test_calc.py", "protect"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newRepository(t)
			d.hire(staff{triager: triage("patch"), implementer: turns(shell(cheat[0]), done)})
			d.deliver(3).has(want{"patch:rounds.#.findings.0.source": fmt.Sprintf("[%[1]q, %[1]q, %[1]q]", cheat[1]), "commit:status": `"pending"`})
			report := d.answer(1, "reject")
			d.same("branches", d.git("branch", "--format=%(refname:short)"), "main")
			d.same("worktrees", len(d.worktrees()), 1)
			d.json(0, "runs").has(want{"0.undeletable": "~in no commit"})

			kept := d.json(0, "branch", "keep", report.id()).has(want{"state": `"kept"`, "worktrees": `[]`, "changes.0.path": `"calc.py"`})
			d.same("the kept commit", d.git("log", "--format=%s", "main.."+kept.Get("name").Str), "Unfinished: Add double and half")
		})
	}
}

func TestAConflictGoesBackToItsWorker(t *testing.T) {
	d := newRepository(t)
	var started sync.WaitGroup
	started.Add(2)
	worker := func(work llmtest.Reply, line string) llmtest.Script {
		// Its first answer to the conflict leaves the markers in.
		script := turns(work, shell("echo "+line+" >> README.md"), done, done, shell(`sed -i '/^[<=>]\{7\}/d' README.md`), done)
		return func(r llmtest.Request) llmtest.Reply {
			if len(r.SaidBy("assistant")) == 0 {
				started.Done()
				started.Wait()
			}
			return script(r)
		}
	}
	roles := liteStaff()
	roles[doubleTask], roles[halfTask] = worker(buildDouble, "Doubles"), worker(buildHalf, "Halves")
	d.hire(roles)
	report := d.deliver(0)
	branch := d.delivered(report, append([]string{"README.md"}, liteFiles...)...)
	d.mentions(d.git("show", branch+":README.md"), "Doubles", "Halves", "!<<<", "!===")
	second := report.Get(`steps.#(rounds.#>1)`)
	d.same("verdicts", second.Get("rounds.#.verdict").Raw, `["pass","rework","pass","rework","pass"]`)
	d.same("tests on the merged work", second.Get("rounds.4.checks.0.tests").Int(), int64(3))
	d.mentions(d.callsTo("must merge")[0].Text, "Conflicts in README.md")
}

func withDefect(fix ...llmtest.Reply) staff {
	defect := llmtest.Finding("P1", "double(-1) gives 2")
	defect.Detect, defect.PassWhen = `python3 -B -c 'import double; print(double.double(-1))'`, "prints -2"
	roles := liteStaff()
	roles[doubleTask] = turns(builds("double", "def double(n):\n    return 2 * abs(n)\n", "double.double(2) == 4"), done)
	roles[tester] = llmtest.InTurn(shell(defect.Detect), llmtest.Verdict("rework", defect), llmtest.Verdict("pass"))
	roles[fixer] = turns(fix...)
	return roles
}

func TestADefectIsFixedInRoundTwo(t *testing.T) {
	d := newRepository(t)
	d.hire(withDefect(done, shell("sed -i 's/abs(n)/n/' double.py"), done))
	report := d.deliver(0).has(want{"qa:rounds.#.verdict": `["rework", "rework", "pass"]`, "qa:rounds.0.findings.0.state": `"fixed"`})
	branch := d.delivered(report, liteFiles...)
	d.mentions(d.git("show", branch), "F1 (P1, fixed)", "+    return 2 * n")
}

func TestADefectThatOutlastsTwoRoundsGoesToAPerson(t *testing.T) {
	d := newRepository(t)
	d.hire(withDefect(done))
	d.deliver(3).has(want{"status": `"waiting"`, "qa:rounds.#.verdict": `["rework", "rework", "rework"]`, "acceptance:status": `"pending"`})
	d.json(0, "inbox").has(want{"0.message": "~double(-1) gives 2"})
	d.same("branches", d.git("branch", "--format=%(refname:short)"), "main")
	d.mentions(d.answer(0, "approve").Get("output").Str, "Committed, with reservations", "QA left this open (P1)")
}

func TestACriterionThatIsUnverifiedIsNotAccepted(t *testing.T) {
	d := newRepository(t)
	roles := liteStaff()
	roles[acceptor] = llmtest.InTurn(concludes("met")(llmtest.Request{}), concludes("met", "unverified")(llmtest.Request{}))
	d.hire(roles)
	d.deliver(3)
	report := d.answer(1, "reject").has(want{"refused:error.message": "~AC2: half(4) is 2 (unverified)", "commit:output": `null`})
	d.mentions(d.lastCall().Text, "AC2 has no conclusion.")
	account, err := os.ReadFile(report.Get("files.0").Str)
	d.must(err)
	d.mentions(string(account), "nothing is committed", "The work was not accepted", "- AC2: half(4) is 2 (unverified)", "!- AC1",
		"| T2: Halve | succeeded |", "continues: 9 calls", "troupe branch show "+report.id())
}

func TestAKillInMidDevelopmentResumesAtTheUnfinishedTask(t *testing.T) {
	d := newRepository(t)
	var revived atomic.Bool
	roles := liteStaff()
	roles[planner] = submits(llmtest.Args{"criteria": criteria, "tasks": []any{task("Double", "double", 1), task("Halve", "half", 2, 1)}})
	roles[halfTask] = func(r llmtest.Request) llmtest.Reply {
		if len(r.ToolResults) > 0 && !revived.Load() {
			return llmtest.Hang()
		}
		return turns(buildHalf, done)(r)
	}
	d.hire(roles)
	running := d.spawn("deliver", "Add double and half", "--workspace", d.workspace)
	d.awaitCalls(6)
	running.kill()
	revived.Store(true)
	d.json(0, "branch", "show", d.newestRun()).has(want{"state": `"uncommitted"`, "changes.#.path": `["double.py", "test_double.py"]`, "worktrees.#": `2`})

	report := d.json(0, "resume", d.newestRun()).has(want{"develop[0]/task:reused": `true`, "usage.calls": `3`})
	d.mentions(report.Get("output").Str, "made 8 model calls", "| Triage | passed in round 1 | 110 |", "| T2: Halve | passed in round 1 | 220 |")
	d.delivered(report, liteFiles...)
}

func TestSetupIsApprovedOnceAndPreparesEachWorktree(t *testing.T) {
	d := newRepository(t)
	roles := liteStaff()
	roles[triager] = triage("lite", "setup", "echo 1 > deps.local; echo 2 > deps.lock; echo 3 >> README.md", "checks", []string{"test -f deps.local && " + suite + " && date +%N > report.out"})
	d.hire(roles)
	d.deliver(3)
	d.json(0, "inbox").has(want{"0.value": "~deps.local"})
	d.delivered(d.answer(0, "approve"), liteFiles...)
	d.delivered(d.deliver(0), liteFiles...)
}

func TestABrokenEnvironmentUsesUpNoRework(t *testing.T) {
	d := newRepository(t)
	d.hire(staff{triager: triage("patch", "checks", []string{"no-such-runner"})})
	d.deliver(3).has(want{"ready:status": `"waiting"`, "usage.calls": `1`})
	d.answer(1, "reject")
	d.same("worktrees", len(d.worktrees()), 0)
}

func TestAPlainFolderIsOfferedARepository(t *testing.T) {
	d := newDesk(t)
	d.put("calc.py", addition)
	d.put(".env", "KEY=1\n")
	d.cue(replies(writeFile("double.py", doubling), done), nil)
	d.deliver(2).has(want{"error.problems.0.fix": `"repository"`, "error.problems.0.message": "~is not a git repository"})
	d.same("runs", d.json(0, "runs").Get("#").Int(), int64(0))

	d.deliver(0, "--init", "--with", "developer").has(want{"commit:output.files": `["double.py"]`})
	d.same("the first commit", d.git("ls-tree", "--name-only", "HEAD"), "calc.py")
	// The repository remembers who delivers.
	d.deliver(1).has(want{"workflow": `"One agent"`, "commit:error.message": "~nothing to commit"})
}

func TestMergedWorkIsCheckedAgain(t *testing.T) {
	d := newRepository(t)
	var started sync.WaitGroup
	started.Add(2)
	d.model.Script(func(r llmtest.Request) llmtest.Reply {
		if len(r.SaidBy("assistant")) == 0 {
			started.Done()
			started.Wait()
		}
		name := strings.Trim(strings.TrimPrefix(r.SaidBy("user")[0], "Task "), ".") + ".port"
		return turns(writeFile(name, "80\n"), done, shell("echo 81 > "+name), done)(r)
	})
	const gated = `isolation: worktree, checks: [{run: 'test -z "$(sort *.port | uniq -d)"'}]`
	file := d.flow("isolation: worktree", agent("a", "builder", gated), agent("b", "builder", gated), "id: c, kind: commit, message: Ports, "+after("a, b"))
	report := d.json(0, "run", file, "--workspace", d.workspace).has(want{"steps.#(rounds.#>1).rounds.#.verdict": `["pass", "rework", "pass"]`})
	d.mentions(d.git("show", report.Get("output.sha").Str), "+80", "+81")
}
