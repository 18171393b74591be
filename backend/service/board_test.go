package service

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func newBoardDesk(t *testing.T) *desk {
	d := newDesk(t)
	for _, name := range []string{"scribe", "judge"} {
		require.NoError(t, d.Roles.Save("", workflow.Role{Name: name, Color: "#2f9e6e", Persona: "You are the " + name + ".", Tools: workflow.NoTools}))
	}
	d.model.Script(llmtest.InTurn(llmtest.Say("fine")))
	return d
}

// ledger gives the titles in each state that has any.
func (d *desk) ledger(query BoardQuery) map[string][]string {
	titles := map[string][]string{}
	for _, column := range must(d.Board.List(query)) {
		for _, card := range column.Cards {
			require.Equal(d.t, column.State, card.State)
			titles[column.State] = append(titles[column.State], card.Title)
		}
	}
	return titles
}

func TestAnAgentsStepIsACard(t *testing.T) {
	d := newBoardDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("draft"), llmtest.Verdict(workflow.Rework, llmtest.Finding("P1", "long")), llmtest.Say("short"), llmtest.Verdict(workflow.Pass)))
	report := d.run(d.add("Essay", `nodes:
	- {id: pick, kind: if, condition: "true"}
	- {id: write, title: Write it, kind: agent, role: scribe, prompt: Go., dependsOn: [pick.true], review: {role: judge, criteria: [Is short]}}
	- {id: never, kind: agent, prompt: Go., dependsOn: [pick.false]}`))
	assert.Equal(t, map[string][]string{CardDone: {"Write it"}}, d.ledger(BoardQuery{}))
	card := must(d.Board.List(BoardQuery{State: CardDone}))[0].Cards[0]
	assert.Equal(t, []any{"scribe", "judge", 1, []string{"Is short"}, workflow.Pass, 2, report.Usage},
		[]any{card.Assignee, card.Reviewer, card.Attempt, card.Criteria, card.Step.Verdict, card.Step.Rounds, card.Usage})
	assert.Equal(t, card, must(d.Board.Get(card.ID)))
	refusedAs(t, Conflict, "run's record", d.Board.Delete(card.ID))
	refusedAs(t, Conflict, "cannot be moved", d.Board.Move(card.ID, CardToDo))
	refusedAs(t, NotFound, "no card", errorOf(d.Board.Get(report.ID+"/pick")))

	require.NoError(t, d.Runs.Delete(report.ID))
	assert.Empty(t, d.ledger(BoardQuery{}))
}

func TestAResumedRunShowsEachPieceOfWorkOnce(t *testing.T) {
	d := newBoardDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Say("one"), llmtest.Refuse(400, "no"), llmtest.Say("fine")))
	failed := d.run(d.add("Chain", `nodes:
	- {id: a, kind: agent, prompt: Go.}
	- {id: b, kind: agent, prompt: Go., dependsOn: [a]}`))
	assert.Equal(t, map[string][]string{CardDone: {"a"}, CardStopped: {"b"}}, d.ledger(BoardQuery{}))

	resumed := d.resume(ResumeRequest{Run: failed.ID})
	assert.Equal(t, map[string][]string{CardDone: {"b", "a"}}, d.ledger(BoardQuery{}))
	assert.Equal(t, 1, must(d.Board.List(BoardQuery{State: CardDone}))[0].Cards[1].Usage.Calls, "the card is the step that did the work")
	assert.ElementsMatch(t, []string{"a", "b"}, d.ledger(BoardQuery{Run: resumed.ID})[CardDone])
	assert.Equal(t, map[string][]string{CardDone: {"a"}, CardStopped: {"b"}}, d.ledger(BoardQuery{Run: failed.ID}))
}

