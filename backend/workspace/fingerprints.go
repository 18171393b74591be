package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Fingerprints hashes each file that matches a glob, by its path, whether or not git ignores it.
// Python's bytecode is left out, since merely running a protected test writes it.
func (w *Workspace) Fingerprints(ctx context.Context, globs []string) (map[string]string, error) {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid pattern", glob)
		}
	}
	disk, err := w.open()
	if err != nil {
		return nil, err
	}
	defer disk.Close()
	known := w.memory()
	known.Lock()
	defer known.Unlock()
	all, err := disk.walk(ctx, known, sieve{key: "globs\x00" + strings.Join(globs, "\x00"), takes: func(name string, entry fs.DirEntry) bool {
		return entry.Name() != "__pycache__" && slices.ContainsFunc(globs, func(glob string) bool {
			if entry.IsDir() {
				return mayMatchWithin(glob, name)
			}
			return doublestar.MatchUnvalidated(glob, name)
		})
	}})
	if err != nil {
		return nil, err
	}
	// A link's stamp says nothing of what it leads to.
	unread := slices.DeleteFunc(slices.Clone(all), func(file *found) bool { return file.print != "" && file.kind.IsRegular() && file.stamp.exact() })
	err = eachAtOnce(ctx, unread, func(_ int, file *found) error {
		if last := known.index; last != nil && file.small() && file.stamp.exact() && last.Files[file.name].Stamp == file.stamp {
			file.print = last.Files[file.name].Version.print()
		} else {
			file.print = disk.fingerprint(file)
		}
		return nil
	})
	prints := make(map[string]string, len(all))
	for _, file := range all {
		prints[file.name] = file.print
	}
	return prints, err
}

func mayMatchWithin(glob, folder string) bool {
	base, _ := doublestar.SplitPattern(glob)
	deepEnough := strings.Contains(glob, "**") || strings.Count(glob, "/") > strings.Count(folder, "/")
	return deepEnough && (base == "." || strings.HasPrefix(base+"/", folder+"/") || strings.HasPrefix(folder, base+"/"))
}

// small reports whether a snapshot's hash of a file covers all of it, and so can be its fingerprint.
func (f *found) small() bool { return f.kind.IsRegular() && f.size <= maxFileBytes }

func (v version) print() string { return v.Mode + v.Hash }

// fingerprint covers a link's target and, within the workspace, the content that it leads to.
func (f *files) fingerprint(of *found) string {
	name, hash := of.name, sha256.New()
	if of.small() {
		mode, content, _ := f.content(name)
		return versionOf(mode, content).print()
	}
	if of.kind&fs.ModeSymlink != 0 {
		target, _ := f.Readlink(name)
		fmt.Fprintf(hash, "link %s\x00", target)
	}
	err := fs.ErrInvalid
	if file, failed := f.openFile(name); failed == nil {
		defer file.Close()
		if info, failed := file.Stat(); failed == nil && info.Mode().IsRegular() {
			fmt.Fprintf(hash, "file %t\x00", info.Mode()&0o100 != 0)
			_, err = io.Copy(hash, io.LimitReader(file, info.Size()))
		}
	}
	if err != nil {
		fmt.Fprint(hash, "unreadable")
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
