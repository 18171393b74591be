package cli

import (
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"troupe/backend/about"
	"troupe/backend/service"
)

var stateMarks = map[string]span{service.Healthy: green.of("✓"), service.Lacking: yellow.of("!"), service.Broken: red.of("✗")}

func (a *app) doctor() *cobra.Command {
	return a.unopened("doctor", "Check the data folder, confinement, git, Python and models", func([]string) error {
		found := a.Checkup()
		broken := slices.ContainsFunc(found, func(each service.Diagnosis) bool { return each.State == service.Broken })
		err := a.print(map[string]any{"version": about.Version, "ok": !broken, "checks": found}, func() {
			a.out.line(plain.of(versionLine()))
			var rows [][]span
			for _, each := range found {
				rows = append(rows, []span{stateMarks[each.State], bold.of(each.Subject), plain.of(each.Detail)})
			}
			a.out.table("", rows, nil)
		})
		if err == nil && broken {
			return exitFailed
		}
		return err
	})
}

// offerVersion stands in for cobra's own flag, which would not heed --json.
func (a *app) offerVersion(root *cobra.Command) {
	wanted := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(*cobra.Command, []string) error {
		if !*wanted {
			return root.Help()
		}
		return a.print(map[string]string{"version": about.Version, "commit": about.Commit()}, func() { a.out.line(plain.of(versionLine())) })
	}
}

func versionLine() string {
	return "troupe " + about.Version + " (" + strings.TrimSpace(about.Commit()+" "+runtime.GOOS+"/"+runtime.GOARCH) + ")"
}
