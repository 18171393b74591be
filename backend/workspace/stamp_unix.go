//go:build unix

package workspace

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// lookout looks at the entries of one folder. The system then resolves a name for each, and not a whole path.
type lookout struct {
	descriptor int
	// prefix is the folder's path, if it could not be opened.
	prefix string
}

func lookInto(folder string) lookout {
	descriptor, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return lookout{unix.AT_FDCWD, folder + "/"}
	}
	return lookout{descriptor: descriptor}
}

func (l lookout) close() {
	if l.prefix == "" {
		_ = unix.Close(l.descriptor)
	}
}

// at follows no link.
func (l lookout) at(name string) (kind fs.FileMode, seen stamp, err error) {
	var about unix.Stat_t
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Fstatat(l.descriptor, l.prefix+name, &about, unix.AT_SYMLINK_NOFOLLOW)
	}
	switch about.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		kind = fs.ModeDir
	case unix.S_IFLNK:
		kind = fs.ModeSymlink
	default:
		kind = fs.ModeIrregular
	}
	return kind, stamp{about.Size, about.Mtim.Nano(), about.Ctim.Nano(), about.Ino}, err
}
