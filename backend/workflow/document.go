// Package workflow holds the workflow document and the record of a run: types, parsing and
// validation, with no I/O.
//
// The struct tags describe the file format, and drive reading, writing and the JSON Schema alike:
//
//	json    the field's name in the API and, unless file says otherwise, in a file
//	file    its key in a file; ",key" marks the field that is the entry's key, where a file
//	        writes a list as a mapping; ",placeholder" marks the one-placeholder form of a field
//	enum    the values allowed
//	doc     what an editor shows for it
package workflow

import (
	"cmp"
	"reflect"
	"strings"
	"time"
)

// FormatVersion is the value of a file's `troupe` key.
const FormatVersion = 1

// Document is a workflow, as the canvas edits it and a file holds it.
type Document struct {
	Troupe      int     `json:"troupe" doc:"The format version: 1."`
	Name        string  `json:"name" doc:"The workflow's name in the library."`
	Description string  `json:"description,omitempty" doc:"What the workflow is for."`
	Inputs      []Input `json:"inputs,omitempty" doc:"Values given when a run starts."`
	Roles       []Role  `json:"roles,omitempty" doc:"Roles that travel with the file. Other names are looked up in the library."`
	Limits      *Limits `json:"limits,omitempty" doc:"What one run may use."`
	MaxRetries  *int    `json:"maxRetries,omitempty" doc:"Retries in a row after an infrastructure failure, at most 2."`
	Isolation   string  `json:"isolation,omitempty" enum:"worktree" doc:"With worktree, the run works on a git branch of its own, and your checkout is left alone."`
	Nodes       []Node  `json:"nodes" doc:"The graph."`
}

// Role finds one of the roles that the document holds.
func (d *Document) Role(name string) (Role, bool) {
	for _, role := range d.Roles {
		if role.Name == name {
			return role, true
		}
	}
	return Role{}, false
}

// Input declares a value that a run is given. Without a default it is required.
type Input struct {
	Name        string `json:"name" file:",key"`
	Description string `json:"description,omitempty" doc:"Shown beside the field."`
	Type        string `json:"type,omitempty" enum:"string number boolean json" doc:"Default: string."`
	Default     Value  `json:"default,omitempty" ts_type:"unknown" doc:"Without a default the input is required."`
}

// Role is who an agent is: its persona, its model and what it may do.
type Role struct {
	Name            string   `json:"name" file:",key"`
	Description     string   `json:"description,omitempty" doc:"One line for lists."`
	Color           string   `json:"color,omitempty" doc:"The role's colour on the canvas, as #rrggbb."`
	Persona         string   `json:"persona,omitempty" doc:"The system message."`
	Model           string   `json:"model,omitempty" doc:"provider/model. Absent: the default model."`
	Fallback        string   `json:"fallback,omitempty" doc:"The model to go on with when the first one is unavailable."`
	Effort          string   `json:"effort,omitempty" enum:"none minimal low medium high xhigh max" doc:"Reasoning effort. Absent: the model's own default."`
	MaxOutputTokens int      `json:"maxOutputTokens,omitempty" doc:"The most tokens that one reply may have."`
	Tools           Preset   `json:"tools,omitempty" enum:"none read-only no-shell no-write full" doc:"Default: read-only."`
	ExtraTools      []string `json:"extraTools,omitempty" doc:"Built-in tools that no preset has, or an MCP server's SERVER/TOOL."`
	Network         bool     `json:"network,omitempty" doc:"Lets the role's commands use the network."`
	LocalAddresses  bool     `json:"localAddresses,omitempty" doc:"Lets fetch_url reach loopback and private addresses."`
	SecretFiles     bool     `json:"secretFiles,omitempty" doc:"Lets the role read the workspace's .env files and private keys."`
	Timeout         Duration `json:"timeout,omitempty" doc:"How long a step with this role may work, such as 30m."`
}

// Preset names a set of built-in tools.
type Preset string

// The presets. A role that names none has ReadOnly.
const (
	NoTools  Preset = "none"
	ReadOnly Preset = "read-only"
	NoShell  Preset = "no-shell"
	NoWrite  Preset = "no-write"
	Full     Preset = "full"
)

// Writes reports whether an agent with this preset can change its workspace.
func (p Preset) Writes() bool { return p == NoShell || p == Full }

// RunsCommands reports whether the preset has the shell tool.
func (p Preset) RunsCommands() bool { return p == NoWrite || p == Full }

// Limits bounds a run. A nil field leaves the default in force.
type Limits struct {
	Rework  *int     `json:"rework,omitempty" doc:"Reworks in a run, or in one round of a loop. Default: 3."`
	Tokens  *int     `json:"tokens,omitempty" doc:"Input, cache-write and output tokens."`
	CostUSD *float64 `json:"costUsd,omitempty" doc:"US dollars, over the calls whose price is known."`
	Calls   *int     `json:"calls,omitempty" doc:"Model calls."`
	Time    Duration `json:"time,omitempty" doc:"Working time. Waiting for a person is not counted."`
}

// Over takes from others each limit that these leave unset. A nil Limits sets none.
func (l *Limits) Over(others Limits) Limits {
	if l == nil {
		return others
	}
	return Limits{cmp.Or(l.Rework, others.Rework), cmp.Or(l.Tokens, others.Tokens), cmp.Or(l.CostUSD, others.CostUSD),
		cmp.Or(l.Calls, others.Calls), cmp.Or(l.Time, others.Time)}
}

// Duration is a span of time as people write it: 500ms, 90s, 30m.
type Duration string

// Span is zero for an absent duration. Validation refuses the unreadable ones.
func (d Duration) Span() time.Duration {
	span, _ := time.ParseDuration(string(d))
	return span
}

// Efforts lists the values of a role's effort, least first.
func Efforts() []string {
	field, _ := reflect.TypeFor[Role]().FieldByName("Effort")
	return strings.Fields(field.Tag.Get("enum"))
}
