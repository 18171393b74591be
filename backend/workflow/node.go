package workflow

import "iter"

// Node is one box on the canvas. Its kind decides which of the fields it may have.
type Node struct {
	ID        string   `json:"id" doc:"Letters, digits and _; unique in the file."`
	Kind      string   `json:"kind" doc:"What the node does."`
	Title     string   `json:"title,omitempty" doc:"Shown on the card."`
	DependsOn []string `json:"dependsOn,omitempty" doc:"Nodes of the same graph, or ports of them (check.true)."`
	Disabled  bool     `json:"disabled,omitempty" doc:"The node does nothing, and hands its input on. Not for triggers, schedules, branches, approvals or start: gate."`

	Text    string `json:"text,omitempty" kinds:"trigger schedule note" doc:"A trigger's output, in place of the run's inputs; a note's words."`
	Webhook bool   `json:"webhook,omitempty" kinds:"trigger" doc:"Marks the trigger as a webhook's."`

	Cron    string `json:"cron,omitempty" kinds:"schedule" doc:"Five fields, @daily or @every 10m."`
	At      string `json:"at,omitempty" kinds:"schedule" doc:"One moment, in RFC 3339."`
	Zone    string `json:"zone,omitempty" kinds:"schedule" doc:"A time zone's name. Default: the machine's."`
	Missed  string `json:"missed,omitempty" kinds:"schedule" enum:"latest skip" doc:"What to do about missed times. Default: latest."`
	Overlap string `json:"overlap,omitempty" kinds:"schedule" enum:"skip queue" doc:"What to do while the last run goes on. Default: skip."`

	Role            string `json:"role,omitempty" kinds:"agent team" doc:"Absent: the default model, no persona and no tools."`
	Prompt          string `json:"prompt,omitempty" kinds:"agent team" doc:"The task."`
	Model           string `json:"model,omitempty" kinds:"agent team" doc:"provider/model, in place of the role's."`
	Effort          string `json:"effort,omitempty" kinds:"agent team" enum:"none minimal low medium high xhigh max" doc:"In place of the role's."`
	MaxOutputTokens int    `json:"maxOutputTokens,omitempty" kinds:"agent team" doc:"In place of the role's."`
	Schema          Value  `json:"schema,omitempty" ts_type:"unknown" kinds:"agent" doc:"A JSON Schema that the output must fit."`
	MaxRetries      *int   `json:"maxRetries,omitempty" kinds:"agent team" doc:"Retries in a row after an infrastructure failure, at most 2."`
	MaxTurns        int    `json:"maxTurns,omitempty" kinds:"agent team" doc:"Default: 100."`
	Isolation       string `json:"isolation,omitempty" kinds:"agent team" enum:"worktree" doc:"With worktree, the agent works in a copy of the run's branch, which is merged back when it succeeds."`

	MaxMembers    int    `json:"maxMembers,omitempty" kinds:"team" doc:"Default: 8."`
	MemberModel   string `json:"memberModel,omitempty" kinds:"team" doc:"provider/model for the members. Absent: their role's, or the captain's."`
	MemberTools   Preset `json:"memberTools,omitempty" kinds:"team" enum:"none read-only no-shell no-write full" doc:"The most that a member may do. Default: read-only."`
	MemberContext string `json:"memberContext,omitempty" kinds:"team" enum:"fresh fork" doc:"With fork, members start from the captain's conversation. Default: fresh."`
	MaxDepth      int    `json:"maxDepth,omitempty" kinds:"team" doc:"Above 1, members may lead teams of their own. Default: 1."`
	ApprovePlan   bool   `json:"approvePlan,omitempty" kinds:"team" doc:"Shows you new members and tasks before they start."`

	Protect     []string `json:"protect,omitempty" kinds:"agent team" doc:"Globs of files that the agent must leave as they are."`
	ProtectFrom string   `json:"protectFrom,omitempty" file:"protect,placeholder" kinds:"agent team"`
	AllowNew    bool     `json:"allowNew,omitempty" kinds:"agent team" doc:"Lets the agent add files that match protect."`
	Checks      []Check  `json:"checks,omitempty" kinds:"agent team setup" doc:"Commands that Troupe runs to prove the work."`
	ChecksFrom  string   `json:"checksFrom,omitempty" file:"checks,placeholder" kinds:"agent team setup"`
	Faults      string   `json:"faults,omitempty" kinds:"agent team" doc:"A JavaScript expression over the answer, as input. It lists what is wrong with it, and that goes back to the agent."`
	Review      *Review  `json:"review,omitempty" kinds:"agent team" doc:"A second agent that can send the work back."`
	MaxRework   *int     `json:"maxRework,omitempty" kinds:"agent team" doc:"How often the work may be sent back. Default: 2."`
	OnExhausted string   `json:"onExhausted,omitempty" kinds:"agent team" enum:"ask fail" doc:"When rework runs out. Default: ask."`
	Start       string   `json:"start,omitempty" kinds:"agent team" enum:"worker gate" doc:"With gate, the agent is called only if the gate blocks."`

	Language string `json:"language,omitempty" kinds:"code" enum:"typescript python shell" doc:"Default: typescript."`
	Code     string `json:"code,omitempty" kinds:"code" doc:"A function body that returns the output, or a shell script that prints it."`
	Env      Value  `json:"env,omitempty" ts_type:"Record<string, unknown>" kinds:"code" doc:"Environment variables."`
	Network  bool   `json:"network,omitempty" kinds:"code" doc:"Lets the code use the network."`

	Command string `json:"command,omitempty" kinds:"setup" doc:"Prepares each new worktree, with the network. You approve it once for a repository."`

	URL         string `json:"url,omitempty" kinds:"http" doc:"The address."`
	Method      string `json:"method,omitempty" kinds:"http" doc:"Default: GET, or POST with a body."`
	Headers     Value  `json:"headers,omitempty" ts_type:"Record<string, unknown>" kinds:"http" doc:"Request headers."`
	RequestBody Value  `json:"requestBody,omitempty" ts_type:"unknown" file:"body" kinds:"http" doc:"Text is sent as it is, anything else as JSON."`

	Condition string   `json:"condition,omitempty" kinds:"if while" doc:"A JavaScript expression."`
	Select    string   `json:"select,omitempty" kinds:"switch" doc:"A JavaScript expression that gives the case to take."`
	Cases     []string `json:"cases,omitempty" kinds:"switch" doc:"A port for each, beside default."`

	Items           string `json:"items,omitempty" kinds:"loop" doc:"A JavaScript expression that gives an array."`
	Count           *int   `json:"count,omitempty" kinds:"loop" doc:"In place of items: 0 to count-1."`
	Concurrency     int    `json:"concurrency,omitempty" kinds:"loop" doc:"Rounds at once. Default: 1."`
	ConcurrencyFrom string `json:"concurrencyFrom,omitempty" file:"concurrency,placeholder" kinds:"loop"`
	Until           string `json:"until,omitempty" kinds:"loop" doc:"An expression over a round's result: true ends the loop."`
	Key             string `json:"key,omitempty" kinds:"loop remember" doc:"A loop: an expression that names the item. remember: the name in state."`
	After           string `json:"after,omitempty" kinds:"loop" doc:"An expression that lists the keys that a round waits for."`
	Locks           string `json:"locks,omitempty" kinds:"loop" doc:"An expression that lists names; rounds that share one never overlap."`
	MaxRounds       int    `json:"maxRounds,omitempty" kinds:"while" doc:"Default: 100."`
	Collect         bool   `json:"collect,omitempty" kinds:"while" doc:"Gives every round's result, not the last alone."`

	Message  string `json:"message,omitempty" kinds:"approval ask commit" doc:"What the person is asked, or the commit's message."`
	Workflow string `json:"workflow,omitempty" kinds:"workflow" doc:"A name in the library."`
	With     Value  `json:"with,omitempty" ts_type:"Record<string, unknown>" kinds:"workflow" doc:"Its inputs."`
	Value    Value  `json:"value,omitempty" ts_type:"unknown" kinds:"remember output" doc:"Default: input."`
	File     string `json:"file,omitempty" kinds:"output" doc:"A plain name under which the value is saved with the run."`

	Timeout  Duration  `json:"timeout,omitempty" doc:"How long the step may work, such as 90s."`
	OnError  string    `json:"onError,omitempty" enum:"stop continue" doc:"With continue, dependents run and get null. Default: stop."`
	Position *Position `json:"position,omitempty" doc:"Absent: laid out automatically."`
	Body     []Node    `json:"body,omitempty" kinds:"loop while" doc:"The graph that each round runs."`
}

