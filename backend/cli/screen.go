package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"troupe/backend/report"
	"troupe/backend/workflow"
)

// style is the parameter of a terminal's "select graphic rendition" sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// span is text in one style. A screen cleans it, so it may come from anyone.
type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

var marks = map[workflow.Status]span{
	workflow.Succeeded:   green.of("✓"),
	workflow.Failed:      red.of("✗"),
	workflow.Running:     cyan.of("●"),
	workflow.Waiting:     yellow.of("?"),
	workflow.Cancelled:   yellow.of("■"),
	workflow.Interrupted: yellow.of("■"),
	workflow.Pending:     dim.of("·"),
	workflow.Skipped:     dim.of("-"),
	workflow.Blocked:     dim.of("-"),
}

func statusWord(status workflow.Status) span { return marks[status].style.of(string(status)) }

// screen is stdout or stderr. Only its own styles reach the terminal as escape sequences.
// What is written waits for flush or show, and so does any error.
type screen struct {
	file     *os.File
	buffer   *bufio.Writer
	terminal bool
	colour   bool
}

func newScreen(file *os.File) *screen {
	terminal := isTerminal(file) && os.Getenv("TERM") != "dumb" && takesEscapes(file)
	return &screen{file, bufio.NewWriterSize(file, 64<<10), terminal, terminal && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (s *screen) flush() error { return s.buffer.Flush() }

// show is flush for progress and messages, which are not worth failing for.
func (s *screen) show() { _ = s.flush() }

// raw is for Troupe's own text and for documents that escape their own content.
func (s *screen) raw(text string) { _, _ = s.buffer.WriteString(text) }

func (s *screen) paint(style style, clean string) string {
	if !s.colour || style == plain || clean == "" {
		return clean
	}
	return "\x1b[" + string(style) + "m" + clean + "\x1b[0m"
}

// line writes spans on one line, a space apart.
func (s *screen) line(spans ...span) {
	var parts []string
	for _, span := range spans {
		if text := report.Line(span.text); text != "" {
			parts = append(parts, s.paint(span.style, text))
		}
	}
	s.raw(strings.Join(parts, " ") + "\n")
}

// paragraph writes text with its own line breaks.
func (s *screen) paragraph(indent string, style style, text string) {
	for line := range strings.Lines(report.Printable(text)) {
		s.raw(indent + s.paint(style, strings.TrimSuffix(line, "\n")) + "\n")
	}
}

// table lines up columns, and leaves out the empty ones. under, if given, writes what belongs below a row.
func (s *screen) table(indent string, rows [][]span, under func(row int)) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i].text = report.Line(row[i].text)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i].text))
		}
	}
	for n, row := range rows {
		line := indent
		for i, cell := range row {
			if widths[i] > 0 {
				line += s.paint(cell.style, cell.text) + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell.text)+min(widths[i], 2))
			}
		}
		s.raw(strings.TrimRight(line, " ") + "\n")
		if under != nil {
			under(n)
		}
	}
}

// json also escapes the control characters from U+0080 to U+009F, which JSON allows and terminals obey.
func (s *screen) json(document any) error {
	encoder := json.NewEncoder(controlEscaper{s.buffer})
	encoder.SetEscapeHTML(false)
	if s.terminal {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(document); err != nil {
		return err
	}
	return s.flush()
}

// controlEscaper must be given whole characters in each write.
type controlEscaper struct{ *bufio.Writer }

func (w controlEscaper) Write(document []byte) (int, error) {
	text := document
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	for {
		at := bytes.IndexFunc(text, func(r rune) bool { return r >= 0x80 && unicode.IsControl(r) })
		if at < 0 {
			_, err := w.Writer.Write(text)
			return len(document), err
		}
		_, _ = fmt.Fprintf(w.Writer, `%s\u%04x`, text[:at], text[at+1]) // The buffer keeps an error for the last write.
		text = text[at+2:]
	}
}

// excerpt is the start of a text, for a place that has room for a few lines.
func excerpt(text string, lines int) string {
	const perLine = 160
	parts := strings.SplitN(strings.TrimSpace(text), "\n", lines+1)
	short := strings.Join(parts[:min(lines, len(parts))], "\n")
	if len(parts) <= lines && len(short) <= lines*perLine {
		return short
	}
	return strings.ToValidUTF8(short[:min(len(short), lines*perLine)], "") + " …"
}
