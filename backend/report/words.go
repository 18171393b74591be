package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"troupe/backend/workflow"
)

var colourCodes = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// Printable makes text safe for a terminal or a page. Of the control characters only line feeds and
// tabs stay; the rest, and those that reverse the direction of text, show as U+FFFD.
func Printable(text string) string {
	text = colourCodes.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\n', r == '\t':
			return r
		case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Line is Printable text on one line.
func Line(text string) string {
	return strings.Join(strings.Fields(Printable(text)), " ")
}

// Value is a string as it is, and anything else as indented JSON.
func Value(value workflow.Value) string {
	var indented bytes.Buffer
	if json.Indent(&indented, value, "", "  ") != nil {
		return string(value)
	}
	return workflow.TextOf(indented.Bytes())
}

// Count gives "1 step" or "1,200 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string { return humanize.Comma(int64(n)) }

// Took is the time between two moments, or nothing if either is unknown.
func Took(start, end time.Time) string {
	if start.IsZero() || end.IsZero() {
		return ""
	}
	return duration(end.Sub(start))
}

func duration(span time.Duration) string {
	switch {
	case span < time.Second:
		return fmt.Sprintf("%dms", span.Milliseconds())
	case span < time.Minute:
		return fmt.Sprintf("%.1fs", span.Seconds())
	default:
		return span.Round(time.Second).String()
	}
}

// Cost never rounds a price down to nothing, nor shows an unknown one as a number.
func Cost(usd *float64) string {
	switch {
	case usd == nil:
		return "unknown"
	case *usd == 0 || *usd >= 0.1:
		return fmt.Sprintf("$%.2f", *usd)
	case *usd < 0.0001:
		return "<$0.0001"
	default:
		return fmt.Sprintf("$%.4f", *usd)
	}
}

// Spent sums up usage on one line, or gives nothing if no model was called.
func Spent(usage workflow.Usage, usd *float64) string {
	if usage.Calls == 0 {
		return ""
	}
	in := Count(usage.Sent(), "token") + " in"
	if usage.CacheRead > 0 {
		in += " (" + number(usage.CacheRead) + " cached)"
	}
	return fmt.Sprintf("%s, %s, %s out, cost %s", Count(usage.Calls, "call"), in, number(usage.Output), Cost(usd))
}

// Outcome is how a check ended: "exit 0, 12 tests passed".
func Outcome(check workflow.CheckResult) string {
	text := fmt.Sprintf("exit %d", check.ExitCode)
	if check.TimedOut {
		text = "timed out"
	}
	if check.Tests > 0 || check.MinTests > 0 {
		text += ", " + Count(check.Tests, "test") + " passed"
	}
	if check.Tests < check.MinTests {
		text += " of " + number(check.MinTests) + " needed"
	}
	if check.FailedTests > 0 {
		text += ", " + number(check.FailedTests) + " failed"
	}
	return text
}

// Name is a run's workflow, and says so if the run only tried a part of it.
func Name(workflowName, trigger string) string {
	if trigger == "trial" {
		return workflowName + " (trial)"
	}
	return workflowName
}

// InPlaceOfWork says why a step that succeeded did no work, and is empty for one that did. A trial disables what it leaves out.
func InPlaceOfWork(step workflow.Step, trigger string) string {
	switch {
	case step.Pinned:
		return "pinned"
	case step.Disabled && trigger == "trial":
		return "left out"
	case step.Disabled:
		return "disabled"
	case step.Reused:
		return "reused"
	}
	return ""
}
