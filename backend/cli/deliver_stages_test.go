package cli_test

import (
	"testing"

	"troupe/backend/llm/llmtest"
)

// mends answers in the first way until it is sent back, and then in the second.
func mends(first, second llmtest.Script) llmtest.Script {
	return func(r llmtest.Request) llmtest.Reply {
		if len(r.SaidBy("assistant")) == 0 {
			return first(r)
		}
		return second(r)
	}
}

func TestAFaultyTriageAndAFaultyPlanGoBack(t *testing.T) {
	d := newRepository(t)
	roles := liteStaff()
	roles[triager] = mends(triage("lite", "checks", []string{suite + " || true"}), roles[triager])
	roles[planner] = mends(submits(llmtest.Args{"criteria": criteria, "tasks": []any{task("Double", "double", 1, 1)}}), roles[planner])
	d.hire(roles)
	report := d.deliver(0).has(want{
		"triage:rounds.#.verdict": `["rework", "pass"]`, "triage:assurance": `"checks passed"`, "sketch:assurance": `"checks passed"`,
		"sketch:rounds.0.findings.#.criterion": `["No task meets criterion 2.", "Task 1 can come only after earlier tasks."]`,
	})
	d.mentions(d.callsTo(triager)[1].Text, "This cannot fail")
	d.delivered(report, liteFiles...)
}

func TestAPatchThatChangesNothingIsNotCommitted(t *testing.T) {
	d := newRepository(t)
	d.hire(staff{triager: triage("patch"), implementer: turns(done)})
	d.deliver(1).has(want{"changed:error.message": "~changed no file"})
	d.same("branches", d.git("branch", "--format=%(refname:short)"), "main")
}

func TestWorkThatAPersonAcceptsIsNotAskedAboutTwice(t *testing.T) {
	d := newRepository(t)
	d.hire(withDefect(writeFile("calc.py", "def add(a, b):\n    return 0\n"), done))
	d.deliver(3)
	report := d.answer(0, "approve")
	d.mentions(report.Get("output").Str, "Committed, with reservations", "`"+suite+"`: failed")
	d.delivered(report, append([]string{"calc.py"}, liteFiles...)...)
}

func TestADefectWithoutItsCommandGoesBackToQA(t *testing.T) {
	d := newRepository(t)
	vague := llmtest.Finding("P3", "half(1) gives 0")
	whole := vague
	whole.Detect, whole.PassWhen = `python3 -B -c 'import half; print(half.half(1))'`, "prints 0.5"
	roles := liteStaff()
	roles[tester] = turns(llmtest.Verdict("pass", vague), llmtest.Verdict("pass", whole))
	d.hire(roles)
	d.mentions(d.git("show", d.delivered(d.deliver(0), liteFiles...)), "+Passes when: prints 0.5")
}

func TestTheFullPlanOfANewProjectIsCheckedAndItsScaffoldStaysProved(t *testing.T) {
	d := newRepository(t)
	idle := task("Double", "double", 1)
	idle["checks"] = []string{"true"}
	plan := func(first llmtest.Args) llmtest.Script {
		return submits(llmtest.Args{"tasks": []any{first, task("Halve", "half", 2)}})
	}
	roles := liteStaff()
	roles[triager], roles[planner] = triage("full", "newProject", true), mends(plan(idle), plan(task("Double", "double", 1)))
	roles["You write requirements"] = submits(llmtest.Args{"goal": "Two more sums.", "criteria": criteria})
	roles["You are the architect"] = turns(writeFile("AGENTS.md", "A module each.\n"), llmtest.Say("# Architecture"))
	roles["You are the engineering lead"] = turns(llmtest.Verdict("pass"))
	d.hire(roles)
	d.deliver(0).has(want{"plan:rounds.0.findings.#.criterion": `["Task 1 has a check that cannot fail."]`, "architecture:assurance": `"checks passed"`})
}
