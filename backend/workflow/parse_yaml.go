package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxAliased bounds the elements that aliases may add to a file.
const maxAliased = 500_000

// The YAML library follows version 1.1, where these three characters end a line and JSON's
// surrogate pairs are no escapes. Noncharacters stand in for them while it reads.
const (
	lineSeparators = "\u0085\u2028\u2029"
	maskedSlash    = "\uFDD3"
)

type yamlReader struct {
	unmask      *strings.Replacer
	maskedPairs *regexp.Regexp
	values      int
	// anchors counts those around the node being read.
	anchors      int
	aliased      int
	aliasedBytes int
	problem      *Problem
}

func readYAML(source string) (element, *Problem) {
	if valuesAtLeast(source) > MaxFileValues {
		return element{}, tooManyValues()
	}
	var reader yamlReader
	masked := source
	if strings.ContainsAny(source, lineSeparators) {
		masked = strings.NewReplacer("\u0085", "\uFDD0", "\u2028", "\uFDD1", "\u2029", "\uFDD2").Replace(source)
	}
	if before, after, found := strings.Cut(masked, "%YAML 1.2"); found && !strings.Contains(before, ":") {
		masked = before + "%YAML 1.1" + after
	}
	documents, err := loadYAML(masked)
	if err != nil && strings.Contains(err.Error(), "invalid Unicode character escape") {
		const high, low = `u[dD][89abAB][[:xdigit:]]{2}`, `u[dD][c-fC-F][[:xdigit:]]{2}`
		masked = regexp.MustCompile(`\\\\|\\`+high+`\\`+low).ReplaceAllStringFunc(masked, func(escape string) string {
			if escape == `\\` {
				return escape
			}
			return strings.ReplaceAll(escape, `\`, maskedSlash)
		})
		reader.maskedPairs = regexp.MustCompile(maskedSlash + high + maskedSlash + low)
		documents, err = loadYAML(masked)
	}
	if masked != source {
		reader.unmask = strings.NewReplacer("\uFDD0", "\u0085", "\uFDD1", "\u2028", "\uFDD2", "\u2029", maskedSlash, `\`)
	}
	switch {
	case err != nil:
		return element{}, yamlProblem(err, masked)
	case len(documents) == 0:
		return element{}, &Problem{Message: "the file is empty"}
	case len(documents) > 1:
		return element{}, &Problem{Line: documents[1].Line, Message: "a second YAML document starts here; a file holds one workflow"}
	}
	return reader.read(documents[0], 0, false), reader.problem
}

// loadYAML leaves out the empty documents that a stray --- makes, and stops at the second full one.
func loadYAML(source string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Kind != yaml.ScalarNode || root.Value != "" {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

func yamlProblem(err error, source string) *Problem {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Problem{Message: "this is not valid YAML: " + err.Error()}
	}
	lines := strings.Split(source, "\n")
	problem := &Problem{Line: min(failure.Mark.Line, len(lines)), Message: "this is not valid YAML: " + failure.Message}
	if problem.Line == 0 {
		return problem
	}
	if opened := failure.ContextMark.Line; opened > 0 && opened < problem.Line && !strings.Contains(failure.ContextMsg, "block") {
		problem.Message += fmt.Sprintf(" (%s that starts on line %d)", failure.ContextMsg, opened)
	}
	line := lines[problem.Line-1]
	_, value, _ := strings.Cut(line, ": ")
	switch {
	case strings.Contains(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t"):
		problem.Message += "; indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		problem.Message += "; remove the lines of ``` around the workflow"
	case strings.Contains(lines[max(problem.Line-2, 0)]+line, "\u00a0"):
		problem.Message += "; this line or the one before has a no-break space, so type their spaces again"
	case strings.Contains(line, "{{"):
		problem.Message += "; put text that holds a {{ placeholder }} in quotes"
	case strings.Contains(failure.Message, "unknown escape"):
		problem.Message += "; put text that holds a backslash in 'single quotes'"
	case strings.Contains(value, ": ") || strings.IndexAny(value, "!*&@`%\"'[") == 0:
		problem.Message += `; put the whole value in quotes if it holds ": " or starts with a symbol`
	case strings.Contains(failure.ContextMsg, "block") || strings.Contains(failure.Message, "mapping values"):
		problem.Message += "; check the indentation of this line and the one before"
	}
	return problem
}

func (r *yamlReader) read(node *yaml.Node, depth int, aliased bool) element {
	if aliased {
		r.aliased++
		r.aliasedBytes += len(node.Value)
	}
	if node.Kind == yaml.MappingNode {
		r.values += len(node.Content) / 2
	} else {
		r.values += len(node.Content)
	}
	switch {
	case r.problem != nil:
	case depth > maxNesting:
		r.problem = nestedTooDeeply(node.Line)
	case r.values > MaxFileValues:
		r.problem = tooManyValues()
	case r.aliased > maxAliased || r.aliasedBytes > MaxFileBytes:
		r.problem = &Problem{Line: node.Line, Message: fmt.Sprintf("the file's aliases expand to more than %d values or %d MB", maxAliased, MaxFileBytes>>20)}
	}
	// Unless an alias can lead back to it, a node is read once, and the library's large tree can go as ours grows.
	if node.Anchor != "" {
		r.anchors++
		defer func() { r.anchors-- }()
	} else if r.anchors == 0 {
		defer func() { node.Content = nil }()
	}
	e := element{line: int32(node.Line)}
	switch {
	case r.problem != nil:
	case node.Kind == yaml.AliasNode:
		return r.read(node.Alias, depth+1, true)
	case strings.HasPrefix(node.Tag, "!") && (!strings.HasPrefix(node.Tag, "!!") || node.Style&yaml.TaggedStyle != 0 && !isCoreTag(node.Tag)):
		e.shape, e.text = faultShape, "starts with !, which YAML takes for a tag; put the value in quotes"
	case node.Kind == yaml.SequenceNode:
		e.shape, e.items = listShape, make([]element, len(node.Content))
		for i, item := range node.Content {
			e.items[i] = unlessCutShort(r.read(item, depth+1, aliased), item.LineComment)
		}
	case node.Kind == yaml.MappingNode:
		return r.mapping(node, depth, aliased)
	default:
		e.shape, e.text = textShape, r.text(node)
		if node.Style&^yaml.TaggedStyle == 0 && (node.Style == 0 || node.Tag != "!!str") {
			e.shape, e.bare = bareShape(e.text), true
		}
	}
	return e
}

// unlessCutShort catches a colour, or words such as "Fix issue #12", of which YAML drops the end as a comment.
func unlessCutShort(e element, comment string) element {
	numbered := len(comment) > 1 && '0' <= comment[1] && comment[1] <= '9'
	if e.bare && (e.text == "" && isColor(comment) || e.shape == textShape && numbered) {
		whole := Quoted(strings.TrimSpace(e.text + " " + comment))
		return element{line: e.line, shape: faultShape, text: "must be put in quotes, as in " + whole + ": without them # starts a comment"}
	}
	return e
}

func isCoreTag(tag string) bool {
	return strings.Contains(" !!str !!int !!float !!bool !!null !!seq !!map !!merge ", " "+tag+" ")
}

func (r *yamlReader) text(node *yaml.Node) string {
	if r.unmask == nil {
		return node.Value
	}
	text := node.Value
	if r.maskedPairs != nil && node.Style&yaml.DoubleQuotedStyle != 0 {
		text = r.maskedPairs.ReplaceAllStringFunc(text, func(pair string) string {
			return TextOf(Value(`"` + r.unmask.Replace(pair) + `"`))
		})
	}
	return r.unmask.Replace(text)
}

// bareShape takes only plain decimals for numbers, so 007, +4420 and 2027-01-02 stay as typed.
func bareShape(text string) shape {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nullShape
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return boolShape
	}
	digits := strings.TrimPrefix(text, "-")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if digits != "" && '0' <= digits[0] && digits[0] <= '9' && json.Valid([]byte(digits)) {
		return numberShape
	}
	return textShape
}

func (r *yamlReader) mapping(node *yaml.Node, depth int, aliased bool) element {
	e := element{shape: mappingShape, line: int32(node.Line), items: make([]element, 0, len(node.Content)/2)}
	var merged []element
	for i := 0; i < len(node.Content); i += 2 {
		keyNode, valueNode := node.Content[i], node.Content[i+1]
		key, item := r.read(keyNode, depth+1, aliased), r.read(valueNode, depth+1, aliased)
		switch {
		case !key.scalar():
			return element{shape: faultShape, line: e.line, text: `must be put in quotes, as in "{{ input }}": without them YAML takes the braces for a mapping`}
		case key.bare && key.text == "<<" && item.shape == listShape:
			merged = append(merged, item.items...)
		case key.bare && key.text == "<<":
			merged = append(merged, item)
		default:
			item = unlessCutShort(item, keyNode.LineComment+valueNode.LineComment)
			item.key, item.line = key.text, key.line
			e.items = append(e.items, item)
		}
	}
	if merged != nil {
		r.merge(&e, merged)
	}
	return e
}

// merge adds the keys that a mapping lacks; of several sources, the first wins.
func (r *yamlReader) merge(into *element, sources []element) {
	has := map[string]bool{}
	for _, item := range into.items {
		has[item.key] = true
	}
	for _, source := range sources {
		if source.shape != mappingShape && r.problem == nil {
			r.problem = &Problem{Line: int(into.line), Message: "<< merges a mapping, as in <<: *defaults"}
		}
		for _, item := range source.items {
			if !has[item.key] {
				has[item.key] = true
				into.items = append(into.items, item)
			}
		}
	}
}
