package workspace

import "time"

// What changed this recently may change again within the same tick of the file system's clock.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 2 * time.Second
)

// stamp changes with a file's content, and with a folder's names. The zero value is the same as no other.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// settled is zero for something that was changed too near to now, which is a moment before it was looked at.
func (s stamp) settled(now time.Time) stamp {
	tick := coarseTick
	if s.exact() {
		tick = fineTick
	}
	if s.Changed >= now.Add(-tick).UnixNano() {
		return stamp{}
	}
	return s
}

// exact reports whether the time of change is one that no program can set. On Windows and on FAT it is not.
func (s stamp) exact() bool { return s.Inode != 0 && s.Changed%int64(10*time.Millisecond) != 0 }

func (s stamp) same(other stamp) bool { return s == other && s != stamp{} }
