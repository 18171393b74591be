//go:build linux || darwin

package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const beat = "while echo x >> beat; do sleep 0.02; done"

type fixture struct {
	testing.TB
	*Sandbox
	root string
	Policy
}

func newFixture(t testing.TB) *fixture {
	root := resolve(t.TempDir())
	f := &fixture{TB: t, root: root, Policy: Policy{Workspace: filepath.Join(root, "work")}}
	f.Sandbox = New(Config{DataDir: filepath.Join(root, "data"), CacheDir: filepath.Join(root, "cache")})
	if status := f.Status(); !status.Confined {
		t.Skip(status.Reason)
	}
	f.write("work/notes.txt", "PUBLIC")
	f.write("data/troupe.db", "PRIVATE")
	t.Cleanup(func() { f.Forget(f.Workspace) })
	return f
}

func (f *fixture) write(name, content string) {
	path := filepath.Join(f.root, name)
	require.NoError(f, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(f, os.WriteFile(path, []byte(content), 0o755))
}

func (f *fixture) run(command Command) (string, Exit) {
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	exit, err := f.Run(f.Context(), command)
	require.NoError(f, err)
	return output.String(), exit
}

func (f *fixture) shell(source string) (string, Exit) { return f.run(Shell(source, f.Policy)) }

func (f *fixture) succeeds(source string) string {
	output, exit := f.shell(source)
	require.Zero(f, exit.Code, output)
	return output
}

func (f *fixture) awaitBeat() {
	require.Eventually(f, func() bool { return exists(f.Workspace + "/beat") }, 20*time.Second, 5*time.Millisecond)
}

func (f *fixture) beatingStops() {
	require.Eventually(f, func() bool {
		_ = os.Remove(f.Workspace + "/beat")
		time.Sleep(300 * time.Millisecond)
		return !exists(f.Workspace + "/beat")
	}, 5*time.Second, time.Millisecond)
}

func TestACommandHasInputOutputAndAnExitCode(t *testing.T) {
	f := newFixture(t)
	command := Shell("# "+strings.Repeat("long ", 1<<18)+"\r\ncat\r\necho \" $WORD\" >&2\r\nexit 7", f.Policy)
	command.Stdin, command.Env = strings.NewReader("in"), map[string]string{"WORD": "two words"}
	output, exit := f.run(command)
	assert.Equal(t, "in two words\n", output)
	assert.Equal(t, Exit{Code: 7}, exit)
}

// lateWriter takes nothing until well after its command has exited, as on a machine that has stalled.
type lateWriter struct{ bytes int }

func (w *lateWriter) Write(data []byte) (int, error) {
	if w.bytes == 0 {
		time.Sleep(heldOutputPatience + time.Second)
	}
	w.bytes += len(data)
	return len(data), nil
}

func TestOutputThatIsReadLateIsStillWhole(t *testing.T) {
	f := newFixture(t)
	var output lateWriter
	command := Shell("printf a; sleep 0.1; printf bc", f.Policy)
	command.Stdout, command.Plumbing = &output, runtime.GOOS != "linux"
	_, err := f.Run(t.Context(), command)
	require.NoError(t, err)
	assert.Equal(t, 3, output.bytes)
}

func TestAChildThatHoldsTheOutputOpenIsNotWaitedFor(t *testing.T) {
	f := newFixture(t)
	assert.Equal(t, "done\n", f.succeeds("sleep 600 & setsid sleep 600 & echo done"))
}

func TestTheWaitForPlumbingsOutputEndsWithItsContext(t *testing.T) {
	f := newFixture(t)
	command := Shell("(sleep 8; touch waited) &", f.Policy)
	command.Plumbing = true
	plan, err := f.plan(command, false)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	_ = runUnconfined(ctx, plan)
	assert.NoFileExists(t, f.Workspace+"/waited")
}

func TestBadCommandsAreRefusedByName(t *testing.T) {
	f := newFixture(t)
	for naming, command := range map[string]Command{
		"no-such-program": {Program: "no-such-program", Policy: f.Policy},
		"missing":         Shell("true", Policy{Workspace: f.root + "/missing"}),
		"Troupe's data":   Shell("true", Policy{Workspace: f.root + "/data"}),
		"WORD":            {Program: "true", Env: map[string]string{"WORD": "a\x00b"}, Policy: f.Policy},
	} {
		_, err := f.Run(t.Context(), command)
		assert.ErrorContains(t, err, naming)
	}
}

func TestWritesStayInTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.write("outside/kept", "")
	f.succeeds(`ln -s ../outside link; touch link/a ../b; touch inside "$TMPDIR/scratch"`)
	assert.FileExists(t, f.Workspace+"/inside")
	assert.NoFileExists(t, f.root+"/outside/a")
	assert.NoFileExists(t, f.root+"/b")

	f.ReadOnly = true
	_, exit := f.shell("touch more")
	assert.NoFileExists(t, f.Workspace+"/more")
	assert.Contains(t, strings.Join(exit.Notes, ""), "tools: full")
}

