package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"troupe/backend/sandbox"
)

type fixture struct {
	*Workspace
	t testing.TB
}

func newFixture(t testing.TB, files ...string) fixture {
	data := t.TempDir()
	box := sandbox.New(sandbox.Config{DataDir: data, CacheDir: t.TempDir()})
	f := fixture{Open(t.TempDir(), filepath.Join(data, "history"), box), t}
	f.write(files...)
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) at(name string) string { return filepath.Join(f.folder, name) }

// write takes names and contents in turn.
func (f fixture) write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		f.must(os.MkdirAll(filepath.Dir(f.at(pair[0])), 0o755))
		f.must(os.WriteFile(f.at(pair[0]), []byte(pair[1]), 0o644))
	}
}

func (f fixture) shell(script string) {
	f.t.Helper()
	command := exec.CommandContext(f.t.Context(), "sh", "-ec", script)
	command.Dir = f.folder
	if output, err := command.CombinedOutput(); err != nil {
		f.t.Fatalf("%v: %s", err, output)
	}
}

func (f fixture) snapshot() string {
	f.t.Helper()
	id, err := f.Snapshot(f.t.Context())
	f.must(err)
	return id
}

func (f fixture) changes(before, after string) []Change {
	f.t.Helper()
	changes, err := f.Changes(f.t.Context(), before, after)
	f.must(err)
	return changes
}

func (f fixture) expectChanges(before string, want ...string) {
	f.t.Helper()
	var got []string
	for _, change := range f.changes(before, f.snapshot()) {
		got = append(got, fmt.Sprintf("%s %s +%d -%d", change.Status, change.Path, change.Added, change.Removed))
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("got %q, want %q", got, want)
	}
}

// disk describes everything in the folder but folders.
func (f fixture) disk() map[string]string {
	state := map[string]string{}
	f.must(filepath.WalkDir(f.folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		text, isLink := os.Readlink(name)
		if isLink != nil {
			content, _ := os.ReadFile(name)
			text = string(content)
		}
		state[name[len(f.folder)+1:]] = fmt.Sprint(info.Mode(), " ", text)
		return err
	}))
	return state
}

func (f fixture) expectDisk(want map[string]string) {
	f.t.Helper()
	if got := f.disk(); !maps.Equal(got, want) {
		f.t.Fatalf("got %q, want %q", got, want)
	}
}

func TestChangesInAPlainFolder(t *testing.T) {
	f := newFixture(t)
	empty := f.snapshot()
	f.write("kept", "same\n", "src/edited", "one\n-- two\n", "gone", "bye\n")
	before := f.snapshot()
	f.shell("rm gone")
	f.write("src/edited", "one\n++ 2\n3\n", "a \"b\"\n\tç.txt", "odd\n", "image", "\x00\x01")
	f.expectChanges(before, "added a \"b\"\n\tç.txt +1 -0", "removed gone +0 -1", "added image +0 -0", "changed src/edited +2 -1")
	if changes := f.changes(before, f.snapshot()); !changes[2].Binary || changes[3].Binary || !strings.Contains(changes[3].Patch, "+3\n") {
		t.Fatalf("%+v", changes)
	}
	diff, err := f.Diff(t.Context(), before, f.snapshot())
	if err != nil || !strings.Contains(diff, "+++ b/src/edited\n@@ -1,2 +1,3 @@\n one\n--- two\n") {
		t.Fatal(diff, err)
	}
	f.shell("rm -r ./*")
	if f.snapshot() != empty {
		t.Fatal("the same content got another name")
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	f := newFixture(t, "a", "1\n")
	f.shell("touch -t 202001010000 a")
	time.Sleep(2 * fineTick)
	before := f.snapshot()
	f.shell("echo 2 > a; touch -t 202001010000 a")
	f.expectChanges(before, "changed a +1 -1")
}

func TestIgnoredAndSecretFilesStayOut(t *testing.T) {
	f := newFixture(t, ".gitignore", "*.log\r\n/out/\r\n!keep.log\r\n")
	before := f.snapshot()
	f.write("a.log", "x", "keep.log", "x\n", "out/a", "x", "src/out/a", "x\n", "node_modules/m/index.js", "x", ".env", "KEY=1",
		"api/.env.local", "KEY=2", ".env.example", "KEY=\n", "tls.pem", "-----BEGIN PRIVATE KEY-----", "hid/.gitignore", "*\n", "hid/a", "x")
	f.expectChanges(before, "added .env.example +1 -0", "added hid/.gitignore +1 -0", "added keep.log +1 -0", "added src/out/a +1 -0")
}

func TestARepositoryIsNeitherTouchedNorObeyed(t *testing.T) {
	f := newFixture(t, ".gitattributes", "* text=auto eol=lf filter=mark diff=mark ident\n", "a", "$Id$\r\n", "lib/b", "1\n")
	f.shell(`for folder in . lib; do git init -q $folder
		for key in core.fsmonitor filter.mark.clean filter.mark.smudge diff.mark.textconv; do git -C $folder config $key "touch $PWD/ran"; done; done`)
	want, before := f.disk(), f.snapshot()
	f.write("a", "$Id$\n", "lib/b", "2\n")
	f.expectChanges(before, "changed a +1 -1")
	f.must(f.Undo(t.Context(), before, f.snapshot()))
	want["lib/b"] = f.disk()["lib/b"]
	f.expectDisk(want)
}

func TestChangesAreBounded(t *testing.T) {
	f := newFixture(t)
	before := f.snapshot()
	f.write("0-long", strings.Repeat("line\n", 100_000), "1-wide", strings.Repeat("+", 1<<20)+"\nend\n")
	for i := range maxChanges {
		f.write(fmt.Sprint("many/", i), strings.Repeat("x", 2000)+"\n")
	}
	changes, size := f.changes(before, f.snapshot()), 0
	for _, change := range changes {
		size += len(change.Patch)
	}
	if rest := changes[len(changes)-1]; len(changes) != maxChanges+1 || size > maxPatchesBytes || rest.Path != "… and 2 more" || rest.Added != 2 {
		t.Fatal(len(changes), size, rest)
	}
	if !changes[0].Truncated || changes[0].Added != 100_000 || !changes[1].Truncated || changes[1].Added != 2 || changes[2].Truncated {
		t.Fatal("wrong counts or marks")
	}
	if diff, _ := f.Diff(t.Context(), before, f.snapshot()); !strings.Contains(diff, "100000 lines added") || !strings.HasSuffix(diff, "more files changed.]\n") {
		t.Fatal("the diff does not say where it was cut")
	}
}

func TestSnapshotsOutliveTheIndexAndGarbageCollection(t *testing.T) {
	f := newFixture(t, "a", "1\n")
	before := f.snapshot()
	f.must(os.WriteFile(filepath.Join(f.gitDir(), "troupe-index"), []byte("damaged"), 0o600))
	f.write("a", "2\n")
	f.snapshot()
	f.shell("git --git-dir=" + f.gitDir() + " gc -q --prune=now")
	f.expectChanges(before, "changed a +1 -1")
}

func TestAnIndexOfSeveralPiecesIsReadWholeOrNotAtAll(t *testing.T) {
	f := newFixture(t)
	f.snapshot()
	saved := &index{Commit: "c", Tree: "t", Files: map[string]indexed{}}
	for i := range 2*indexPiece + 1 {
		saved.Files[fmt.Sprint(i)] = indexed{Size: int64(i % 3)}
	}
	f.must(f.saveIndex(saved))
	if !reflect.DeepEqual(saved, f.loadIndex()) {
		t.Error("the index came back changed")
	}
	info, err := os.Stat(f.indexFile())
	f.must(err)
	f.must(os.Truncate(f.indexFile(), info.Size()-1))
	if cut := f.loadIndex(); cut.Tree != "" || len(cut.Files) > 0 {
		t.Error("a part of an index was taken for all of it")
	}
}

func TestSnapshotsAtOnceAgree(t *testing.T) {
	f := newFixture(t)
	before := f.snapshot()
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			own := fixture{Open(f.folder, f.history, f.box), t}
			name := fmt.Sprint(i)
			own.write(name, "x")
			if !slices.ContainsFunc(own.changes(before, own.snapshot()), func(c Change) bool { return c.Path == name }) {
				t.Errorf("a snapshot lacks %s", name)
			}
		})
	}
	group.Wait()
}

