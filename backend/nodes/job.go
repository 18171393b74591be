package nodes

import (
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"troupe/backend/workflow"
)

// Job is the keys that agents and teams share: who works, on what, and what judges the work.
type Job struct {
	Role            string `json:"role,omitempty" doc:"Absent: the default model, no persona and no tools."`
	Prompt          string `json:"prompt,omitempty" doc:"The task."`
	Model           string `json:"model,omitempty" doc:"provider/model, in place of the role's."`
	Effort          string `json:"effort,omitempty" enum:"none minimal low medium high xhigh max" doc:"In place of the role's."`
	MaxOutputTokens int    `json:"maxOutputTokens,omitempty" doc:"In place of the role's."`
	MaxRetries      *int   `json:"maxRetries,omitempty" doc:"Retries in a row after an infrastructure failure, at most 2."`
	MaxTurns        int    `json:"maxTurns,omitempty" doc:"Default: 100."`
	Isolation       string `json:"isolation,omitempty" enum:"worktree" doc:"With worktree, the agent works in a copy of the run's branch, which is merged back when it succeeds."`

	Protect     []string         `json:"protect,omitempty" doc:"Globs of files that the agent must leave as they are."`
	ProtectFrom string           `json:"protectFrom,omitempty" file:"protect,placeholder"`
	AllowNew    bool             `json:"allowNew,omitempty" doc:"Lets the agent add files that match protect."`
	Checks      []workflow.Check `json:"checks,omitempty" doc:"Commands that Troupe runs to prove the work."`
	ChecksFrom  string           `json:"checksFrom,omitempty" file:"checks,placeholder"`
	Faults      string           `json:"faults,omitempty" doc:"A JavaScript expression over the answer, as input. It lists what is wrong with it, and that goes back to the agent."`
	Review      *Review          `json:"review,omitempty" doc:"A second agent that can send the work back."`
	MaxRework   *int             `json:"maxRework,omitempty" doc:"How often the work may be sent back. Default: 2."`
	OnExhausted string           `json:"onExhausted,omitempty" enum:"ask fail" doc:"When rework runs out. Default: ask."`
	Start       string           `json:"start,omitempty" enum:"worker gate" doc:"With gate, the agent is called only if the gate blocks."`
}

// Review names who judges a step's work, and by what.
type Review struct {
	Role         string   `json:"role" doc:"The reviewer."`
	Criteria     []string `json:"criteria,omitempty" doc:"What the work must meet."`
	CriteriaFrom string   `json:"criteriaFrom,omitempty" file:"criteria,placeholder"`
	Reproduce    bool     `json:"reproduce,omitempty" doc:"Each finding must give its steps, a detect command and passWhen."`
}

func (j Job) job() Job { return j }

// JobOf reads a node's job. Nothing is set in that of a node which has none.
func JobOf(node *workflow.Node) (job Job) {
	if keys, has := node.Keys.(interface{ job() Job }); has {
		job = keys.job()
	}
	return job
}

// EditJob changes the job of an agent or a team, and leaves other nodes alone.
func EditJob(node *workflow.Node, edit func(*Job)) {
	workflow.EditKeys(node, func(keys *Agent) { edit(&keys.Job) })
	workflow.EditKeys(node, func(keys *Team) { edit(&keys.Job) })
}

// Node is an agent node that does this job.
func (j Job) Node(id, title string) workflow.Node {
	return workflow.Node{ID: id, Kind: "agent", Title: title, Keys: Agent{Job: j}}
}

func (w *work) job() Job { return JobOf(w.Node) }

// gated reports whether anything judges the work.
func (j Job) gated() bool { return j.Review != nil || j.checked() || j.protects() || j.Faults != "" }

func (j Job) checked() bool { return len(j.Checks) > 0 || j.ChecksFrom != "" }

func (j Job) protects() bool { return len(j.Protect) > 0 || j.ProtectFrom != "" }

func (j *Job) sources(r rewriter) {
	r.template("prompt", &j.Prompt)
	r.template("protect", &j.ProtectFrom)
	r.template("checks", &j.ChecksFrom)
	r.ofResult().expression("faults", &j.Faults)
	if j.Review != nil {
		r.template("review.criteria", &j.Review.CriteriaFrom)
	}
}

func validateJob(node *workflow.Node, faults workflow.Faults) {
	job := JobOf(node)
	if job.Isolation != "" && !faults.Isolated() {
		faults.Report("isolation", "a worktree is cut from the run's own branch, so put isolation: worktree at the top of the file too")
	}
	faults.Model("model", job.Model)
	for _, glob := range job.Protect {
		if workflow.IsBlank(glob) || !doublestar.ValidatePattern(glob) {
			faults.Report("protect", "protect takes globs such as **/*_test.go, not %s", workflow.Quoted(glob))
		}
	}
	validateChecks(node, faults)
	if job.Review != nil && workflow.IsBlank(job.Review.Role) {
		faults.Report("review.role", "a review needs role, the reviewer")
	}
	if job.Start == "gate" && !job.gated() {
		faults.Report("start", "start: gate needs checks, protect or review")
	}
}

func validateChecks(node *workflow.Node, faults workflow.Faults) {
	for i, check := range JobOf(node).Checks {
		if workflow.IsBlank(check.Run) {
			faults.Report("checks."+strconv.Itoa(i)+".run", "a check needs run, the command")
		}
	}
}

func jobStaysEnabled(node *workflow.Node) string {
	if JobOf(node).Start == "gate" {
		return "a node with start: gate cannot be disabled: the work before it would go on as if it had passed"
	}
	return ""
}
