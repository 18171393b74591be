package store

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// An entry is a line: a folder ends in a slash, and a link is NAME>TARGET. No path can climb past the test's own folder.
func FuzzABackupIsUnpackedOnlyIntoItsFolder(f *testing.F) {
	f.Add("work/a/\nwork/a/file\nwork/a/link>file")
	f.Add("../file")
	f.Add("work/a/\nwork/a/link>../../..\nwork/a/link/file")
	f.Add("work/a/\nwork/a/link>../..\nwork/a/link/runs>..")
	f.Fuzz(func(t *testing.T, entries string) {
		const depth = 8
		if strings.Count(entries, "..") > depth || strings.Contains("\n"+entries, "\n/") || strings.Contains(entries, ">/") {
			return
		}
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		archive := tar.NewWriter(zipped)
		for entry := range strings.SplitSeq(databaseName+"\n"+entries, "\n") {
			header := &tar.Header{Name: entry, Mode: 0o600, Typeflag: tar.TypeReg}
			if name, target, isLink := strings.Cut(entry, ">"); isLink {
				header.Name, header.Linkname, header.Typeflag = name, target, tar.TypeSymlink
			} else if strings.HasSuffix(entry, "/") {
				header.Typeflag = tar.TypeDir
			}
			if archive.WriteHeader(header) != nil {
				return
			}
		}
		require.NoError(t, archive.Close())
		require.NoError(t, zipped.Close())
		file, around, within := filepath.Join(t.TempDir(), "backup"), t.TempDir(), strings.Repeat("d/", depth)
		require.NoError(t, os.WriteFile(file, packed.Bytes(), 0o600))
		require.NoError(t, os.MkdirAll(filepath.Join(around, within), 0o700))

		_ = extract(file, filepath.Join(around, within))
		require.NoError(t, fs.WalkDir(os.DirFS(around), ".", func(name string, entry fs.DirEntry, _ error) error {
			inner, inside := strings.CutPrefix(name, within)
			require.True(t, inside || name == "." || strings.HasPrefix(within, name+"/"), "%s is outside", name)
			require.True(t, entry.Type() != fs.ModeSymlink || inWorkspace(inner), "%s is a link outside a workspace", inner)
			return nil
		}))
	})
}
