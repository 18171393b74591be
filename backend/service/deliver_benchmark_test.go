package service

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

// BenchmarkLargeWorkspace times whole runs in 50,000 files of 4 KB, of which a fifth are tests.
func BenchmarkLargeWorkspace(b *testing.B) {
	d := newDesk(b)
	for i := range 50_000 {
		var text strings.Builder
		for line := 0; text.Len() < 4000; line++ {
			fmt.Fprintf(&text, "func step%d() int { return %d }\n", line, i*7919+line*line)
		}
		name := filepath.Join(d.folder, fmt.Sprintf("p%d/q%d/file%d%s.go", i/2500, i/20, i, []string{"_test", "", "", "", ""}[i%5]))
		require.NoError(b, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(b, os.WriteFile(name, []byte(text.String()), 0o600))
	}
	run := func(name, fields string, call func() llmtest.Reply) {
		id := d.add(name, chainOf(5, "kind: agent, prompt: Go., "+fields))
		d.model.Script(func(r llmtest.Request) llmtest.Reply {
			if slices.Contains(r.Tools, "submit_verdict") {
				return llmtest.Verdict("pass")
			} else if len(r.ToolResults) == 0 {
				return call()
			}
			return llmtest.Say("done")
		})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, workflow.Succeeded, d.run(id).Status)
			}
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(5*b.N), "ms/step")
		})
	}
	calling := func(tool string, args llmtest.Args) func() llmtest.Reply {
		return func() llmtest.Reply { return llmtest.Call(tool, args) }
	}
	edit := func() llmtest.Reply {
		return llmtest.Call("write_file", llmtest.Args{"path": fmt.Sprintf("p0/q0/new%d.go", time.Now().UnixNano()), "content": "package q0\n"})
	}
	run("list_files", "role: reviewer", calling("list_files", llmtest.Args{"pattern": "**/file4999*.go"}))
	run("search", "role: reviewer", calling("search", llmtest.Args{"pattern": "return 395952081 "}))
	// The first snapshot copies every file, and BenchmarkSnapshot times that.
	d.run(d.add("first", chainOf(1, "kind: agent, prompt: Go., role: developer")))
	run("edit", "role: developer", edit)
	run("gated edit", `role: developer, protect: ["**/*_test.go"], checks: [{run: test -d p0}], review: {role: reviewer}`, edit)
}
