package cli

import (
	"bufio"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"troupe/backend/service"
	"troupe/backend/workflow"
)

const (
	// consent is the Fix of the problem that commands cannot be confined here.
	consent         = "consent"
	unconfinedFlag  = "allow-unconfined"
	unconfinedUsage = "where commands cannot be confined, run them with all your rights"
)

var exitByStatus = map[workflow.Status]error{
	workflow.Failed:      exitFailed,
	workflow.Waiting:     exitWaiting,
	workflow.Cancelled:   exitStopped,
	workflow.Interrupted: exitStopped,
}

func (a *app) run() *cobra.Command {
	var (
		request service.StartRequest
		inputs  []string
	)
	command := a.command("run FILE|NAME", "Run a workflow to its end, or until it needs a person", func(args []string) (err error) {
		if request.Inputs, err = pairs("input", inputs); err != nil {
			return err
		}
		request.Workspace = absolute(request.Workspace)
		if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
			request.File = absolute(args[0])
		} else {
			request.Workflow = args[0]
			if err := a.acceptImported(args[0], &request.Accept); err != nil && service.ErrorOf(err).Code == service.NotFound {
				return &service.Error{Code: service.NotFound, Message: "There is no file named " + args[0] + ". " + err.Error()}
			} else if err != nil {
				return err
			}
		}
		return a.followWithConsent(&request.Accept, func() (string, error) { return a.Runs.Start(request) })
	})
	command.Example = `  troupe run fix.troupe.yaml --input bug="The total is off by one" --workspace .`
	flags := command.Flags()
	flags.StringArrayVarP(&inputs, "input", "i", nil, "an input, as `KEY=VALUE`; repeat it for each")
	flags.StringVarP(&request.Workspace, "workspace", "w", "", "the folder `DIR` that agents and commands work in")
	flags.BoolVar(&request.Accept, unconfinedFlag, false, unconfinedUsage)
	return command
}

// acceptImported takes the command as the yes to an imported workflow's first run, but not to running unconfined.
func (a *app) acceptImported(idOrName string, accept *bool) error {
	preflight, err := a.Runs.Preflight(idOrName)
	if err != nil || !preflight.Imported {
		return err
	}
	if len(preflight.Abilities) > 0 {
		a.log.line(plain.of("This workflow was imported, or changed by a model, and has not run like this yet. What it may do:"))
		a.log.abilities(preflight.Abilities)
		a.log.show()
	}
	*accept = *accept || preflight.Unconfined == ""
	return nil
}

func (a *app) resume() *cobra.Command {
	var (
		request service.ResumeRequest
		limits  []string
	)
	command := a.command("resume RUN", "Continue a run as a new one, reusing the work that is done", func(args []string) (err error) {
		if request.Limits, err = pairs("limit", limits); err != nil {
			return err
		}
		request.Run, request.File = args[0], absolute(request.File)
		// Resume itself says what is wrong with a run, or a workflow, that cannot be read.
		if request.Latest {
			if run, err := a.Runs.Get(request.Run); err == nil && run.WorkflowID != "" {
				_ = a.acceptImported(run.WorkflowID, &request.Accept)
			}
		}
		return a.followWithConsent(&request.Accept, func() (string, error) { return a.Runs.Resume(request) })
	})
	flags := command.Flags()
	flags.StringVar(&request.File, "workflow", "", "use this `FILE` in place of the workflow that the run had")
	flags.BoolVar(&request.Latest, "latest", false, "use the stored workflow and its roles as they are now")
	flags.StringVar(&request.From, "from", "", "run again from the step at `PATH`, even if it succeeded")
	flags.StringArrayVar(&limits, "limit", nil, "raise tokens, costUsd, calls, time or rework, as `KEY=VALUE`")
	flags.BoolVar(&request.Accept, unconfinedFlag, false, unconfinedUsage)
	command.MarkFlagsMutuallyExclusive("workflow", "latest")
	return command
}

func (a *app) answer() *cobra.Command {
	var note string
	command := a.command("answer ID approve|reject|retry|reply", "Answer an item of the inbox, and carry its run on", func(args []string) error {
		return a.follow(func() (string, error) { return a.Inbox.Answer(args[0], workflow.Action(args[1]), note) }, nil)
	})
	command.Flags().StringVar(&note, "note", "", "the `TEXT` of a reply, or a note to go with the decision")
	return command
}

func (a *app) cancel() *cobra.Command {
	return a.command("cancel RUN", "Stop a run, whichever process has it", func(args []string) error {
		if err := a.Runs.Cancel(args[0]); err != nil {
			return err
		}
		run, err := a.Runs.Report(args[0])
		if err != nil {
			return err
		}
		return a.print(run, func() { a.out.headline(run.RunSummary) })
	})
}

// followWithConsent asks a person at a terminal when all that stands in the way is their consent.
func (a *app) followWithConsent(accept *bool, start func() (string, error)) error {
	err := a.follow(start, exitWaiting)
	if err == nil || *accept || !isTerminal(os.Stdin) || !isTerminal(a.log.file) {
		return err
	}
	refusal := service.ErrorOf(err)
	if len(refusal.Problems) != 1 || !needs(refusal, consent) {
		return err
	}
	a.log.paragraph("", yellow, refusal.Problems[0].Message)
	a.log.raw("Run its commands with all your rights? [y/N] ")
	a.log.show()
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No reply is a no.
	if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
		return badInput("Nothing was run.")
	}
	*accept = true
	return a.follow(start, exitWaiting)
}

// follow starts a run, shows its progress for as long as this process has it, and prints its report.
// It ends with elsewhere if another process has the run by then, as when an answer comes just as the run begins to wait.
func (a *app) follow(start func() (string, error), elsewhere error) error {
	ctx, stop := untilSignal()
	defer stop()
	id, err := start()
	if err != nil {
		return err
	}
	if !a.watch(ctx, id) {
		if err := a.Close(); err != nil {
			return err
		}
		a.Services = service.New("")
		if err := a.Open(); err != nil {
			return err
		}
	}
	stop()
	status, err := a.printReport(id)
	if err != nil {
		return err
	} else if status == workflow.Running {
		return elsewhere
	}
	return exitByStatus[status]
}

// untilSignal ends at Ctrl-C or SIGTERM. A second one then ends the process at once.
func untilSignal() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
