package service

import (
	"slices"

	"troupe/backend/edit"
	"troupe/backend/library"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// TemplateNeed is one thing that a template takes before it can run.
type TemplateNeed struct {
	Template string `json:"template"`
	// Kind is model, secret, search, program, folder or repository.
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
	// Lack is set while this machine does not have it. A folder is chosen for each run, and never lacks.
	Lack *workflow.Problem `json:"lack,omitempty"`
}

// TemplateNeeds lists what each template takes, and which of that is still to be set up.
func (w *Workflows) TemplateNeeds() ([]TemplateNeed, error) {
	preferences, err := w.preferences()
	if err != nil {
		return nil, err
	}
	have, err := w.supplies(preferences.DefaultModel)
	if err != nil {
		return nil, err
	}
	all := []TemplateNeed{}
	for _, template := range library.Templates() {
		for _, need := range nodes.Needs(edit.WithRoles(template.Document, library.Roles())) {
			listed := TemplateNeed{Template: template.ID, Kind: needWord(need, template.Document), Name: need.Name}
			if listed.Kind == "" || slices.ContainsFunc(all, func(other TemplateNeed) bool { other.Lack = nil; return other == listed }) {
				continue
			}
			if lack := have.lack(need); lack.Message != "" {
				listed.Lack = &lack
			}
			all = append(all, listed)
		}
	}
	return all, nil
}

// needWord is empty for what a person need not know of, since Troupe brings it along.
func needWord(need nodes.Need, doc *workflow.Document) string {
	switch {
	case need.Kind == nodes.NeedsModel:
		return "model"
	case need.Kind == nodes.NeedsSecret:
		return "secret"
	case need.Kind == nodes.NeedsTool && need.Name == "web_search":
		return "search"
	case need.Kind == nodes.NeedsLanguage && need.Name == "python":
		return "program"
	case need.Kind == nodes.NeedsWorkspace && doc.Isolation != "":
		return "repository"
	case need.Kind == nodes.NeedsWorkspace:
		return "folder"
	}
	return ""
}
