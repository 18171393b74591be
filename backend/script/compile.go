package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"troupe/backend/script/jsworker"
	"troupe/backend/workflow"
)

// program is an expression or a TypeScript body, ready to run any number of times.
type program struct {
	form   Form
	source string
	// javaScript is the source without its types.
	javaScript string
	references []Reference
	path       plainPath
	comparison *comparison
	intl       bool
	// forSharedRealm is nil if the program needs a realm of its own. Each is compiled when first needed.
	forSharedRealm, forOwnRealm func() ([]byte, error)
}

type programKey struct {
	form   Form
	source string
}

// maxCachedBytes holds the scripts of the largest workflow; a full cache starts again.
const maxCachedBytes = 32 << 20

var programs struct {
	sync.Mutex
	bySource map[programKey]func() (*program, error)
	bytes    int
}

// compiled gives the program for an Expression or a TypeScript body. Nothing in it is run.
func compiled(form Form, source string) (*program, error) {
	const overhead = 1024
	key := programKey{form, source}
	programs.Lock()
	get := programs.bySource[key]
	if get == nil {
		if programs.bySource == nil || programs.bytes > maxCachedBytes {
			programs.bySource, programs.bytes = map[programKey]func() (*program, error){}, 0
		}
		get = sync.OnceValues(func() (*program, error) { return compile(form, source) })
		programs.bySource[key] = get
		programs.bytes += 2*len(source) + overhead
	}
	programs.Unlock()
	return get()
}

func compile(form Form, source string) (*program, error) {
	if form == Expression {
		return compileExpression(source)
	}
	// Stripping types costs many times more than the rest, and most bodies have none.
	if scanned := scanJavaScript(source); !mayHaveTypeArguments(scanned.tokens) {
		if p, err := compileJavaScript(form, source, scanned); err == nil {
			return p, nil
		}
	}
	javaScript, err := stripTypes(source)
	if err != nil {
		return nil, err
	}
	p, err := compileJavaScript(form, source, scanJavaScript(javaScript))
	if thrown, ok := errors.AsType[*jsworker.Thrown](err); ok {
		return nil, p.explain(thrown)
	}
	return p, err
}

func compileExpression(source string) (*program, error) {
	scanned := scanJavaScript(strings.TrimRight(source, "; \t\r\n"))
	list := scanned.tokens
	if len(list) == 0 {
		return nil, errors.New("the expression is empty")
	}
	p, err := compileJavaScript(Expression, source, scanned)
	switch {
	case err == nil:
		return p, nil
	case list.at(0).is("{") && list.at(1).is("{"):
		err = errors.New("this field is an expression already, so leave out the {{ and }}")
	case list.at(0).is("return"):
		err = errors.New("leave out the word return")
	case scanned.fault != "":
		err = errors.New(scanned.fault)
	default:
		for i, t := range list {
			if key := list.at(i + 2); isGivenName(t) && list.at(i+1).is(".") && key.kind == literalToken {
				err = fmt.Errorf("a name that starts with a digit is written %s[%q]", t.text, key.text)
			}
		}
	}
	return nil, fmt.Errorf("%s is not a JavaScript expression: %w", quoted(source), err)
}

// mayHaveTypeArguments looks for the one TypeScript that is also JavaScript, with another meaning: f<T>(x).
func mayHaveTypeArguments(list tokens) bool {
	first := slices.IndexFunc(list, func(t token) bool { return t.is("<") })
	for i := first + 1; first >= 0 && i < len(list); i++ {
		next := list.at(i + 1)
		if list[i].is(">") && (next.is("(") || next.startsLine || strings.HasPrefix(next.text, "`")) {
			return true
		}
	}
	return false
}

func compileJavaScript(form Form, source string, scanned *scanner) (*program, error) {
	list := scanned.tokens
	p := &program{form: form, source: source, javaScript: scanned.source}
	p.references = distinct(list.uses(javaScriptShadows(list)))
	body, head := p.javaScript, "(async function () {"
	if form == Expression {
		body, head = "return ("+body+"\n)", "(function () {"
		if scanned.fault == "" {
			p.path, p.comparison = plainPathOf(list), comparisonOf(p.javaScript, list)
		}
	}
	p.forOwnRealm = sync.OnceValues(func() ([]byte, error) { return jsworker.Compile(head + body + "\n})") })
	if scanned.fault != "" {
		// Text such as `}); f(function () {` parses only by leaving its wrapper, and cannot leave a different one too.
		other := "[{async m() {" + p.javaScript + "\n}}]"
		if form == Expression {
			other = "[" + p.javaScript + "\n]"
		}
		if _, err := jsworker.Compile(other); err != nil {
			return p, err
		}
	}
	shareable := true
	for _, t := range list {
		if t.kind == wordToken {
			p.intl = p.intl || jsworker.NeedsIntl(t.text)
			shareable = shareable && !jsworker.NeedsOwnRealm(t.text)
		}
	}
	if shareable {
		p.forSharedRealm = sync.OnceValues(func() ([]byte, error) {
			return jsworker.Compile(`(function () {"use strict";` + body + "\n})")
		})
		if p.path != nil || p.comparison != nil {
			return p, nil
		}
		if _, err := p.forSharedRealm(); err == nil {
			return p, nil
		}
		p.forSharedRealm = nil
	}
	_, err := p.forOwnRealm()
	return p, err
}

// readPlainly gives the value of an expression that needs no JavaScript, and nil for any other.
func (p *program) readPlainly(scope Scope) workflow.Value {
	if p.comparison != nil {
		return p.comparison.read(scope)
	}
	return p.path.read(scope)
}

// explain words an exception with the user's own expression or line.
func (p *program) explain(thrown *jsworker.Thrown) error {
	if p.form == Expression {
		return fmt.Errorf("%s failed: %w", quoted(p.source), thrown)
	}
	line := thrown.Line
	if line > 0 && p.javaScript != p.source {
		line = lineBeforeStripping(p.source, line, thrown.Column)
	}
	if line == 0 {
		return thrown
	}
	return fmt.Errorf("line %d: %w", min(line, lineAt(p.source, len(p.source))), thrown)
}
