package workspace

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestWhatIsRememberedOfAFolderHidesNoChange(t *testing.T) {
	f := newFixture(t, "a/x/1.t", "1", "a/x/2", "2", "b/x/1.t", "3", "b/x/2", "4", ".gitignore", "", "a/.gitignore", "")
	edits := []string{
		"printf %[1]d > a/x/1.t", "printf %[1]d > b/x/%[1]d.t", "rm -f b/x/%[1]d.t", "mv a c; mv b a; mv c b", "chmod +x a/x/1.t", "chmod -x a/x/1.t",
		"echo '%[1]d*' > .gitignore", "echo x > a/.gitignore", ": > a/.gitignore", "mkdir -p a/x/.git", "rm -rf a/x/.git",
		"cp -p b/x/1.t was; printf %[1]d > b/x/1.t; touch -r was b/x/1.t", "ln -sf a/x/2 link.t", "printf %[1]d > a/x/2",
		"echo %[1]d > a/id.pem", "echo 'PRIVATE KEY-----' > a/id.pem",
	}
	random := rand.New(rand.NewPCG(8, 72))
	for range 40 {
		script := fmt.Sprintf(": %[1]d; "+edits[random.IntN(len(edits))], random.IntN(4))
		f.shell(script)
		time.Sleep(fineTick + 10*time.Millisecond)
		afresh := fixture{Open(f.folder, filepath.Join(t.TempDir(), "history"), f.box), t}
		prints := func(of fixture) map[string]string {
			all, err := of.Fingerprints(t.Context(), []string{"**/*.t"})
			require.NoError(t, err)
			return all
		}
		wanted := prints(afresh)
		require.Equal(t, afresh.snapshot(), f.snapshot(), script)
		require.Equal(t, wanted, prints(f), script)
	}
}

func TestAFileThatIsAwayWhileItIsReadIsInTheNextSnapshot(t *testing.T) {
	f := newFixture(t, "a/1", "1")
	f.snapshot()
	f.write("a/2", "2")
	time.Sleep(fineTick + 10*time.Millisecond)
	disk, err := f.open()
	require.NoError(t, err)
	defer disk.Close()
	known := f.memory()
	all, err := disk.walk(t.Context(), known, snapshotSieve)
	require.NoError(t, err)
	// Moving its folder leaves the file's own stamp as it is.
	f.shell("mv a b")
	require.NoError(t, f.record(t.Context(), disk, known.index, all, nil))
	f.shell("mv b a")
	afresh := fixture{Open(f.folder, filepath.Join(t.TempDir(), "history"), f.box), t}
	require.Equal(t, afresh.snapshot(), f.snapshot())
}
