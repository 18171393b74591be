// Package measure times the built command as its users meet it. build/bench runs it.
package measure

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

type object = map[string]any

// desk is a new data folder, with a scripted model as its provider.
type desk struct {
	*testing.B
	home  string
	model *llmtest.Server
}

func newDesk(b *testing.B) *desk {
	if os.Getenv("TROUPE_BIN") == "" {
		b.Skip("build/bench runs this, with the command that it has built")
	}
	d := &desk{b, b.TempDir(), llmtest.NewServer(b)}
	d.troupe("provider", "add", "scripted", "--kind", "openai-compatible", "--url", d.model.URL, "--concurrency", "1000", "--default-model", llmtest.Model)
	return d
}

func (d *desk) command(args ...string) *exec.Cmd {
	command := exec.Command(os.Getenv("TROUPE_BIN"), args...)
	command.Env = append(os.Environ(), "TROUPE_HOME="+d.home, "TROUPE_KEYRING=file")
	return command
}

// troupe gives what a command prints. It may leave a run waiting, but not fail.
func (d *desk) troupe(args ...string) gjson.Result {
	return d.output(d.command(append(args, "--json")...))
}

func (d *desk) output(command *exec.Cmd) gjson.Result {
	const waiting = 3
	var out, log bytes.Buffer
	command.Stdout, command.Stderr = &out, &log
	if err := command.Run(); command.ProcessState.ExitCode() != waiting {
		require.NoError(d, err, "%s\n%.2000s", &log, &out)
	}
	return gjson.Result{Raw: out.String(), Type: gjson.JSON}
}

// file writes a workflow, and gives its path.
func (d *desk) file(name string, nodes ...object) string {
	path := filepath.Join(d.TempDir(), "flow.json")
	roles := object{"plain": object{"persona": "Answer.", "tools": "none"}, "reader": object{"persona": "Read.", "tools": "read-only"}, "coder": object{"persona": "Code.", "tools": "full"}}
	require.NoError(d, os.WriteFile(path, workflow.ValueOf(object{"troupe": 1, "name": name, "roles": roles, "nodes": nodes}), 0o600))
	return path
}

// asYAML gives a workflow's file as Troupe exports it.
func (d *desk) asYAML(file string) string {
	path := filepath.Join(d.TempDir(), "flow.yaml")
	require.NoError(d, os.WriteFile(path, []byte(d.output(d.command("export", d.troupe("import", file).Get("name").Str)).Raw), 0o600))
	return path
}

// peak is the most memory that a command has resident. A child of this process would count this one's too, so GNU time starts it.
func (d *desk) peak(args ...string) string {
	noted := filepath.Join(d.TempDir(), "peak")
	command := d.command(args...)
	timed := exec.Command("/usr/bin/time", append([]string{"-f", "%M", "-o", noted}, command.Args...)...)
	timed.Env = command.Env
	d.output(timed)
	kilobytes, err := os.ReadFile(noted)
	require.NoError(d, err)
	return d.megabytes(kilobytes)
}

func (d *desk) megabytes(kilobytes []byte) string {
	number, err := strconv.Atoi(strings.TrimSpace(string(kilobytes)))
	require.NoError(d, err)
	return fmt.Sprint(number>>10, " MB")
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// median takes five tries, or fewer of work that is slow.
func median(try func() time.Duration) time.Duration {
	var times []time.Duration
	for began := time.Now(); len(times) < 5 && (len(times)%2 == 0 || time.Since(began) < 3*time.Second); {
		times = append(times, try())
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// row prints a row of a Markdown table.
func row(cells ...any) {
	line := "|"
	for _, cell := range cells {
		if span, is := cell.(time.Duration); is && span >= time.Second {
			cell = fmt.Sprintf("%.1f s", span.Seconds())
		} else if is {
			cell = fmt.Sprint(span.Round(time.Millisecond).Milliseconds(), " ms")
		}
		line += fmt.Sprintf(" %v |", cell)
	}
	fmt.Println(line)
}

func heading(cells ...any) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
