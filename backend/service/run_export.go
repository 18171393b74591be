package service

import (
	"troupe/backend/report"
	"troupe/backend/workspace"
)

// Export gives a run as one self-contained "html" or "markdown" file.
func (r *Runs) Export(id, format string) (Exported, error) {
	write, extension := report.HTML, ".html"
	if format == "markdown" {
		write, extension = report.Markdown, ".md"
	} else if format != "html" {
		return Exported{}, badField("format", "A run exports as html or markdown, not %s.", format)
	}
	record, err := r.Report(id)
	if err != nil {
		return Exported{}, err
	}
	run := report.Run{
		ID: record.ID, Workflow: record.Workflow, Status: record.Status, Trigger: record.StartedBy(), StartedAt: record.StartedAt, EndedAt: record.EndedAt,
		Workspace: record.Workspace, Error: record.Error, Inputs: record.Inputs, Output: record.Output, Files: record.Files,
		Usage: record.Usage, CostUSD: record.CostUSD, Steps: record.Steps,
		Roles:   listOf(record.Roles, func(role RoleUsage) report.RoleUsage { return report.RoleUsage(role) }),
		Changes: func(before, after string) ([]workspace.Change, error) { return r.Changes(id, before, after) },
	}
	if record.ResumedFrom != nil {
		run.ResumedFrom = *record.ResumedFrom
	}
	return Exported{fileStem(record.Workflow) + "-" + id + extension, write(run)}, nil
}
