package workflow

// The sizes past which Troupe refuses a workflow or fails a step.
const (
	MaxFileBytes  = 10 << 20
	MaxFileValues = 1_000_000
	MaxNodes      = 10_000
	MaxDepth      = 16
	MaxRounds     = 100_000
	MaxValueBytes = 64 << 20
)