func TestTroupesDataIsHiddenWhereverTheWorkspaceLies(t *testing.T) {
	f := newFixture(t)
	f.write("data/runs/1/notes.txt", "PUBLIC")
	f.write("data/runs/1/.env", "PRIVATE")
	for _, workspace := range []string{"work", "data/runs/1", "."} {
		f.Workspace = filepath.Join(f.root, workspace)
		output := f.succeeds("cat notes.txt work/notes.txt .env " + f.root + "/data/troupe.db; touch made")
		assert.Contains(t, output, "PUBLIC", workspace)
		assert.NotContains(t, output, "PRIVATE", workspace)
	}
}

func TestDataInTheWorkspaceCannotBeMovedIntoView(t *testing.T) {
	f := newFixture(t)
	f.write("work/a/b/data/troupe.db", "PRIVATE")
	f.config.DataDir = f.Workspace + "/a/b/data"
	f.shell("mv a/b a/c; mv a d")
	output, _ := f.shell("cat */*/data/troupe.db")
	assert.NotContains(t, output, "PRIVATE")
	assert.FileExists(t, f.config.DataDir+"/troupe.db")
}

func TestTheHomeFolderShowsToolchainsAndNoCredentials(t *testing.T) {
	f := newFixture(t)
	home := f.root + "/home"
	f.write("home/.tool/bin/greet", "#!/bin/sh\necho PUBLIC")
	for _, name := range []string{".tool/login", ".ssh/config", ".aws/credentials"} {
		f.write("home/"+name, "PRIVATE")
	}
	f.write("home/.npmrc", "//registry.example/:_authToken=PRIVATE")
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+":"+home+"/.tool/bin:"+os.Getenv("PATH"))
	t.Setenv("SOME_API_KEY", "PRIVATE")
	output, _ := f.shell("greet; env; cd; cat .tool/login .ssh/config .aws/credentials .npmrc")
	assert.Contains(t, output, "PUBLIC")
	assert.NotContains(t, output, "PRIVATE")

	f.Workspace = home
	assert.NotContains(t, f.succeeds("cat .ssh/config .aws/credentials .npmrc; touch made"), "PRIVATE")
}

func TestSecretFilesNeedTheRolesLeave(t *testing.T) {
	f := newFixture(t)
	f.write("work/.env.example", "PUBLIC")
	f.write("work/tls/ca.pem", "-----BEGIN CERTIFICATE-----\nPUBLIC")
	f.write("work/tls/server.pem", "-----BEGIN EC PRIVATE KEY-----\nHIDDEN")
	f.write("work/app/settings", "HIDDEN")
	f.write("work/app/.env.local", "HIDDEN")
	require.NoError(t, os.Symlink("app/settings", f.Workspace+"/.env"))
	const read = "cat .env.example tls/* .env */.env.local"
	output, exit := f.shell(read)
	assert.Equal(t, []int{2, 0}, []int{strings.Count(output, "PUBLIC"), strings.Count(output, "HIDDEN")})
	assert.Contains(t, strings.Join(exit.Notes, ""), "secretFiles")

	f.SecretFiles = true
	assert.Equal(t, 3, strings.Count(f.succeeds(read), "HIDDEN"))
}

func TestASecretAddedToAKnownFolderIsHidden(t *testing.T) {
	f := newFixture(t)
	longAgo := time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(f.Workspace, longAgo, longAgo))
	f.succeeds("true")
	time.Sleep(20 * time.Millisecond)
	f.write("work/.env", "PRIVATE")
	require.NoError(t, os.Chtimes(f.Workspace, longAgo, longAgo))
	output, _ := f.shell("cat .env")
	assert.NotContains(t, output, "PRIVATE")
}