func TestTheBoardFiltersAndPages(t *testing.T) {
	d := newBoardDesk(t)
	// A record this large is kept in a file.
	require.NoError(t, d.Roles.Save("judge", workflow.Role{Name: "judge", Persona: strings.Repeat("Be fair. ", 10_000)}))
	d.run(d.add("Many", "nodes: [{id: each, kind: loop, count: 7, body: [{id: a, title: 'n{{ item }}', kind: agent, role: scribe, prompt: Go.}]}]"))
	first := must(d.Runs.List(RunQuery{}))[0].ID
	d.finish(must(d.Runs.Start(StartRequest{Workflow: d.add("One", "nodes: [{id: lone, kind: agent, role: judge, prompt: Go.}]"), Accept: true})))
	own := must(d.Board.Add(CardForm{Title: "Mine", Role: "judge", Workspace: d.folder}, CardBacklog))

	assert.Equal(t, map[string][]string{CardBacklog: {"Mine"}, CardDone: {"lone"}}, d.ledger(BoardQuery{Role: "judge"}))
	assert.Equal(t, map[string][]string{CardDone: {"lone"}}, d.ledger(BoardQuery{Workflow: "One"}))
	assert.Equal(t, map[string][]string{CardBacklog: {"Mine"}}, d.ledger(BoardQuery{Role: "judge", Workspace: own.Workspace}))
	assert.Equal(t, BoardChoices{[]string{own.Workspace}, []string{"Many", "One"}, []string{"judge", "scribe"}}, must(d.Board.Choices()))

	var paged []string
	for offset := 0; offset < 12; offset += 3 {
		query := BoardQuery{State: CardDone, Run: first, Offset: offset, Limit: 3}
		assert.Equal(t, 7, must(d.Board.List(query))[0].Total)
		paged = append(paged, d.ledger(query)[CardDone]...)
	}
	assert.Equal(t, []string{"n6", "n5", "n4", "n3", "n2", "n1", "n0"}, paged)
	refusedAs(t, Invalid, "no state", errorOf(d.Board.List(BoardQuery{State: "later"})))
	refusedAs(t, Invalid, "negative", errorOf(d.Board.List(BoardQuery{Offset: -1})))
}

func TestAPersonWritesMovesAndDeletesACard(t *testing.T) {
	d := newBoardDesk(t)
	card := must(d.Board.Add(CardForm{Title: " Tidy\n up ", Criteria: []string{" Neat ", ""}}, ""))
	assert.Equal(t, []any{"Tidy up", []string{"Neat"}, CardToDo, []string{CardBacklog, CardDone}}, []any{card.Title, card.Criteria, card.State, card.Moves})
	require.NoError(t, d.Board.Edit(card.ID, CardForm{Title: "Tidy"}))
	require.NoError(t, d.Board.Move(card.ID, CardDone))
	assert.Equal(t, map[string][]string{CardDone: {"Tidy"}}, d.ledger(BoardQuery{}))

	refusedAs(t, Invalid, "follow from its run", d.Board.Move(card.ID, CardWorking))
	refusedAs(t, Invalid, "needs a title", d.Board.Edit(card.ID, CardForm{Title: " "}))
	refusedAs(t, Invalid, "no role named nobody", d.Board.Edit(card.ID, CardForm{Title: "Tidy", Reviewer: "nobody"}))
	refusedAs(t, Invalid, "at most 1 MB", d.Board.Edit(card.ID, CardForm{Title: "Tidy", Instructions: strings.Repeat("x", 1<<20)}))
	refusedAs(t, Invalid, "Choose the role", errorOf(d.Board.Hand(card.ID, "", "", false)))
	refusedAs(t, Invalid, "not a folder", errorOf(d.Board.Hand(card.ID, "scribe", d.folder+"/none", false)))

	require.NoError(t, d.Board.Delete(card.ID))
	refusedAs(t, NotFound, "no card", d.Board.Delete(card.ID))
}

func TestAHandedCardFollowsItsRuns(t *testing.T) {
	d := newBoardDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Hang(), llmtest.Say("fine"), llmtest.Verdict(workflow.Pass)))
	const title = "Explain {{ 1 + 1 }}"
	card := must(d.Board.Add(CardForm{Title: title, Instructions: "Keep {{ secrets.X }}.", Reviewer: "judge", Criteria: []string{"{{ plain }}"}}, ""))
	run := must(d.Board.Hand(card.ID, "scribe", d.folder, false))
	d.until(func() bool {
		return len(d.model.Requests()) == 1 && len(d.ledger(BoardQuery{Run: run, Role: "scribe"})) == 1
	})
	assert.Equal(t, []string{title + "\n\nKeep {{ secrets.X }}.\n\nAcceptance criteria:\n- {{ plain }}"}, d.model.Requests()[0].SaidBy("user"))
	assert.Equal(t, map[string][]string{CardWorking: {title}}, d.ledger(BoardQuery{}))
	assert.Empty(t, must(d.Board.Get(card.ID)).Moves)
	for _, err := range []error{d.Board.Delete(card.ID), d.Board.Delete(run + "/task"), d.Board.Move(card.ID, CardDone), d.Board.Edit(card.ID, card.CardForm)} {
		refusedAs(t, Conflict, "scribe is still working on it", err)
	}

	require.NoError(t, d.Runs.Cancel(run))
	assert.Equal(t, map[string][]string{CardStopped: {title}}, d.ledger(BoardQuery{}))
	require.NoError(t, d.Board.Move(card.ID, CardBacklog))
	assert.Equal(t, map[string][]string{CardBacklog: {title}}, d.ledger(BoardQuery{}))

	resumed := d.resume(ResumeRequest{Run: run})
	done := must(d.Board.Get(card.ID))
	assert.Equal(t, []any{CardDone, resumed.ID, 1, workflow.Pass}, []any{done.State, done.Run, done.Attempt, done.Step.Verdict})
	assert.GreaterOrEqual(t, done.Usage.Calls, 2)
	assert.Contains(t, d.model.Requests()[2].Text, "Criteria:\n- {{ plain }}")

	require.NoError(t, d.Runs.Delete(resumed.ID))
	assert.Equal(t, map[string][]string{CardDone: {title}}, d.ledger(BoardQuery{}), "it outlives its run")
	require.NoError(t, d.Board.Delete(card.ID))
	assert.Empty(t, d.ledger(BoardQuery{}))
}

