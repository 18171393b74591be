package service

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

// Comparison sets two runs side by side. Steps are paired by their paths.
type Comparison struct {
	A     RunSummary `json:"a"`
	B     RunSummary `json:"b"`
	Steps []StepPair `json:"steps"`
	// Differs names what is not the same for the runs as wholes: inputs, output.
	Differs []string `json:"differs"`
}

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

func (c *core) findBoth(a, b string) (runs [2]*store.Run, err error) {
	if runs[0], err = c.findRun(a); err == nil {
		runs[1], err = c.findRun(b)
	}
	return runs, err
}

// Compare pairs the steps of two runs, in the order that they began.
func (r *Runs) Compare(a, b string) (Comparison, error) {
	runs, err := r.findBoth(a, b)
	if err != nil {
		return Comparison{}, err
	}
	type paired struct {
		path  string
		place int
		sides [2]*store.Step
	}
	var pairs []*paired
	var inputs, outputs [2]workflow.Value
	byPath := map[string]*paired{}
	for side, run := range runs {
		steps, stepsErr := r.db.StepsIn(run, store.EveryGraph, 0)
		var inputsErr, outputErr error
		inputs[side], inputsErr = r.db.Inputs(run)
		outputs[side], outputErr = r.db.Output(run)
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
	summaries, summariesErr := r.summaries(*runs[0], *runs[1])
	return Comparison{
		A: summaries[0], B: summaries[1],
		Steps: listOf(pairs, func(pair *paired) StepPair {
			a, b := pair.sides[0], pair.sides[1]
			return StepPair{pair.path, cmp.Or(b, a).Title, sideOf(a), sideOf(b), differencesOf(a, b)}
		}),
		Differs: namesOf(aspect{"inputs", !bytes.Equal(inputs[0], inputs[1])}, aspect{"output", !bytes.Equal(outputs[0], outputs[1])}),
	}, errors.Join(err, summariesErr)
}

func sideOf(step *store.Step) *StepSide {
	if step == nil {
		return nil
	}
	card := cardOf(*step)
	side := &StepSide{card.Status, card.Verdict, card.Rounds, card.Overridden, card.Reused, card.Pinned, card.Disabled, nil, card.Usage, card.CostUSD}
	if !card.EndedAt.IsZero() && !card.Reused && !card.Pinned && !card.Disabled {
		side.Ms = new(float64(card.EndedAt.Sub(card.StartedAt).Microseconds()) / 1000)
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

// CompareStep shows how one step differs between two runs or, with no path, how their inputs and outputs do.
func (r *Runs) CompareStep(a, b, path string) (StepDifference, error) {
	runs, err := r.findBoth(a, b)
	if err != nil {
		return StepDifference{}, err
	}
	var inputs [2]workflow.Value
	var steps [2]workflow.Step
	for side, run := range runs {
		var inputsErr, outputErr error
		if path == "" {
			inputs[side], inputsErr = r.db.Inputs(run)
			steps[side].Output, outputErr = r.db.Output(run)
			steps[side].Error = run.Failure
		} else if step, missing := r.db.Step(run, path); missing == nil {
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
