package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte //nolint:unused // Being held is its whole use.

// paceCollector lets garbage grow to 6 MB and a quarter of the heap. Go's default, the whole heap again,
// collects too often for a small run and doubles the memory of a large one.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 24<<20)
		debug.SetGCPercent(25)
	}
}
