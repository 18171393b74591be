package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	usualGarbage = 6 << 20
	// Between these sizes of heap, collecting twice as often keeps the whole process under 60 MB.
	tightHeap, largeHeap = 9 << 20, 4 * usualGarbage
	// A process that allocates under quietBytes in a quietPeriod is at rest.
	quietPeriod = 5 * time.Second
	quietBytes  = 2 << 20
)

// ballast is never touched, so it takes no memory. The collector counts it, so a heap that grows suddenly does not outrun the pace.
var ballast []byte

func paceCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, largeHeap)
		setPace(0)
		go giveBackAtRest()
	}
}

// setPace runs again after each collection.
func setPace(last int) {
	heap := max(0, measured("/gc/heap/live:bytes")-len(ballast))
	percent := 100 * garbageFor(heap) / (heap + len(ballast))
	if percent != last {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(*byte), setPace, percent)
}

// garbageFor is how much may gather before a collection. Go's default, the whole heap again,
// collects too often for a small run and doubles the memory of a large one.
func garbageFor(heap int) int {
	if tightHeap < heap && heap < largeHeap {
		return usualGarbage / 2
	}
	return max(usualGarbage, heap/4)
}

// giveBackAtRest returns free memory to the system, which Go would keep for the next busy spell.
func giveBackAtRest() {
	allocated, collections := 0, 0
	for range time.Tick(quietPeriod) {
		before := allocated
		allocated = measured("/gc/heap/allocs:bytes")
		if allocated-before < quietBytes && measured("/gc/cycles/automatic:gc-cycles") > collections {
			runtime.GC() // What pools hold outlives one collection.
			debug.FreeOSMemory()
			collections = measured("/gc/cycles/automatic:gc-cycles")
		}
	}
}

func measured(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
