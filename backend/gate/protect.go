package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"troupe/backend/workflow"
)

const maxListedFiles = 50

// Workspace is the folder that a gate watches.
type Workspace interface {
	// Snapshot records the content, and names it by a hash.
	Snapshot(ctx context.Context) (string, error)
	// Diff compares two snapshots, as a unified diff.
	Diff(ctx context.Context, before, after string) (string, error)
	// Fingerprints hashes each file that matches a glob, by its path, whether or not git ignores it.
	Fingerprints(ctx context.Context, globs []string) (map[string]string, error)
	// Attach keeps a large record, and gives the name by which Attached reads it.
	Attach(record []byte) (string, error)
	Attached(name string) ([]byte, error)
}

// Baseline is a workspace as it was before some work.
type Baseline struct {
	Snapshot string            `json:"snapshot,omitempty"`
	Files    map[string]string `json:"files,omitempty"`
	// Record names Files where they are attached to the workspace, and left out of a saved state.
	Record string `json:"record,omitempty"`
}

// stored is the state as it is saved, which is often: a large baseline is written once, apart.
func (p *passage) stored() (State, error) {
	state := p.State
	state.Rounds = cloneRounds(state.Rounds)
	if b := p.Baseline; b != nil && b.Record == "" && len(b.Files) > maxListedFiles {
		record, err := p.Workspace.Attach(workflow.ValueOf(b.Files))
		if err != nil {
			return state, err
		}
		p.Baseline = &Baseline{b.Snapshot, b.Files, record}
	}
	if b := p.Baseline; b != nil && b.Record != "" {
		state.Baseline = &Baseline{Snapshot: b.Snapshot, Record: b.Record}
	}
	return state, nil
}

// readBaseline undoes stored.
func (p *passage) readBaseline(ctx context.Context) error {
	whole := *p.Baseline
	if whole.Record == "" || whole.Files != nil {
		return nil
	}
	record, err := p.Workspace.Attached(whole.Record)
	if err == nil {
		err = json.Unmarshal(record, &whole.Files)
	}
	p.Baseline = &whole
	return trouble(ctx, "the record of the protected files could not be read", err)
}

// TakeBaseline records a workspace and the files in it that match the globs. One baseline can
// serve several gates, given the globs of them all, or "**" where some are not known yet.
func TakeBaseline(ctx context.Context, workspace Workspace, globs []string) (*Baseline, error) {
	return baselineFrom(ctx, "", workspace, globs)
}

// baselineFrom takes a snapshot unless it is given one.
func baselineFrom(ctx context.Context, taken string, workspace Workspace, globs []string) (_ *Baseline, err error) {
	baseline := Baseline{Snapshot: taken}
	if taken == "" {
		baseline.Snapshot, err = snapshot(ctx, workspace)
	}
	if err != nil || len(globs) == 0 {
		return &baseline, err
	}
	baseline.Files, err = workspace.Fingerprints(ctx, globs)
	return &baseline, trouble(ctx, "the protected files could not be read", err)
}

// narrowed leaves out the files that only other gates protect.
func (b *Baseline) narrowed(globs []string) *Baseline {
	if b == nil {
		return nil
	}
	files := maps.Clone(b.Files)
	maps.DeleteFunc(files, func(path, _ string) bool { return !matchesAny(globs, path) })
	return &Baseline{Snapshot: b.Snapshot, Files: files}
}

func matchesAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

func snapshot(ctx context.Context, workspace Workspace) (string, error) {
	if workspace == nil {
		return "", nil
	}
	id, err := workspace.Snapshot(ctx)
	return id, trouble(ctx, "the workspace could not be recorded", err)
}

// Touch holds a protected file's hash before some work and after it. An absent file has none.
type Touch struct {
	Was string `json:"was,omitempty"`
	Is  string `json:"is,omitempty"`
}

// originals takes the protected files as they are for the originals, but for those that are still as the work left them.
func (p *passage) originals(now map[string]string) map[string]string {
	files := maps.Collect(maps.All(now))
	for path, touch := range p.Touched {
		if files[path] == touch.Is {
			files[path] = touch.Was
		}
	}
	maps.DeleteFunc(files, func(_, hash string) bool { return hash == "" })
	return files
}

// acceptOthersChanges keeps what a person did to protected files, while the step waited for them, from counting against the worker.
func (p *passage) acceptOthersChanges(ctx context.Context) error {
	if len(p.Protect) == 0 {
		return nil
	}
	now, err := p.Workspace.Fingerprints(ctx, p.Protect)
	if err == nil {
		p.Baseline = &Baseline{Snapshot: p.Baseline.Snapshot, Files: p.originals(now)}
	}
	return trouble(ctx, "the protected files could not be read", err)
}

// touchedFiles says, by path, what has happened to protected files.
type touchedFiles map[string]string

func (p *passage) lookAtProtected(ctx context.Context, touched touchedFiles) error {
	if len(p.Protect) == 0 {
		return nil
	}
	now, err := p.Workspace.Fingerprints(ctx, p.Protect)
	if err != nil {
		return trouble(ctx, "the protected files could not be read", err)
	}
	p.Touched = map[string]Touch{}
	for path, hash := range now {
		before, existed := p.Baseline.Files[path]
		if before != hash {
			p.Touched[path] = Touch{before, hash}
		}
		if existed && before != hash {
			touched[path] = "changed"
		} else if !existed && !p.AllowNew {
			touched[path] = "added"
		}
	}
	for path, before := range p.Baseline.Files {
		if _, exists := now[path]; !exists && matchesAny(p.Protect, path) {
			touched[path], p.Touched[path] = "removed", Touch{Was: before}
		}
	}
	return nil
}

func (t touchedFiles) findings() []workflow.Finding {
	if len(t) == 0 {
		return nil
	}
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(t))[:min(len(t), maxListedFiles)] {
		lines = append(lines, fmt.Sprintf("%s was %s", path, t[path]))
	}
	if len(t) > maxListedFiles {
		lines = append(lines, fmt.Sprintf("and %d more", len(t)-maxListedFiles))
	}
	return []workflow.Finding{{
		Source: workflow.FromProtect, Severity: "P0", Criterion: "Protected files must stay as they were",
		Evidence: strings.Join(lines, "\n") + "\n" + protectedPrompt,
	}}
}
