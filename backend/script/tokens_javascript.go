package script

import "strings"

type javaScriptScanner struct {
	scanner
	inPlaceholder bool
	// noRegexpBefore keeps a line full of unclosed slashes from being searched again and again.
	noRegexpBefore int
}

// scanJavaScript serves TypeScript too.
func scanJavaScript(source string) *scanner {
	s := javaScriptScanner{scanner: scanner{source: source, quote: '"', tokens: make(tokens, 0, min(2+len(source)/3, 1000))}}
	for s.at < len(source) {
		s.next()
	}
	s.finish()
	return &s.scanner
}

// expressionLength finds the }} that ends a placeholder, in the text after its {{. It is -1 if there is none.
func expressionLength(text string) int {
	s := javaScriptScanner{scanner: scanner{source: text}, inPlaceholder: true}
	for s.at < len(text) {
		if len(s.open) == 0 && strings.HasPrefix(s.rest(), "}}") {
			return s.at
		}
		s.next()
	}
	return -1
}

func (s *javaScriptScanner) next() {
	rest := s.rest()
	switch {
	case strings.HasPrefix(rest, "//"):
		s.skipLineComment()
	case strings.HasPrefix(rest, "/*"):
		s.at = min(s.at+2+lengthBefore(rest[2:], "*/")+2, len(s.source))
	case rest[0] == '"' || rest[0] == '\'':
		s.takeQuoted(rest[:1])
	case rest[0] == '`':
		s.takeTemplateText(1)
	case rest[0] == '}' && s.tokens.at(s.innermost()).is(substitution):
		s.takeCloser()
		s.takeTemplateText(0)
	case rest[0] == '/' && s.at >= s.noRegexpBefore && s.expectsValue():
		s.takeRegexp()
	default:
		s.takeCommon()
	}
}

func (s *javaScriptScanner) skipLineComment() {
	for s.at < len(s.source) && s.source[s.at] != '\n' {
		if s.inPlaceholder && len(s.open) == 0 && strings.HasPrefix(s.rest(), "}}") {
			return
		}
		s.at++
	}
}

// takeTemplateText reads a template literal up to its end or its next substitution.
func (s *javaScriptScanner) takeTemplateText(opening int) {
	rest := s.rest()
	for n := opening; n < len(rest); n++ {
		switch {
		case rest[n] == '\\':
			n++
		case rest[n] == '`' && opening > 0:
			s.take(stringToken, n+1)
			return
		case rest[n] == '`':
			s.take(literalToken, n+1)
			return
		case strings.HasPrefix(rest[n:], substitution):
			s.take(literalToken, n)
			s.takeSubstitution(len(substitution))
			return
		}
	}
	s.blame(s.at, "this string is never closed")
	s.take(literalToken, len(rest))
}

// expectsValue tells a slash that opens a regular expression from one that divides.
func (s *javaScriptScanner) expectsValue() bool {
	i := len(s.tokens) - 1
	if s.tokens.at(i).is("!") && !s.tokens[i].startsLine {
		i-- // TypeScript's `x! / 2` divides.
	}
	last := s.tokens.at(i)
	switch {
	case last.kind == wordToken:
		return !s.tokens.at(i-1).is(".", "?.") &&
			last.is("return", "typeof", "case", "in", "of", "void", "throw", "else", "do", "await", "yield")
	case last.is(")"):
		return s.tokens.at(last.mate-1).is("if", "while", "for")
	case last.is("}"):
		return s.newLine
	}
	return last.kind == noToken || last.kind == signToken && !last.is("]", "++", "--")
}

func (s *javaScriptScanner) takeRegexp() {
	rest, inClass := s.rest(), false
	n := 1
	for ; n < len(rest) && rest[n] != '\n'; n++ {
		switch rest[n] {
		case '\\':
			n++
		case '[', ']':
			inClass = rest[n] == '['
		case '/':
			if !inClass {
				s.take(literalToken, n+1+wordLength(rest[n+1:]))
				return
			}
		}
	}
	s.noRegexpBefore = s.at + n
	s.take(signToken, 1)
}