func TestACardIsHandedOverOnce(t *testing.T) {
	d := newBoardDesk(t)
	d.model.Script(llmtest.InTurn(llmtest.Hang()))
	card := must(d.Board.Add(CardForm{Title: "Once", Role: "scribe"}, ""))
	var started atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := d.Board.Hand(card.ID, "", "", false); err == nil {
				started.Add(1)
			}
		})
	}
	all.Wait()
	assert.EqualValues(t, 1, started.Load())
	assert.Len(t, must(d.Runs.List(RunQuery{})), 1)
}

func TestATeamsTasksAreCardsBeforeTheyStart(t *testing.T) {
	d := newBoardDesk(t)
	plan := llmtest.Call("add_member", llmtest.Args{"name": "ann", "role": "scribe"})
	for i, after := range [][]string{nil, {"t0"}} {
		plan = plan.AndCall("create_task", llmtest.Args{"id": fmt.Sprint("t", i), "instructions": "Do it.", "assignee": "ann", "dependsOn": after})
	}
	d.model.Script(llmtest.InTurn(plan, llmtest.Say("Go."), llmtest.Hang(), llmtest.Say("fine")))
	run := d.start(d.add("Crew", "nodes: [{id: crew, kind: team, prompt: Lead.}]"))
	d.until(func() bool { return len(d.model.Requests()) == 3 && len(d.ledger(BoardQuery{Role: "scribe"})) == 2 })
	assert.Equal(t, map[string][]string{CardToDo: {"t1"}, CardWorking: {"t0"}}, d.ledger(BoardQuery{Role: "scribe"}))
	next := must(d.Board.Get(run + "/crew/t1"))
	assert.Equal(t, []any{"ann", "#2f9e6e", 0, "crew"}, []any{next.Assignee, next.Color, next.Attempt, next.Team})
	assert.Equal(t, "captain", must(d.Board.Get(run+"/crew")).Assignee)

	require.NoError(t, d.Runs.Cancel(run))
	d.resume(ResumeRequest{Run: run})
	after := d.ledger(BoardQuery{})
	assert.Len(t, after, 1)
	assert.ElementsMatch(t, []string{"crew", "t0", "t1"}, after[CardDone])
}

func TestADefectStaysACardOnceItsBranchIsDecided(t *testing.T) {
	d := repositoryDesk(t, llmtest.Finding("P1", "It is wrong"))
	run := d.run(d.add("Change", changeAndCommit))
	assert.Len(t, d.ledger(BoardQuery{})[CardWaiting], 2)
	assert.Equal(t, "It is wrong", must(d.Board.Get(run.ID+"/change#F1")).Instructions)

	d.answer(workflow.Approve, "")
	assert.Len(t, d.ledger(BoardQuery{})[CardBacklog], 1)
	must(d.Branches.Keep(run.ID))
	assert.Len(t, d.ledger(BoardQuery{})[CardBacklog], 1)
}

func TestABlockedStepsCardHasItsTitle(t *testing.T) {
	d := newBoardDesk(t)
	d.run(d.add("Chain", `nodes:
	- {id: fails, kind: code, code: throw 1}
	- {id: qa, title: "QA: {{ input }}", kind: agent, prompt: Go., dependsOn: [fails]}
	- {id: accept, title: Acceptance, kind: agent, prompt: Go., dependsOn: [qa]}`))
	assert.ElementsMatch(t, []string{"QA: …", "Acceptance"}, d.ledger(BoardQuery{})[CardStopped])
}

func TestATrialsStepsAreCardsOnlyOfItsOwnRun(t *testing.T) {
	d := newBoardDesk(t)
	id := d.add("One", "nodes: [{id: a, kind: agent, prompt: Go.}]")
	trial := d.try(id, "only", "a")
	assert.Empty(t, d.ledger(BoardQuery{}))
	assert.Empty(t, d.ledger(BoardQuery{Workflow: "One"}))
	assert.Equal(t, map[string][]string{CardDone: {"a"}}, d.ledger(BoardQuery{Run: trial.ID}))
	d.run(id)
	assert.Equal(t, 1, must(d.Board.List(BoardQuery{State: CardDone}))[0].Total)
}
