package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "troupe/backend/workflow"
)

func TestInputsGetTheirDefaultsInDeclaredOrder(t *testing.T) {
	doc := &Document{Inputs: []Input{{Name: "topic"}, {Name: "n", Type: "number", Default: Value("2")}, {Name: "any", Type: "json"}, {Name: "maybe", Default: Null}}}
	resolved, problems := doc.ResolveInputs(map[string]Value{"any": Value("[1, 2]"), "topic": Value(`""`)})
	assert.Empty(t, problems)
	assert.Equal(t, `{"topic":"","n":2,"any":[1,2],"maybe":null}`, string(resolved))

	_, problems = doc.ResolveInputs(map[string]Value{"n": Value(`"2"`), "any": Value("{"), "topics": Null})
	require.Len(t, problems, 4)
	for i, says := range []string{"topic is required", "n must be a number", "any must be JSON", `no input "topics"`} {
		assert.Contains(t, problems[i].Message, says)
	}
}

func TestTypedTextBecomesTheInputsType(t *testing.T) {
	for _, c := range [][3]string{
		{"", " 12 ", `" 12 "`}, {"number", " 1.50", "1.50"}, {"number", "+.5", "0.5"}, {"boolean", "Yes", "true"}, {"boolean", "0", "false"},
		{"json", ` {"b": 1, "a": 2}`, `{"b":1,"a":2}`}, {"number", "1,5", ""}, {"number", "NaN", ""}, {"boolean", "", ""}, {"json", "word", ""},
	} {
		value, err := Input{Name: "x", Type: c[0]}.FromText(c[1])
		assert.Equal(t, c[2], string(value), fmt.Sprint(c))
		assert.Equal(t, c[2] == "", err != nil, fmt.Sprint(c))
	}
}
