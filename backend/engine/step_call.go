package engine

import (
	"errors"

	"troupe/backend/workflow"
)

// call sets the step's kind to work when this turn ends.
func (s *step) call(fresh bool) {
	run := s.graph.run
	given := &Step{
		Path: s.Path, Node: s.node, Document: s.graph.doc, Input: s.input, Sources: s.sources, Scope: Scope{s}, step: s,
		Title: s.Title, State: s.State, Detail: s.Detail, Children: s.Children,
		Fresh: fresh, Answer: s.Reply, Earlier: s.earlier,
		Interrupted: !fresh && s.Reply == nil && s.children == nil,
	}
	if s.children != nil {
		given.Settled, given.Results = s.children.news()
	}
	s.calling = true
	run.crowd.atWork++
	s.addCalls(1)
	run.queued = append(run.queued, func() {
		outcome := s.work(given)
		run.turns <- func() { s.returned(given, outcome) }
	})
}

func (s *step) work(given *Step) (outcome Outcome) {
	defer func() {
		if fault := recover(); fault != nil {
			outcome = Outcome{Err: workflow.Fail(workflow.InfrastructureFailure, "Troupe hit a fault of its own: %v", fault)}
		}
	}()
	if err := s.ctx.Err(); err != nil {
		return Outcome{Err: err}
	}
	return s.graph.run.Kinds.Run(s.ctx, given)
}

func (s *step) keep(given *Step) {
	s.Title, s.State, s.Detail = given.Title, given.State, given.Detail
	s.touch()
}

// acted records that the kind has taken up its answer, and what an earlier run left.
// An answer that came during the call is kept for the next.
func (s *step) acted(given *Step) {
	if s.Untouched = false; s.Reply == given.Answer {
		s.Reply = nil
	}
}

func (s *step) returned(given *Step, outcome Outcome) {
	s.calling = false
	s.graph.run.crowd.returned()
	// Work that finished as the run was interrupted is worth keeping. Any other late outcome is dropped, with
	// its State, so a kind that is carried on hears its news again. addCalls ends the step once nothing beneath it is at work.
	if end := endOf(s.ctx); end.status == "" || end.status == workflow.Interrupted && outcome.Output != nil {
		s.keep(given)
		s.acted(given)
		s.follow(given, outcome)
	} else {
		s.Title, s.Detail = given.Title, given.Detail
		s.touch()
	}
	s.addCalls(-1)
}

func (s *step) follow(given *Step, outcome Outcome) {
	if s.children != nil {
		s.children.told(given.Settled, outcome.Forget)
	}
	question, asks := errors.AsType[*workflow.Question](outcome.Err)
	switch {
	case len(outcome.Output) > workflow.MaxValueBytes:
		s.fail(workflow.Fail(workflow.WorkFailure, "The output is larger than the limit of %d MB.", workflow.MaxValueBytes>>20))
	case outcome.Output != nil:
		s.Output, s.Port = outcome.Output, outcome.Port
		s.Reused = outcome.Reused || !outcome.Anew && s.children != nil && s.children.allReused()
		// Children that were superseded are not run again, and what they wrote still stands.
		if s.Reused && s.earlier != nil && (s.children == nil || s.children.allReused()) {
			s.Within = s.earlier.Within
		}
		s.settle(workflow.Succeeded, nil)
	case asks:
		if s.Question == "" && s.Reply == nil {
			s.ask(question)
		}
		if s.children != nil || len(outcome.Children) > 0 {
			s.adopt(outcome)
		} else if s.Reply != nil {
			s.call(false)
		}
	case outcome.Err != nil:
		s.fail(workflow.FailureOf(outcome.Err))
	case given.Results != nil && len(outcome.Children) == 0:
		s.fail(workflow.Fail(workflow.InfrastructureFailure, "Troupe hit a fault of its own: %s has nothing left to wait for.", s.node.ID))
	default:
		s.adopt(outcome)
	}
}

// fail ends the step, once all that is at work beneath it has stopped.
func (s *step) fail(failure *workflow.Failure) {
	s.Error = failure
	s.stop(failure)
}
