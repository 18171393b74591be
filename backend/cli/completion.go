package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"troupe/backend/report"
	"troupe/backend/service"
)

// completeArguments lets a shell complete each command's arguments, going by their names in its usage.
func (a *app) completeArguments(command *cobra.Command) {
	for _, child := range command.Commands() {
		a.completeArguments(child)
	}
	wanted := strings.Fields(command.Use)[1:]
	if command.HasSubCommands() {
		return
	}
	command.ValidArgsFunction = func(_ *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(given) >= len(wanted) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		switch argument := wanted[len(given)]; {
		case argument == "FILE":
			return nil, cobra.ShellCompDirectiveDefault
		case argument == "DIR":
			return nil, cobra.ShellCompDirectiveFilterDirs
		case argument == "FILE|NAME":
			// A shell falls back on files when no name fits.
			return a.candidates(a.workflows().names, typed), cobra.ShellCompDirectiveDefault
		case argument == "RUN":
			return a.candidates(a.recentRuns, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		case argument == "ID":
			return a.candidates(a.openQuestions, typed), cobra.ShellCompDirectiveNoFileComp
		case strings.Contains(argument, "|"):
			return strings.Split(argument, "|"), cobra.ShellCompDirectiveNoFileComp
		case argument == "NAME":
			names := map[string]func() ([]string, error){"provider": a.providers().names, "secret": a.secrets().names, "role": a.roles().names}[command.Parent().Name()]
			if names == nil {
				names = a.workflows().names
			}
			return a.candidates(names, typed), cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

// candidates gives those that start as typed. A failure gives none, since a shell could not show it.
func (a *app) candidates(list func() ([]string, error), typed string) []string {
	defer func() { _ = a.Close() }()
	if a.Open() != nil {
		return nil
	}
	all, _ := list()
	// A line break would make two candidates of one.
	return slices.DeleteFunc(all, func(each string) bool { return !strings.HasPrefix(each, typed) || strings.ContainsAny(each, "\r\n") })
}

func (a *app) recentRuns() (ids []string, err error) {
	runs, err := a.Runs.List(service.RunQuery{Limit: runsOnAScreen})
	for _, run := range runs {
		ids = append(ids, cobra.CompletionWithDesc(run.ID, report.Line(fmt.Sprintf("%s, %s", run.Workflow, run.Status))))
	}
	return ids, err
}

func (a *app) openQuestions() (ids []string, err error) {
	items, err := a.Inbox.List()
	for _, item := range items {
		ids = append(ids, cobra.CompletionWithDesc(item.ID, report.Line(item.Workflow+" at "+item.Step)))
	}
	return ids, err
}
