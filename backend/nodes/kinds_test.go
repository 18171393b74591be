package nodes

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/workflow"
)

func TestEveryKindOfTheFormatCanRun(t *testing.T) {
	assert.ElementsMatch(t, workflow.Kinds(), append(slices.Collect(maps.Keys(kinds)), "note"))
}
