// Package cli is the troupe command: it reads arguments, calls the services and prints what they give.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"troupe/backend/service"
)

// exitStatus, as an error, ends a command that has already said all that there is to say.
type exitStatus int

const (
	exitFailed   exitStatus = 1
	exitBadInput exitStatus = 2
	exitWaiting  exitStatus = 3
	exitStopped  exitStatus = 4
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

type app struct {
	*service.Services
	out, log *screen
	json     bool
	// parsed is set once the arguments have been accepted. Any error before that is one of usage.
	parsed bool
}

// Main runs one command and gives its exit status.
func Main(args []string) int {
	a := &app{Services: service.New(""), out: newScreen(os.Stdout), log: newScreen(os.Stderr)}
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if err != nil && !a.parsed {
		a.json = slices.Contains(args, "--json") // Parsing may have stopped short of it.
		err = badInput("%s\nSee `%s --help`.", strings.TrimSpace(err.Error()), command.CommandPath())
	}
	return int(a.finish(err))
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "troupe",
		Long: "Troupe runs teams of AI agents. This command shares its data with the window: in $TROUPE_HOME, or your data folder.\n\n" +
			"Exit status: 0 done, 1 failed, 2 bad input and nothing ran, 3 waiting for a person, 4 cancelled or interrupted.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document on stdout, and nothing else")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Runs", a.run(), a.resume(), a.cancel(), a.runs(), a.show(), a.inbox(), a.answer())
	group("From a sentence to a commit", a.deliver(), a.branch())
	group("Workflows", a.validate(), a.importFile(), a.export(),
		a.workflows().commands(a, "List and delete stored workflows"), a.roles().commands(a, "List and delete the library's roles"))
	group("Unattended runs", a.schedule(), a.webhook(), a.serve(), a.mcp(), a.backgroundService())
	group("Setting up", a.providers().commands(a, "Connect, list and delete services that have models", a.providerAdd()),
		a.secrets().commands(a, "Store, list and delete secrets for workflows to use", a.secretSet()), a.backup(), a.restore(), a.doctor())
	a.offerVersion(root)
	a.completeArguments(root)
	return root
}

// command has the services open while do runs.
func (a *app) command(use, short string, do func(args []string) error) *cobra.Command {
	return a.unopened(use, short, func(args []string) error {
		if err := a.Open(); err != nil {
			return err
		}
		return do(args)
	})
}

// unopened takes its arguments from use: one for each word in capitals or list of choices.
func (a *app) unopened(use, short string, do func(args []string) error) *cobra.Command {
	wanted := strings.Fields(use)[1:]
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < len(wanted) {
				return fmt.Errorf("Missing %s.", strings.Join(wanted[len(args):], " and "))
			} else if len(args) > len(wanted) {
				return fmt.Errorf("Unexpected argument %q.", args[len(wanted)])
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			a.parsed = true
			err := do(args)
			if closing := a.Close(); err == nil {
				return closing
			}
			return err
		},
	}
}

// parent refuses an unknown subcommand, for which cobra would print help and succeed.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("Missing a subcommand.") },
	}
	command.AddCommand(children...)
	return command
}

// print writes a command's result: the document with --json, and otherwise what forPeople writes.
func (a *app) print(document any, forPeople func()) error {
	if a.json {
		return a.out.json(document)
	}
	forPeople()
	return a.out.flush()
}

func (a *app) finish(err error) exitStatus {
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		return status
	}
	refusal := service.ErrorOf(err)
	a.log.paragraph("", red, refusal.Message)
	for _, problem := range refusal.Problems {
		a.log.paragraph("  ", plain, problem.String())
	}
	for _, fix := range fixes {
		if needs(refusal, fix.place) {
			a.log.line(dim.of(fix.hint))
		}
	}
	a.log.show()
	if a.json {
		_ = a.out.json(map[string]any{"error": refusal}) // The cause is on stderr already.
	}
	if refusal.Code == service.Internal {
		return exitFailed
	}
	return exitBadInput
}

// fixes gives the command line's way to each place that a Problem's Fix can name.
var fixes = []struct{ place, hint string }{
	{"models", "To connect a model: troupe provider add NAME --kind KIND --key-env VAR --default-model ID"},
	{"repository", "To do that: troupe branch init DIR"},
	{"secrets", "To store a secret: troupe secret set NAME"},
	{consent, "To run its commands unconfined, add --" + unconfinedFlag + "."},
}

func needs(refusal *service.Error, place string) bool {
	for _, problem := range refusal.Problems {
		if problem.Fix == place {
			return true
		}
	}
	return false
}

func badInput(format string, args ...any) error {
	return &service.Error{Code: service.Invalid, Message: fmt.Sprintf(format, args...)}
}
