package script

import (
	"regexp"
	"slices"
	"strconv"

	"troupe/backend/workflow"
)

// comparison is a plain path against a constant, such as input.tries < 3. Most conditions are, and need no trip to JavaScript.
type comparison struct {
	path     plainPath
	operator string
	constant workflow.Value
}

var operatorAndConstant = regexp.MustCompile(`^(===|!==|<=?|>=?) *(?:(true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?)|"([^"\\\r\n]*)"|'([^'\\\r\n]*)')$`)

// comparisonOf gives nil for any other expression.
func comparisonOf(source string, list tokens) *comparison {
	at := slices.IndexFunc(list, func(t token) bool { return t.kind == signToken && !t.is(".", "?.", "[", "]") })
	if at < 0 {
		return nil
	}
	path, parts := plainPathOf(list[:at]), operatorAndConstant.FindStringSubmatch(source[list[at].start:])
	switch {
	case path == nil || parts == nil:
		return nil
	case parts[2] != "":
		return &comparison{path, parts[1], workflow.Value(parts[2])}
	}
	return &comparison{path, parts[1], workflow.ValueOf(parts[3] + parts[4])}
}

// read gives nil where JavaScript would convert a side, or the path cannot be read without it.
func (c *comparison) read(scope Scope) workflow.Value {
	value := c.path.read(scope)
	if value == nil {
		return nil
	}
	left, leftErr := strconv.ParseFloat(string(value), 64)
	right, rightErr := strconv.ParseFloat(string(c.constant), 64)
	numbers := leftErr == nil && rightErr == nil
	same := numbers && left == right || value[0] == c.constant[0] && workflow.TextOf(value) == workflow.TextOf(c.constant)
	switch {
	case c.operator == "===", c.operator == "!==":
		return workflow.ValueOf(same == (c.operator == "==="))
	case !numbers:
		return nil
	case same:
		return workflow.ValueOf(len(c.operator) == 2)
	}
	return workflow.ValueOf(left < right == (c.operator[0] == '<'))
}
