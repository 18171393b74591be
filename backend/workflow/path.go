package workflow

import (
	"strconv"
	"strings"
)

// A step's path is its node's id under the path of its graph: outer[2]/call/inner.

// SplitPath parts a step's path into its graph's and its node's id.
func SplitPath(path string) (graph, node string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// SplitRound parts a graph's path into its step's path and its index among that step's children.
func SplitRound(graphPath string) (parent string, index int) {
	rest, isRound := strings.CutSuffix(graphPath, "]")
	open := strings.LastIndexByte(rest, '[')
	if !isRound || open < 0 {
		return graphPath, 0
	}
	index, _ = strconv.Atoi(rest[open+1:])
	return rest[:open], index
}

// RoundPath is the path of the graph of one round of a loop.
func RoundPath(loop string, round int) string { return loop + "[" + strconv.Itoa(round) + "]" }

// TopOf is the top-level node in a path.
func TopOf(path string) string {
	if end := strings.IndexAny(path, "[/"); end >= 0 {
		return path[:end]
	}
	return path
}

// IsUnder reports whether a path is that of a step beneath another.
func IsUnder(path, outer string) bool {
	return strings.HasPrefix(path, outer+"/") || strings.HasPrefix(path, outer+"[")
}