func TestGitIsReadOnlyAndANewRepositoryIsSetAside(t *testing.T) {
	f := newFixture(t)
	f.write("work/.git/HEAD", "kept")
	f.write("work/lib/.git/HEAD", "kept")
	_, exit := f.shell("echo x > .git/HEAD; echo x > lib/.git/HEAD; mv .git old; mkdir -p new/.git")
	assert.Equal(t, "keptkept", f.succeeds("cat .git/HEAD lib/.git/HEAD"))
	assert.NoDirExists(t, f.Workspace+"/new/.git")
	assert.Contains(t, strings.Join(exit.Notes, ""), "new/.git was set aside")
}

func TestGitCanReadAWorktreesHistory(t *testing.T) {
	f := newFixture(t)
	setup := exec.Command("sh", "-c", "git init -q && git -c user.name=a -c user.email=a@example.com commit -qm First --allow-empty && git worktree add -q ../tree")
	setup.Dir = f.Workspace
	require.NoError(t, setup.Run())
	f.Workspace = f.root + "/tree"
	assert.Contains(t, f.succeeds("git status && git log"), "First")
}

func TestBackgroundChildrenEndWithTheCommand(t *testing.T) {
	f := newFixture(t)
	f.succeeds("(" + beat + ") & until test -e beat; do sleep 0.01; done")
	f.beatingStops()
}

func TestCancellingEndsEveryChild(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := f.Run(ctx, Shell("trap '' TERM; ("+beat+") & wait", f.Policy))
		done <- err
	}()
	f.awaitBeat()
	cancel()
	require.ErrorIs(t, <-done, context.Canceled)
	f.beatingStops()
}

func TestChildrenDieWithTroupe(t *testing.T) {
	const source = "(" + beat + ") & wait"
	if workspace := os.Getenv("TEST_WORKSPACE"); workspace != "" {
		if os.Getenv("TEST_KIND") == "confined" {
			_, _ = New(Config{DataDir: workspace + "/../data", CacheDir: workspace + "/../cache"}).Run(t.Context(), Shell(source, Policy{Workspace: workspace}))
		} else {
			process := Tethered(t.Context(), "sh", "-c", source)
			process.Dir = workspace
			_ = process.Run()
		}
		return
	}
	for _, kind := range []string{"confined", "tethered"} {
		f := newFixture(t)
		parent := exec.Command(os.Args[0], "-test.run=TestChildrenDieWithTroupe")
		parent.Env = append(os.Environ(), "TEST_WORKSPACE="+f.Workspace, "TEST_KIND="+kind)
		require.NoError(t, parent.Start())
		f.awaitBeat()
		require.NoError(t, parent.Process.Kill())
		_ = parent.Wait()
		f.beatingStops()
	}
}

func TestRunawayMemoryFailsThatCommandOnly(t *testing.T) {
	f := newFixture(t)
	f.config.MemoryBytes = 32 << 20
	_, exit := f.shell(`x=$(head -c 64000000 /dev/zero | tr '\0' x); sleep 30; echo ${#x}`)
	assert.Equal(t, 137, exit.Code)
	assert.Contains(t, strings.Join(exit.Notes, ""), "32 MB")
	f.succeeds("true")
}

func TestWithoutConfinementACommandNeedsConsent(t *testing.T) {
	f := newFixture(t)
	f.status = func() Status { return Status{Reason: "None here.", Fix: "Install it."} }
	_, err := f.Run(t.Context(), Shell("touch made", f.Policy))
	require.ErrorIs(t, err, ErrNeedsConsent)
	assert.NoFileExists(t, f.Workspace+"/made")

	t.Setenv("SOME_API_KEY", "PRIVATE")
	f.Consented = true
	assert.NotContains(t, f.succeeds("env; touch made"), "PRIVATE")
	assert.FileExists(t, f.Workspace+"/made")
}

func TestTheLoginShellsPathIsReadPastItsChatter(t *testing.T) {
	shell := filepath.Join(t.TempDir(), "shell")
	require.NoError(t, os.WriteFile(shell, []byte("#!/bin/sh\nprintf Welcome\nPATH=/my/bin:.:/usr/bin:/bin\neval \"$4\"\necho Bye"), 0o755))
	assert.Equal(t, []string{"/my/bin", "/usr/bin", "/bin"}, askShellForPath(shell))
}
