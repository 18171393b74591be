package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"troupe/backend/sandbox"
)

// git runs the git program over one git directory, confined.
type git struct {
	box *sandbox.Sandbox
	dir string
	// tree is the working tree, if the command needs one.
	tree               string
	readable, writable []string
	readOnly           bool
	// settings are pairs of a key and a value, which override the directory's config.
	settings []string
	env      map[string]string
	stdin    io.Reader
}

// inert switches off all that a config can make the commands used here run, but for the filters and hooks that it names: see writer.
// That holds where there is no confinement too, so they need nobody's consent.
var inert = []string{
	"core.hooksPath", "/dev/null", "core.fsmonitor", "false", "protocol.allow", "never", "submodule.recurse", "false",
	"gc.auto", "0", "maintenance.auto", "false", "core.quotePath", "false", "core.fsync", "committed",
}

// exitError is git's refusal.
type exitError struct {
	command, complaint string
	code               int
}

func (e *exitError) Error() string {
	return fmt.Sprintf("git %s failed with exit code %d: %s", e.command, e.code, e.complaint)
}

// isNo reports whether git has answered a question with no.
func isNo(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.code == 1
}

func (g git) given(input string) git {
	g.stdin = strings.NewReader(input)
	return g
}

func (g git) pipe(ctx context.Context, stdout io.Writer, args ...string) error {
	env := map[string]string{"GIT_DIR": g.dir, "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
	maps.Copy(env, g.env)
	settings := slices.Concat(inert, g.settings)
	env["GIT_CONFIG_COUNT"] = strconv.Itoa(len(settings) / 2)
	for i := range len(settings) / 2 {
		env["GIT_CONFIG_KEY_"+strconv.Itoa(i)], env["GIT_CONFIG_VALUE_"+strconv.Itoa(i)] = settings[2*i], settings[2*i+1]
	}
	folder := g.dir
	if g.tree != "" {
		folder, env["GIT_WORK_TREE"] = g.tree, g.tree
	}
	var complaint sandbox.Tail
	exit, err := g.box.Run(ctx, sandbox.Command{
		Program: "git", Args: args, Env: env, Stdin: g.stdin, Stdout: stdout, Stderr: &complaint,
		Readable: g.readable, Writable: g.writable, Plumbing: true,
		Policy: sandbox.Policy{Workspace: folder, ReadOnly: g.readOnly, SecretFiles: true, Consented: true},
	})
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed, and Troupe needs it to record a workspace's changes: install it from https://git-scm.com")
	case err == nil && exit.Code != 0:
		return &exitError{args[0], strings.TrimSpace(complaint.String()), exit.Code}
	}
	return err
}

// ask gives a command's output, less the last line's end.
func (g git) ask(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	err := g.pipe(ctx, &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

func (g git) do(ctx context.Context, args ...string) error { return g.pipe(ctx, io.Discard, args...) }

// list reads output that is separated by NUL bytes.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := g.ask(ctx, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// read gives a command's output to a function as it comes. Git is ended if the function stops early.
func (g git) read(ctx context.Context, use func(io.Reader) error, args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	output, input := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		input.CloseWithError(g.pipe(ctx, input, args...))
	}()
	err := use(output)
	output.Close()
	cancel()
	<-done
	return err
}

// ownGit is for a git directory of Troupe's, on which the user's settings have no bearing.
func ownGit(box *sandbox.Sandbox, dir string) git {
	return git{
		box: box, dir: dir, settings: []string{"core.attributesFile", "/dev/null", "core.compression", "1"},
		env: map[string]string{"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_ATTR_NOSYSTEM": "1"},
	}
}

// author is whom a commit is by.
type author struct{ Name, Email string }

// commit stores a commit of a tree, and moves no branch.
func (g git) commit(ctx context.Context, by author, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	g.settings = append(slices.Clip(g.settings), "user.name", by.Name, "user.email", by.Email)
	return g.given(strings.TrimSpace(message)+"\n").ask(ctx, args...)
}

// merge joins two commits without touching a file. The tree has markers in the files that conflict.
func (g git) merge(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	fields, err := g.list(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	if len(fields) > 0 && (err == nil || isNo(err) && len(fields) > 1) {
		return fields[0], fields[1:], nil
	}
	return "", nil, fmt.Errorf("the work could not be merged, which takes git 2.38 or newer: %w", err)
}

// differences lists the paths that two trees, or commits, disagree on.
func (g git) differences(ctx context.Context, before, after string) ([]difference, error) {
	fields, err := g.list(ctx, "diff-tree", "-r", "-z", before, after)
	if err != nil {
		return nil, err
	}
	side := func(mode, hash string) version {
		if mode == "000000" {
			return version{}
		}
		return version{mode, hash}
	}
	var found []difference
	for pair := range slices.Chunk(fields, 2) {
		words := strings.Fields(pair[0][1:])
		found = append(found, difference{pair[1], side(words[0], words[2]), side(words[1], words[3])})
	}
	return found, nil
}
