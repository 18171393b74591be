package nodes

import (
	"context"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"troupe/backend/gate"
	"troupe/backend/workflow"
)

// Stopping a run must not wait longer than this for a last look at its workspace.
const lastLook = 400 * time.Millisecond

// Notes are what a run knows about its workspace as a whole. A resumed run starts from those of the run before.
type Notes struct {
	// Start is the workspace before the first run, for the gates that start first. Globs are what its files cover.
	// It can name every file, and the notes are saved often, so it is kept with the history, as StartRecord.
	Start       *gate.Baseline `json:"-"`
	StartRecord string         `json:"startRecord,omitempty"`
	Globs       []string       `json:"globs,omitempty"`
	// Left names the content as the run's own steps last left it. It is kept only where there are checks.
	Left string `json:"left,omitempty"`
	// Writing holds while a command or a tool call may be changing it, so that after a crash its work is not taken for an outsider's.
	Writing bool `json:"writing,omitempty"`
	// Disturbances counts the resumes before which something else had changed it.
	Disturbances int `json:"disturbances,omitempty"`
	// Run is the id of the run that these are for.
	Run string `json:"run,omitempty"`
}

// Begin looks at the workspace before the run's first step. It does nothing for a run that has begun.
func (r *Run) Begin(ctx context.Context) error {
	if err := r.enterBranch(ctx); err != nil {
		return err
	}
	looked, err := r.look(ctx)
	if looked && r.Notes.Start != nil {
		r.Notes.StartRecord, err = r.History.Attach(workflow.ValueOf(r.Notes.Start))
		err = cannot("record the workspace", err)
	}
	if !looked || err != nil {
		return err
	}
	return cannot("record the workspace", r.Record.SaveNotes(workflow.ValueOf(r.Notes)))
}

func (r *Run) look(ctx context.Context) (looked bool, err error) {
	checked, gateFirst, globs := gatesOf(r.Snapshot)
	notes := &r.Notes
	if notes.StartRecord != "" {
		record, err := r.History.Attached(notes.StartRecord)
		if err != nil {
			return false, cannot("read how the workspace was at the start", err)
		}
		notes.Start = decoded[*gate.Baseline](record)
	}
	if r.tracksWorkspace() || !checked && !gateFirst || r.Branch != nil && !r.Branch.HasMain() {
		return false, nil
	}
	now, err := gate.TakeBaseline(ctx, r.History, globs)
	if err != nil {
		return false, err
	}
	if gateFirst {
		notes.Start, notes.Globs = extended(notes.Start, notes.Globs, now), globs
	}
	if notes.Left != "" && notes.Left != now.Snapshot && !notes.Writing {
		notes.Disturbances++
	}
	notes.Run, notes.Left, notes.Writing = r.ID, now.Snapshot, false
	return true, nil
}

func gatesOf(snapshot *workflow.Snapshot) (checked, gateFirst bool, globs []string) {
	for _, doc := range snapshot.Documents() {
		for node := range workflow.Enabled(doc.Nodes) {
			// A captain may give checks to tasks whose members have full tools.
			checked = checked || JobOf(node).checked() || teamOf(node).MemberTools == workflow.Full
			if job := JobOf(node); job.Start == "gate" && watchesWorkspace(doc, node) {
				gateFirst, globs = true, append(globs, job.Protect...)
				if job.ProtectFrom != "" {
					globs = append(globs, "**")
				}
			}
		}
	}
	return checked, gateFirst, globs
}

// extended keeps the first run's baseline, so that resuming cannot make a tampered file the original.
// It adds only the files that an edited workflow protects for the first time.
func extended(first *gate.Baseline, covered []string, now *gate.Baseline) *gate.Baseline {
	if first == nil {
		return now
	}
	for path, hash := range now.Files {
		if !slices.ContainsFunc(covered, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) }) {
			if first.Files == nil {
				first.Files = map[string]string{}
			}
			first.Files[path] = hash
		}
	}
	return first
}

// leave records the workspace after a step that may have changed it, and names the content. It gives
// nothing if that fails, which at worst makes a resume run checks again.
func (r *Run) leave(ctx context.Context) string {
	ctx, cancel := lastLookAfter(ctx)
	defer cancel()
	r.noting.Lock()
	defer r.noting.Unlock()
	hash, err := r.History.Snapshot(ctx)
	if writing := r.writing > 0; err == nil && r.tracksWorkspace() && (hash != r.Notes.Left || writing != r.Notes.Writing) {
		r.Notes.Left, r.Notes.Writing = hash, writing
		_ = r.Record.SaveNotes(workflow.ValueOf(r.Notes))
	}
	return hash
}

func lastLookAfter(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Err() == nil {
		return ctx, func() {}
	}
	return context.WithTimeout(context.WithoutCancel(ctx), lastLook)
}

// change is called before a command or a tool call that may write, and gives what to call after it.
func (r *Run) change(ctx context.Context) (done func()) {
	if !r.tracksWorkspace() {
		return func() {}
	}
	r.noting.Lock()
	defer r.noting.Unlock()
	if r.writing++; !r.Notes.Writing {
		r.Notes.Writing = true
		_ = r.Record.SaveNotes(workflow.ValueOf(r.Notes))
	}
	return func() {
		r.noting.Lock()
		r.writing--
		last := r.writing == 0
		r.noting.Unlock()
		if last {
			r.leave(ctx)
		}
	}
}

// disturbedSince reports whether something outside the run has changed the workspace since a step last looked at it.
func (r *Run) disturbedSince(state agentState) bool {
	return state.Disturbances != r.Notes.Disturbances
}

func (r *Run) tracksWorkspace() bool { return r.ID != "" && r.Notes.Run == r.ID }