// Position is a node's place on the canvas; in a body, from the corner of its loop.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Check is a command that must succeed for a step's work to pass.
type Check struct {
	Run      string   `json:"run" doc:"A shell command, run in the workspace."`
	MinTests int      `json:"minTests,omitempty" doc:"The fewest passed tests that count as proof."`
	Timeout  Duration `json:"timeout,omitempty" doc:"Default: 10m."`
}

// Review names who judges a step's work, and by what.
type Review struct {
	Role         string   `json:"role" doc:"The reviewer."`
	Criteria     []string `json:"criteria,omitempty" doc:"What the work must meet."`
	CriteriaFrom string   `json:"criteriaFrom,omitempty" file:"criteria,placeholder"`
	Reproduce    bool     `json:"reproduce,omitempty" doc:"Each finding must give its steps, a detect command and passWhen."`
}

// CallsModels reports whether the node is an agent or a team.
func (n *Node) CallsModels() bool { return n.Kind == "agent" || n.Kind == "team" }

// Gated reports whether anything judges the node's work.
func (n *Node) Gated() bool {
	return n.Review != nil || len(n.Checks) > 0 || n.ChecksFrom != "" || len(n.Protect) > 0 || n.ProtectFrom != "" || n.Faults != ""
}

// Walk yields each node of a graph and of the bodies within it, outer ones first.
func Walk(nodes []Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { walk(nodes, true, yield) }
}

// Enabled is Walk without the disabled nodes and their bodies.
func Enabled(nodes []Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { walk(nodes, false, yield) }
}

func walk(nodes []Node, all bool, yield func(*Node) bool) bool {
	for i := range nodes {
		if nodes[i].Disabled && !all {
			continue
		}
		if !yield(&nodes[i]) || !walk(nodes[i].Body, all, yield) {
			return false
		}
	}
	return true
}
