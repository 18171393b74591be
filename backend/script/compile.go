package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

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
	// shared means that the program is tried in the shared realm first. first is its code for that first try.
	shared    bool
	compiling sync.Once
	first     []byte
	fault     error
}

type programKey struct {
	form   Form
	source string
}

const (
	// maxCachedBytes holds the scripts of the largest workflow. A cache that is full, or lies unused, starts again.
	maxCachedBytes = 32 << 20
	maxUnused      = time.Minute
)

var programs struct {
	sync.Mutex
	bySource map[programKey]*program
	bytes    int
	used     bool
}

// compiled gives the program for an Expression or a TypeScript body. Nothing in it is run.
func compiled(form Form, source string) (*program, error) {
	const overhead = 512
	key := programKey{form, source}
	programs.Lock()
	p := programs.bySource[key]
	programs.used = true
	programs.Unlock()
	if p != nil {
		return p, nil
	}
	p, err := compile(form, source)
	if err != nil {
		return nil, err
	}
	programs.Lock()
	defer programs.Unlock()
	if programs.bySource == nil {
		time.AfterFunc(maxUnused, forgetIfUnused)
	}
	if programs.bySource == nil || programs.bytes > maxCachedBytes {
		programs.bySource, programs.bytes = map[programKey]*program{}, 0
	}
	programs.bySource[key] = p
	programs.bytes += 2*len(source) + overhead
	return p, nil
}

func forgetIfUnused() {
	programs.Lock()
	defer programs.Unlock()
	if programs.used {
		time.AfterFunc(maxUnused, forgetIfUnused)
	} else {
		programs.bySource = nil
	}
	programs.used = false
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
	if form == Expression && scanned.fault == "" {
		p.path, p.comparison = plainPathOf(list), comparisonOf(p.javaScript, list)
	}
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
	p.shared = true
	for _, t := range list {
		if t.kind == wordToken {
			p.intl = p.intl || jsworker.NeedsIntl(t.text)
			p.shared = p.shared && !jsworker.NeedsOwnRealm(t.text)
		}
	}
	if p.shared && (p.path != nil || p.comparison != nil) {
		return p, nil
	}
	if _, err := p.firstTry(); err != nil && p.shared {
		p.shared = false
		p.first, p.fault = p.bytecode(false)
	}
	return p, p.fault
}

// firstTry compiles when first asked, which for most plain paths is never.
func (p *program) firstTry() ([]byte, error) {
	p.compiling.Do(func() { p.first, p.fault = p.bytecode(p.shared) })
	return p.first, p.fault
}

func (p *program) bytecode(shared bool) ([]byte, error) {
	head, body := "(async function () {", p.javaScript
	if p.form == Expression {
		head, body = "(function () {", "return ("+body+"\n)"
	}
	if shared {
		return jsworker.Compile(`(function () {"use strict";` + body + "\n})")
	}
	return jsworker.Compile(head + body + "\n})")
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
