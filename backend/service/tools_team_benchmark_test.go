package service

import (
	"fmt"
	"testing"

	"troupe/backend/workflow"
)

// Each waking continues the last, so what it costs must not grow much with the team's past.
func BenchmarkWakeAConversationsTeamAfter50Tasks(b *testing.B) {
	d := newDesk(b)
	d.captain(reporting)
	wake := func(given args) {
		d.Assistant.guest.started = nil
		must(d.CallTool(b.Context(), defineTool("team_assign", false, (*caller).assign), workflow.ValueOf(given), ""))
	}
	for n := range 50 {
		wake(ordering("ann", fmt.Sprintf("t%d ann", n)))
	}
	for n := 0; b.Loop(); n++ {
		wake(ordering("", fmt.Sprintf("more%d ann", n)))
	}
}
