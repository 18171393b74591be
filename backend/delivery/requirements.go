// Package delivery reads what the steps of a delivery say of its criteria, and of why it failed.
package delivery

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"troupe/backend/store"
	"troupe/backend/workflow"
)

var numbered = regexp.MustCompile(`^AC[0-9]+: `)

// Requirement is an acceptance criterion, with the conclusion on it once there is one.
type Requirement struct{ Criterion, Conclusion, Evidence string }

// Number is the name that its criterion starts with, such as AC1.
func (r Requirement) Number() string {
	return strings.TrimSuffix(numbered.FindString(r.Criterion), ": ")
}

// Requirements reads the numbered criteria that code steps give: as {criteria}, or as a list of conclusions.
func Requirements(steps []store.Step) (all []Requirement) {
	var concluded []Requirement
	for _, step := range steps {
		// What was pinned, or only handed on, is nobody's conclusion.
		if step.Kind != "code" || step.Status != workflow.Succeeded || step.Pinned || step.Disabled {
			continue
		}
		var stated struct{ Criteria []string }
		var judged []Requirement
		if json.Unmarshal(step.Output, &stated) == nil {
			for _, text := range stated.Criteria {
				all = append(all, Requirement{Criterion: text})
			}
		} else if json.Unmarshal(step.Output, &judged) == nil {
			concluded = append(concluded, judged...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(concluded, all...), func(each Requirement) bool {
		number := each.Number()
		known := seen[number]
		seen[number] = true
		return number == "" || known
	})
}
