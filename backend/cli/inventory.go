package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"troupe/backend/report"
	"troupe/backend/service"
)

// inventory is one sort of named thing, which the command line can list, delete and complete.
type inventory[T any] struct {
	noun, howToAdd string
	list           func() ([]T, error)
	// describe gives a thing's name, what else its row shows, and what would break without it.
	describe func(T) (name string, details, users []string)
	remove   func(T) error
}

func (a *app) providers() inventory[service.Provider] {
	return inventory[service.Provider]{
		noun: "provider", howToAdd: "troupe provider add NAME --kind KIND", list: a.Providers.List,
		describe: func(each service.Provider) (string, []string, []string) {
			key := "no key"
			if each.KeyEnv != "" {
				key = "key in $" + each.KeyEnv
			} else if each.HasKey {
				key = "key stored"
			}
			return each.Name, []string{each.Kind, each.URL, key}, each.UsedBy
		},
		remove: func(each service.Provider) error { return a.Providers.Delete(each.Name) },
	}
}

func (a *app) secrets() inventory[service.Secret] {
	return inventory[service.Secret]{
		noun: "secret", howToAdd: "troupe secret set NAME", list: a.Secrets.List,
		describe: func(each service.Secret) (string, []string, []string) { return each.Name, nil, each.UsedBy },
		remove:   func(each service.Secret) error { return a.Secrets.Delete(each.Name) },
	}
}

func (a *app) roles() inventory[service.Role] {
	return inventory[service.Role]{
		noun: "role", howToAdd: "troupe import FILE", list: a.Roles.List,
		describe: func(each service.Role) (string, []string, []string) {
			return each.Name, []string{cmp.Or(each.Model, "default model"), cmp.Or(string(each.Tools), "read-only")}, each.UsedBy
		},
		remove: func(each service.Role) error { return a.Roles.Delete(each.Name, true) },
	}
}

func (a *app) workflows() inventory[service.WorkflowSummary] {
	return inventory[service.WorkflowSummary]{
		noun: "workflow", howToAdd: "troupe import FILE", list: a.Workflows.List,
		describe: func(each service.WorkflowSummary) (string, []string, []string) {
			last := "never run"
			if each.LastRun != nil {
				last = fmt.Sprintf("%s %s", each.LastRun.Status, humanize.Time(each.LastRun.StartedAt))
			}
			return each.Name, []string{report.Count(each.Nodes, "node"), last}, each.CalledBy
		},
		remove: func(each service.WorkflowSummary) error { return a.Workflows.Delete(each.ID) },
	}
}

// commands gives `troupe NOUN`, with list and delete after the subcommands that are particular to it.
func (v inventory[T]) commands(a *app, short string, particular ...*cobra.Command) *cobra.Command {
	return parent(v.noun, short, append(particular, v.listCommand(a), v.deleteCommand(a))...)
}

func (v inventory[T]) listCommand(a *app) *cobra.Command {
	return a.command("list", "List the "+v.noun+"s", func([]string) error {
		things, err := v.list()
		if err != nil {
			return err
		}
		return a.print(listed(things), func() {
			if len(things) == 0 {
				a.out.line(plain.of("There is no " + v.noun + " yet. To add one: " + v.howToAdd))
			}
			var rows [][]span
			for _, thing := range things {
				name, details, users := v.describe(thing)
				row := []span{bold.of(name)}
				for _, detail := range details {
					row = append(row, plain.of(detail))
				}
				if len(users) > 0 {
					row = append(row, dim.of("used by "+strings.Join(users, ", ")))
				}
				rows = append(rows, row)
			}
			a.out.table("", rows, nil)
		})
	})
}

func (v inventory[T]) deleteCommand(a *app) *cobra.Command {
	var force bool
	command := a.command("delete NAME", "Delete a "+v.noun+" for good", func(args []string) error {
		things, err := v.list()
		if err != nil {
			return err
		}
		at := slices.Index(v.namesOf(things), args[0])
		if at < 0 {
			return &service.Error{Code: service.NotFound, Message: fmt.Sprintf("There is no %s named %s. See `troupe %[1]s list`.", v.noun, args[0])}
		}
		if _, _, users := v.describe(things[at]); len(users) > 0 && !force {
			return &service.Error{Code: service.Conflict, Message: fmt.Sprintf("The %s %s is used by %s. To delete it anyway, add --force.", v.noun, args[0], strings.Join(users, ", "))}
		}
		if err := v.remove(things[at]); err != nil {
			return err
		}
		return a.print(map[string]string{"name": args[0]}, func() { a.out.line(plain.of("Deleted the " + v.noun + " " + args[0] + ".")) })
	})
	command.Flags().BoolVar(&force, "force", false, "delete it even if something uses it")
	return command
}

func (v inventory[T]) names() ([]string, error) {
	things, err := v.list()
	return v.namesOf(things), err
}

func (v inventory[T]) namesOf(things []T) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i], _, _ = v.describe(thing)
	}
	return names
}
