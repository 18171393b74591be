package workspace

import (
	"io/fs"
	"os"
	"path/filepath"

	"troupe/backend/sandbox"
)

// lookout looks at the entries of one folder.
type lookout string

func lookInto(folder string) lookout { return lookout(folder) }

func (lookout) close() {}

// at follows no link.
func (l lookout) at(name string) (fs.FileMode, stamp, error) {
	info, err := os.Lstat(filepath.Join(string(l), name))
	if err != nil {
		return 0, stamp{}, err
	}
	return info.Mode().Type(), stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: sandbox.ChangeTime(info)}, nil
}
