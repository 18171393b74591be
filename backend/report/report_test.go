package report

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// sample is a run in which every text of a user's or a model's has gone through say.
func sample(say func(string) string) Run {
	start := time.Date(2027, 3, 1, 9, 30, 0, 0, time.UTC)
	price := 0.0123
	usage := workflow.Usage{Input: 900, CacheRead: 4200, Output: 310, Calls: 4}
	critic := &workflow.RanWith{Role: say("critic"), Model: say("local/small")}
	finding := workflow.Finding{
		ID: "F1", Severity: "P1", Criterion: say("Fixes the cause"), Evidence: say("An empty cart still panics."),
		Detect: say("go test -run Empty"), PassWhen: say("it exits 0"), Source: workflow.FromReview, State: workflow.Fixed,
		Detected: &workflow.CheckResult{Run: say("go test -run Empty"), ExitCode: 1, FailedTests: 1, Output: say("--- FAIL: TestEmpty")},
	}
	checks := []workflow.CheckResult{{Run: say("go test -v ./..."), Passed: true, Tests: 12, Output: say("ok shop/cart"), DurationMs: 1400, Hash: "9c1f"}}
	return Run{
		ID: "r1", Workflow: say("Fix a bug"), Status: workflow.Failed, Trigger: "manual", StartedAt: start, EndedAt: start.Add(95 * time.Second),
		Workspace: say("/projects/shop"), Files: []string{say("notes.md")}, Usage: usage,
		Inputs: workflow.ValueOf(map[string]string{say("bug"): say("The total is off by one")}),
		Output: workflow.ValueOf(say("The loop skipped the first item.")),
		Roles:  []RoleUsage{{say("coder"), say("hosted/large"), usage, &price}, {critic.Role, critic.Model, workflow.Usage{}, nil}},
		Steps: []workflow.Step{
			{Path: "fix", Kind: "agent", Assurance: "checks passed", Title: say("Find and fix it"), Status: workflow.Succeeded, Why: say("It starts with the run."),
				StartedAt: start, EndedAt: start.Add(time.Minute), Usage: usage, CostUSD: &price, Detail: workflow.Detail{
					RanWith: &workflow.RanWith{Role: say("coder"), Model: say("hosted/large"), Effort: "high", MaxOutputTokens: 8000, Persona: say("You make the smallest change.")},
					Before:  "a", After: "c",
					Rounds: []workflow.Round{
						{Verdict: workflow.Rework, Summary: say("Nearly there."), Checks: checks, Findings: []workflow.Finding{finding}, Reviewer: critic, Before: "a", After: "b", Note: say("Mind the rounding.")},
						{Verdict: workflow.Pass, Checks: checks, Reviewer: critic, Before: "b", After: "c"},
					},
				}},
			{Path: "post", Kind: "code", Status: workflow.Failed, Error: workflow.Fail(workflow.WorkFailure, "%s", say("line 2: no such channel")), Detail: workflow.Detail{Log: say("posting")}},
			{Path: "done", Kind: "output", Status: workflow.Blocked, Why: say("post failed.")},
		},
		Changes: func(before, after string) ([]workspace.Change, error) {
			patch := "--- a/cart.go\n+++ b/cart.go\n@@ -1,2 +1,2 @@\n func total() {\n-\tfrom " + before + "\n+\t" + say("to "+after) + "\n"
			return []workspace.Change{{Path: say("cart.go"), Status: "changed", Added: 1, Removed: 1, Patch: patch}}, nil
		},
	}
}

func same(text string) string { return text }

// formats give each document as a browser would get it, from a Markdown reader that trusts its input.
var formats = map[string]func(Run) string{
	"html": HTML,
	"markdown": func(run Run) string {
		var page bytes.Buffer
		reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
		if err := reader.Convert([]byte(Markdown(run)), &page); err != nil {
			panic(err)
		}
		return page.String()
	},
}

// read gives a page's text with its spaces evened out, and its tags in order, but for the lines of diffs.
func read(t *testing.T, page string) (text string, tags []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var words strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			words.WriteString(node.Data)
		} else if node.Type == html.ElementNode && node.Parent.Data != "pre" {
			tags = append(tags, fmt.Sprint(node.Data, node.Attr))
		}
	}
	return strings.Join(strings.Fields(words.String()), " "), tags
}