func TestErrorsNameTheCause(t *testing.T) {
	f := newFixture(t, "a", "1")
	id := f.snapshot()
	for other, want := range map[string]string{"--output=x": "does not name a snapshot", strings.Repeat("a", 40): "could not be read"} {
		if _, err := f.Diff(t.Context(), id, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", other, err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := sandbox.LookPath("git"); err == nil {
		t.Skip("the login shell finds git")
	}
	f.write("a", "2")
	if _, err := f.Snapshot(t.Context()); err == nil || !strings.Contains(err.Error(), "git is not installed") {
		t.Fatal(err)
	}
}

func TestFingerprintsSeeIgnoredFiles(t *testing.T) {
	f := newFixture(t, ".gitignore", "tests/\n", "tests/a.py", "1", "tests/deep/b.py", "1", "tests/__pycache__/a.pyc", "", "src/c_test.go", "", "src/c.go", "", "real.sh", "1")
	f.shell("ln -s real.sh check.sh; mkfifo tests/pipe")
	take := func() map[string]string {
		prints, err := f.Fingerprints(t.Context(), []string{"tests/**", "*/*_test.go", "check.sh"})
		f.must(err)
		return prints
	}
	before := take()
	if names := slices.Sorted(maps.Keys(before)); !slices.Equal(names, []string{"check.sh", "src/c_test.go", "tests/a.py", "tests/deep/b.py", "tests/pipe"}) {
		t.Fatal(names)
	}
	f.write("tests/a.py", "2", "real.sh", "2")
	for name, hash := range take() {
		if changed := hash != before[name]; changed != (name == "tests/a.py" || name == "check.sh") {
			t.Errorf("%s: changed is %v", name, changed)
		}
	}
}

// BenchmarkSnapshot uses 50,000 files of 4 KB, in 500 folders.
func BenchmarkSnapshot(b *testing.B) {
	f := newFixture(b)
	for i := range 50_000 {
		var text strings.Builder
		for line := 0; text.Len() < 4000; line++ {
			fmt.Fprintf(&text, "func step%d() int { return %d }\n", line, i*7919+line*line)
		}
		f.write(fmt.Sprintf("p%d/q%d/file%d.go", i/2500, i/100, i), text.String())
	}
	time.Sleep(coarseTick)
	for _, scenario := range []struct {
		name    string
		prepare func()
	}{
		{"first", func() { f.must(os.RemoveAll(f.history)) }},
		{"unchanged", func() {}},
		{"one edit", func() { f.write("p0/q0/file0.go", time.Now().String()) }},
	} {
		b.Run(scenario.name, func(b *testing.B) {
			for b.Loop() {
				scenario.prepare()
				f.snapshot()
			}
		})
	}
}
