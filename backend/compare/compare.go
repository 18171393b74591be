// Package compare sets the steps of two runs side by side, paired by their paths.
package compare

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"troupe/backend/store"
	"troupe/backend/textdiff"
	"troupe/backend/workflow"
)

// StepPair is one step in both runs. A side is nil where the run has no such step.
type StepPair struct {
	Path  string    `json:"path"`
	Title string    `json:"title,omitempty"`
	A     *StepSide `json:"a"`
	B     *StepSide `json:"b"`
	// Differs names what is not the same: presence, status, output, verdict, role, model, persona, settings. Time and cost always differ.
	Differs []string `json:"differs"`
}

// StepSide is how one step went in one run.
type StepSide struct {
	Status     workflow.Status  `json:"status"`
	Verdict    workflow.Verdict `json:"verdict,omitempty"`
	Rounds     int              `json:"rounds,omitempty"`
	Overridden bool             `json:"overridden,omitempty"`
	Reused     bool             `json:"reused,omitempty"`
	Pinned     bool             `json:"pinned,omitempty"`
	Disabled   bool             `json:"disabled,omitempty"`
	// Ms is nil unless the step did its work in this run, and ended.
	Ms      *float64       `json:"ms"`
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
}

// StepDifference is what differs in one step, or in the runs as wholes.
type StepDifference struct {
	A *workflow.RanWith `json:"a"`
	B *workflow.RanWith `json:"b"`
	// Each is empty where both runs have the same.
	Inputs  textdiff.Diff `json:"inputs"`
	Output  textdiff.Diff `json:"output"`
	Error   textdiff.Diff `json:"error"`
	Persona textdiff.Diff `json:"persona"`
}

// Runs pairs the steps of two runs, in the order that they began, and names what differs for the runs as wholes.
func Runs(db *store.Store, runs [2]*store.Run) (_ []StepPair, differs []string, err error) {
	type paired struct {
		path  string
		place int
		sides [2]*store.Step
	}
	var pairs []*paired
	var inputs, outputs [2]workflow.Value
	byPath := map[string]*paired{}
	for side, run := range runs {
		steps, stepsErr := db.StepsIn(run, store.EveryGraph, 0)
		var inputsErr, outputErr error
		inputs[side], inputsErr = db.Inputs(run)
		outputs[side], outputErr = db.Output(run)
		err = errors.Join(err, stepsErr, inputsErr, outputErr)
		// Steps that never began come last.
		now, place := time.Now(), -1
		slices.SortStableFunc(steps, func(a, b store.Step) int { return cmp.Or(a.StartedAt, now).Compare(cmp.Or(b.StartedAt, now)) })
		for i, step := range steps {
			if side == 0 {
				place = i
			}
			// A step that only the second run has goes after the one that it followed there.
			if byPath[step.Path] == nil {
				byPath[step.Path] = &paired{path: step.Path, place: place}
				pairs = append(pairs, byPath[step.Path])
			}
			byPath[step.Path].sides[side], place = &steps[i], byPath[step.Path].place
		}
	}
	slices.SortStableFunc(pairs, func(a, b *paired) int { return a.place - b.place })
	shown := make([]StepPair, len(pairs))
	for i, pair := range pairs {
		a, b := pair.sides[0], pair.sides[1]
		shown[i] = StepPair{pair.path, cmp.Or(b, a).Title, sideOf(a), sideOf(b), differencesOf(a, b)}
	}
	return shown, namesOf(aspect{"inputs", !bytes.Equal(inputs[0], inputs[1])}, aspect{"output", !bytes.Equal(outputs[0], outputs[1])}), err
}

func sideOf(step *store.Step) *StepSide {
	if step == nil {
		return nil
	}
	side := &StepSide{step.Status, "", len(step.Rounds), step.Overridden, step.Reused, step.Pinned, step.Disabled, nil, step.Usage, step.CostUSD}
	if side.Rounds > 0 {
		side.Verdict = step.Rounds[side.Rounds-1].Verdict
	}
	if !step.EndedAt.IsZero() && !step.Reused && !step.Pinned && !step.Disabled {
		side.Ms = new(float64(step.EndedAt.Sub(step.StartedAt).Microseconds()) / 1000)
	}
	return side
}

type aspect struct {
	name    string
	differs bool
}

func namesOf(aspects ...aspect) []string {
	names := []string{}
	for _, each := range aspects {
		if each.differs {
			names = append(names, each.name)
		}
	}
	return names
}

func differencesOf(a, b *store.Step) []string {
	if a == nil || b == nil {
		return []string{"presence"}
	}
	sideA, sideB := sideOf(a), sideOf(b)
	// A step that called no model has not changed its model.
	var castA, castB workflow.RanWith
	if a.RanWith != nil && b.RanWith != nil {
		castA, castB = *a.RanWith, *b.RanWith
	}
	return namesOf(
		aspect{"status", a.Status != b.Status || a.Pinned != b.Pinned || a.Disabled != b.Disabled || failureText(a.Error) != failureText(b.Error)},
		aspect{"output", a.OutputKey != b.OutputKey || a.Port != b.Port},
		aspect{"verdict", sideA.Verdict != sideB.Verdict || sideA.Rounds != sideB.Rounds || a.Overridden != b.Overridden},
		aspect{"role", castA.Role != castB.Role},
		aspect{"model", castA.Model != castB.Model},
		aspect{"persona", castA.Persona != castB.Persona},
		aspect{"settings", castA.Effort != castB.Effort || castA.MaxOutputTokens != castB.MaxOutputTokens || castA.Tools != castB.Tools})
}

func failureText(failure *workflow.Failure) string {
	return cmp.Or(failure, &workflow.Failure{}).Message
}

// Step shows how one step differs between two runs or, with no path, how their inputs and outputs do.
func Step(db *store.Store, runs [2]*store.Run, path string) (_ StepDifference, err error) {
	var inputs [2]workflow.Value
	var steps [2]workflow.Step
	for side, run := range runs {
		var inputsErr, outputErr error
		if path == "" {
			inputs[side], inputsErr = db.Inputs(run)
			steps[side].Output, outputErr = db.Output(run)
			steps[side].Error = run.Failure
		} else if step, missing := db.Step(run, path); missing == nil {
			steps[side] = step.Step
		} else if !errors.Is(missing, store.ErrNotFound) {
			outputErr = missing
		}
		err = errors.Join(err, inputsErr, outputErr)
	}
	one, other := steps[0], steps[1]
	difference := StepDifference{
		A: one.RanWith, B: other.RanWith, Inputs: textdiff.OfValues(inputs[0], inputs[1]), Output: textdiff.OfValues(one.Output, other.Output),
		Error: textdiff.OfTexts(failureText(one.Error), failureText(other.Error)),
	}
	if one.RanWith != nil && other.RanWith != nil {
		difference.Persona = textdiff.OfTexts(one.RanWith.Persona, other.RanWith.Persona)
	}
	return difference, err
}
