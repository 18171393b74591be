package workflow

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValuesAreCountedEarlyAndTextIsNotTakenForThem(t *testing.T) {
	for source, wanted := range map[string]int{
		"a: [1, 2, 3]":                                           3,
		"a: &list !!seq [1,\n  'b, c', [4, 5]]":                  4,
		"- - 1\n  - {a: 1, \"b\":2}\n-\n":                        5,
		"a: one, two [3, 4] - five # six: 7":                     1,
		"a: don't\nb: [1, 2]":                                    3,
		"a: \"[1, \\\" 2,\n  - 3]\"\nb: 1":                       2,
		"a: 'it''s [1, 2]: - x'\nb: 1":                           2,
		"- a: |\n    - [1, 2]\n\n    x: 'y\n  b: [1, 2]\n":       4,
		"a: >-\nb: [1, 2]\n":                                     3,
		"a: |2\n    indented\n  [1, 2, 3]\nb: 1":                 2,
		"a:\n  |\n  [1, 2, 3]\nb: 1":                             2,
		"a:\t|\n  [1, 2, 3]\nb: 1":                               2,
		"- a: take these\n    [1, 2, 3]\n  b: [1, 2]":            4,
		"a: back in the\n  '90s\nb: |\n  don't [1, 2]\n  [1, 2]": 2,
		"a: [back in the\n  '90s]\nb: |\n  don't, 1, 2":          2,
		"---\na:\t# it's\n  - 1\nb: [1, 2]":                      4,
		"? a\n: b":                                               1,
	} {
		assert.Equal(t, wanted, valuesAtLeast(source), source)
	}
}