func TestADocumentTellsTheWholeRun(t *testing.T) {
	wanted := []string{"$0.0123", "cost unknown", "1m35s", "checks passed", "exit 0, 12 tests passed", "effort high", "8,000 output tokens", "Round 2", "fixed", "from a", "from b"}
	run := sample(func(text string) string {
		wanted = append(wanted, text)
		return text
	})
	for name, format := range formats {
		text, _ := read(t, format(run))
		for _, words := range wanted {
			if !strings.Contains(text, words) {
				t.Errorf("%s lacks %q", name, words)
			}
		}
	}
}

func TestOnlyATrialLeavesStepsOut(t *testing.T) {
	for trigger, word := range map[string]string{"manual": "disabled", "trial": "left out"} {
		run := Run{Trigger: trigger, Steps: []workflow.Step{{Path: "draft", Status: workflow.Succeeded, Detail: workflow.Detail{Disabled: true}}}}
		for name, format := range formats {
			if text, _ := read(t, format(run)); !strings.Contains(text, word) {
				t.Errorf("%s of a %s run lacks %q: %s", name, trigger, word, text)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, hostile := range []string{
		`<script>alert(1)</script><img src=x onerror="alert(1)"></pre></title>`, "![a](http://a.invalid/b.png) [a](javascript:1) <http://a.invalid>",
		"http://a.invalid www.a.invalid a@b.invalid", "**a** _b_ `c` ~~d~~ &amp; $e$ \\", "a | b | c", "a\n```\n# b\n````\n~~~\n<b>", "a\r\r- b\r\n\n> c\n===", "a #",
	} {
		for name, format := range formats {
			_, clean := read(t, format(sample(func(string) string { return "two\nlines" })))
			text, tags := read(t, format(sample(func(string) string { return hostile + "\nend" })))
			if !slices.Equal(tags, clean) {
				t.Errorf("%s: %q changes the page's tags:\n%v\n%v", name, hostile, tags, clean)
			}
			if !strings.Contains(text, "Why"+map[string]string{"markdown": ": "}[name]+Line(hostile)) {
				t.Errorf("%s: %q does not read as it was written:\n%s", name, hostile, text)
			}
		}
	}
}

func TestADocumentHoldsNoControlCharacters(t *testing.T) {
	run := sample(func(text string) string { return "\x1b]0;title\a\x1b[31m\u009b2J\u202e\x00\x9b" + text })
	for _, document := range []string{HTML(run), Markdown(run)} {
		if found := regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x{7f}-\x{9f}\x{202e}]`).FindString(document); found != "" {
			t.Errorf("a document holds %q", found)
		}
	}
}

func TestAPageLoadsNothing(t *testing.T) {
	if found := regexp.MustCompile(`(?i)<script|<link|src=|href=|url\(|@import`).FindString(HTML(sample(same))); found != "" {
		t.Errorf("the page has %q", found)
	}
}

func TestWhatCannotBeShownIsNamed(t *testing.T) {
	run := sample(same)
	run.Steps[1].Log = "first" + strings.Repeat("é", 1<<20) + "last"
	run.Changes = func(string, string) ([]workspace.Change, error) { return nil, errors.New("the snapshot is gone") }
	document := Markdown(run)
	if len(document) > 2*maxText {
		t.Errorf("a long log made a document of %d bytes", len(document))
	}
	for _, words := range []string{"firsté", "2.0 MB left out", "élast", "the snapshot is gone"} {
		if !strings.Contains(document, words) {
			t.Errorf("the document lacks %q", words)
		}
	}
}

func TestACostIsNeverRoundedToNothing(t *testing.T) {
	for usd, want := range map[float64]string{0: "$0.00", 0.00002: "<$0.0001", 0.004: "$0.0040", 12.345678: "$12.35"} {
		if got := Cost(&usd); got != want {
			t.Errorf("Cost(%v) = %s, want %s", usd, got, want)
		}
	}
}
