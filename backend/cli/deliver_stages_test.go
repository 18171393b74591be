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
