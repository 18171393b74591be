package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"troupe/backend/sandbox"
	"troupe/backend/workspace/ignore"
)

// The reasons why no branch can be cut in a folder. MakeRepository removes both.
var (
	ErrNoRepository = errors.New("is not a git repository")
	ErrNoCommit     = errors.New("has no commit yet")
)

// neverCommitted keeps new files of these names out of what Troupe commits.
const neverCommitted = ignore.Litter + `.git-set-aside-*
.env*
!.env*example*
!.env*sample*
!.env*template*
!.env*.tmpl
!.env*.dist
*.p12
*.pfx
*.ppk
*.jks
id_rsa
id_dsa
id_ecdsa
id_ed25519
`

// Repository is a person's git checkout.
type Repository struct {
	// Folder is the workspace: Root, or a folder in it.
	Folder, Root string
	// GitDir is the checkout's own, and Common what it shares with other worktrees.
	GitDir, Common string
	box            *sandbox.Sandbox
}

// FindRepository gives the repository that a folder is committed in, and its HEAD.
func FindRepository(ctx context.Context, folder string, box *sandbox.Sandbox) (_ *Repository, head string, err error) {
	if folder, err = sandbox.RealFolder(folder); err != nil {
		return nil, "", err
	}
	r := locate(folder, box)
	if r == nil {
		return nil, "", fmt.Errorf("%s %w", folder, ErrNoRepository)
	}
	if head, err = r.resolve(ctx, "HEAD^{commit}"); err != nil {
		return nil, "", err
	}
	committed := head
	if r.Root != folder && head != "" {
		committed, err = r.resolve(ctx, head+":"+r.prefix())
	}
	switch {
	case err != nil || committed != "":
		return r, head, err
	case r.Root != folder:
		return nil, "", fmt.Errorf("%s %w", folder, ErrNoRepository)
	}
	return nil, "", fmt.Errorf("%s %w", folder, ErrNoCommit)
}

func locate(folder string, box *sandbox.Sandbox) *Repository {
	for root := folder; ; root = filepath.Dir(root) {
		dir := filepath.Join(root, ".git")
		dir = cmp.Or(pathNamedIn(dir), dir)
		if exists(filepath.Join(dir, "HEAD")) {
			dir, _ = filepath.EvalSymlinks(dir)
			return &Repository{folder, root, dir, cmp.Or(pathNamedIn(filepath.Join(dir, "commondir")), dir), box}
		}
		if root == filepath.Dir(root) {
			return nil
		}
	}
}

// pathNamedIn reads one of the files by which git points at a folder. It gives nothing for a folder.
func pathNamedIn(file string) string {
	text, _ := os.ReadFile(file)
	target := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if target == "" || filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (r *Repository) prefix() string {
	prefix, _ := filepath.Rel(r.Root, r.Folder)
	return filepath.ToSlash(prefix)
}

// objects lists the folders that hold the repository's history, its own first.
func (r *Repository) objects() []string {
	own := filepath.Join(r.Common, "objects")
	folders := []string{own}
	borrowed, _ := os.ReadFile(filepath.Join(own, "info", "alternates"))
	for line := range strings.Lines(string(borrowed)) {
		if line = strings.TrimSpace(line); filepath.Base(line) == "objects" && filepath.IsAbs(line) {
			folders = append(folders, line)
		}
	}
	return folders
}

// git reads the repository, with its owner's settings.
func (r *Repository) git() git {
	home, _ := os.UserHomeDir()
	settings := []string{filepath.Join(home, ".gitconfig"), filepath.Join(home, ".config", "git")}
	return git{box: r.box, dir: r.GitDir, readOnly: true, readable: slices.Concat(settings, r.objects(), []string{r.Common})}
}

// writer may change the git directory, but no file of the checkout. The filters and hooks that its config names are switched off.
func (r *Repository) writer(ctx context.Context) (git, error) {
	writer := r.git()
	keys, err := writer.list(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.|^hook\..*\.event$`)
	for _, key := range keys {
		writer.settings = append(writer.settings, key, "")
	}
	if isNo(err) {
		err = nil
	}
	writer.readOnly, writer.writable = false, []string{r.GitDir, r.Common}
	return writer, err
}

// checkout may change the checkout's files too.
func (r *Repository) checkout(ctx context.Context) (git, error) {
	writer, err := r.writer(ctx)
	writer.tree = r.Root
	return writer, err
}

// resolve gives nothing for a name that stands for nothing.
func (r *Repository) resolve(ctx context.Context, name string) (string, error) {
	id, err := r.git().ask(ctx, "rev-parse", "--quiet", "--verify", name)
	if isNo(err) {
		return "", nil
	}
	return id, err
}

// Current names the branch that is checked out, or none. Only git can say: with reftable, the file HEAD is a dummy.
func (r *Repository) Current(ctx context.Context) string {
	name, _ := r.git().ask(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(name, "refs/heads/")
}

// checkedOut reports whether any worktree has the branch, or may have.
func (r *Repository) checkedOut(ctx context.Context, branch string) bool {
	worktree, err := r.git().ask(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch)
	return err != nil || worktree != ""
}

// author is the repository's owner or, where git knows of none, Troupe.
func (r *Repository) author(ctx context.Context) author {
	name, _ := r.git().ask(ctx, "config", "user.name")
	email, _ := r.git().ask(ctx, "config", "user.email")
	return author{cmp.Or(name, troupe.Name), cmp.Or(email, troupe.Email)}
}

var troupe = author{"Troupe", "troupe@localhost"}

// MakeRepository gives a folder a first commit of its files, and before that a repository if it has none.
// Ignored files, .env files and private keys are left out.
func MakeRepository(ctx context.Context, folder string, box *sandbox.Sandbox) error {
	_, _, err := FindRepository(ctx, folder, box)
	if !errors.Is(err, ErrNoRepository) && !errors.Is(err, ErrNoCommit) {
		return err
	}
	folder, _ = sandbox.RealFolder(folder)
	dir := filepath.Join(folder, ".git")
	if errors.Is(err, ErrNoRepository) {
		if err := (git{box: box, dir: dir, tree: folder}).do(ctx, "init", "--quiet", "--template=", "--initial-branch=main"); err != nil {
			return err
		}
	}
	r := locate(folder, box)
	checkout, err := r.checkout(ctx)
	if err != nil {
		return err
	}
	args := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	for pattern := range strings.FieldsSeq(neverCommitted) {
		args = append(args, "--exclude="+pattern)
	}
	names, err := checkout.list(ctx, args...)
	if err != nil {
		return err
	}
	var wanted strings.Builder
	for _, name := range names {
		// A final slash marks a repository within this one.
		if !strings.HasSuffix(name, "/") && !sandbox.IsSecretFile(filepath.Join(folder, name)) {
			wanted.WriteString(name + "\x00")
		}
	}
	if err := checkout.given(wanted.String()).do(ctx, "update-index", "--add", "-z", "--stdin"); err != nil {
		return err
	}
	tree, err := checkout.ask(ctx, "write-tree")
	if err != nil {
		return err
	}
	first, err := checkout.commit(ctx, r.author(ctx), tree, "First commit")
	if err != nil {
		return err
	}
	return checkout.do(ctx, "update-ref", "HEAD", first, "")
}
