package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"troupe/backend/service"
	"troupe/backend/workspace"
)

func (a *app) deliver() *cobra.Command {
	var (
		request        service.DeliverRequest
		makeRepository bool
	)
	command := a.command("deliver REQUEST", "Take a requirement to one checked commit, on a branch of its own", func(args []string) error {
		request.Request, request.Folder = args[0], absolute(request.Folder)
		if makeRepository {
			if err := a.Branches.MakeRepository(request.Folder); err != nil {
				return err
			}
		}
		var id string
		err := a.followWithConsent(&request.Accept, func() (_ string, err error) {
			id, err = a.Deliver.Start(request)
			return id, err
		})
		if id != "" && !a.json {
			a.log.line(dim.of("To read the diff: troupe branch show " + id))
			a.log.show()
		}
		return err
	})
	command.Example = `  troupe deliver "Let the export command write CSV"`
	flags := command.Flags()
	flags.StringVarP(&request.Folder, "workspace", "w", ".", "the repository's folder `DIR`")
	flags.StringVar(&request.Tier, "tier", "", "patch, lite or full, in place of triage's `TIER`")
	flags.StringVar(&request.Choice, "with", "", "the `NAME` of a copy of Deliver, or of a role; the repository remembers it")
	flags.BoolVar(&makeRepository, "init", false, "first make the folder a repository with a commit, if it is none")
	flags.BoolVar(&request.Accept, unconfinedFlag, false, unconfinedUsage)
	return command
}

func (a *app) branch() *cobra.Command {
	// The services are opened only once a command runs.
	on := func(use, short string, act func(*service.Branches, string) (service.Branch, error)) *cobra.Command {
		return a.command(use+" RUN", short, func(args []string) error {
			branch, err := act(a.Branches, args[0])
			if err != nil {
				return err
			}
			return a.print(branch, func() { a.out.branch(args[0], branch, use == "show") })
		})
	}
	return parent("branch", "Read and decide on the work of a run that has a branch of its own",
		a.command("list", "List the work that waits for a merge, a keep or a discard", func([]string) error {
			all, err := a.Branches.Undecided()
			if err != nil {
				return err
			}
			return a.print(all, func() { a.out.undecided(all) })
		}),
		on("show", "Print the diff", (*service.Branches).Get),
		on("merge", "Merge the commit into the branch that you have checked out", (*service.Branches).Merge),
		on("keep", "Leave the work on its branch, for you to use with git", (*service.Branches).Keep),
		on("discard", "Delete the work", (*service.Branches).Discard),
		a.command("init DIR", "Make a folder a repository with a first commit", func(args []string) error {
			folder := absolute(args[0])
			if err := a.Branches.MakeRepository(folder); err != nil {
				return err
			}
			return a.print(map[string]string{"repository": folder}, func() { a.out.line(plain.of(folder + " is a repository with a commit.")) })
		}))
}

func (s *screen) undecided(all []service.UndecidedBranch) {
	if len(all) == 0 {
		s.line(plain.of("No work waits for a decision."))
	}
	for _, each := range all {
		s.line(bold.of(each.Run), plain.of(each.State), plain.of(cmp.Or(each.Title, each.Workflow)), dim.of(each.Repository))
	}
}

func (s *screen) diff(changes []workspace.Change) {
	for _, change := range changes {
		s.line()
		s.line(bold.of(change.Path), dim.of(fmt.Sprintf("%s +%d -%d", change.Status, change.Added, change.Removed)))
		s.paragraph("", plain, change.Patch)
		if change.Truncated {
			s.line(dim.of("The rest is left out."))
		}
	}
}

func (s *screen) branch(run string, branch service.Branch, withDiff bool) {
	s.line(bold.of(branch.State), plain.of(branch.Name), dim.of(fmt.Sprintf("%.10s", branch.SHA)))
	if withDiff {
		s.diff(branch.Changes)
	}
	for _, work := range branch.Unmerged {
		s.line()
		s.line(bold.of("Unfinished: "+work.Step), plain.of(work.Branch))
		if withDiff {
			s.diff(work.Changes)
		}
	}
	for _, folder := range branch.Worktrees {
		s.line(plain.of("Worktree: " + folder))
	}
	for _, action := range branch.Actions {
		s.line(dim.of("troupe branch " + action + " " + run))
	}
}
