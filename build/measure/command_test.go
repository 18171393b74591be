package measure

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
)

func BenchmarkRuns(b *testing.B) {
	skewed := append(chained(waitingFor(0, 100), waitingFor(1, 900), waitingFor(2, 100), waitingFor(3, 900)),
		chained(waitingFor(4, 900), waitingFor(5, 100), waitingFor(6, 900), waitingFor(7, 100))...)
	heading("`troupe run`", "Time", "Target")
	for _, run := range []struct {
		name  string
		nodes []object
		// waited is the models' own time, which no engine can save.
		waited time.Duration
		target string
	}{
		{"One agent: start to first result", several(1, asking), 0, "69 ms"},
		{"1,000 code nodes in a row", inARow(1000, counting), 0, "957 ms"},
		{"1,000 loop rounds", rounds(1000), 0, "350 ms"},
		{"100 agents in a row", inARow(100, asking), 0, "111 ms"},
		{"100 agents at once, less their 200 ms", several(100, func(i int) object { return waitingFor(i, 200) }), 200 * time.Millisecond, "110 ms"},
		{"Two skewed chains, less their 2 s", skewed, 2 * time.Second, "45 ms"},
		{"10,000 code nodes in a row", inARow(10_000, counting), 0, "none"},
		{"10,000 loop rounds", rounds(10_000), 0, "none"},
		{"1,000 agents in a row", inARow(1000, asking), 0, "none"},
	} {
		row(run.name, median(func() time.Duration {
			d := newDesk(b)
			d.model.Script(takeTime)
			file := d.file("Run", run.nodes...)
			return timed(func() { d.troupe("run", file) }) - run.waited
		}), run.target)
	}
}

func BenchmarkMemory(b *testing.B) {
	d := newDesk(b)
	peak := func(name string, nodes []object, target string) {
		row(name, d.peak("run", d.file("Run", nodes...), "--json"), target)
	}
	heading("Memory", "Resident", "Target")
	peak("A run of one agent", several(1, asking), "60 MB")
	peak("A run of 1,000 agents in a row", inARow(1000, asking), "60 MB")
	peak("A run of 1,000 code nodes", inARow(1000, counting), "60 MB")
	peak("A run of 10,000 code nodes", inARow(10_000, counting), "60 MB")
	row("The same, from YAML", d.peak("run", d.asYAML(d.file("Run", inARow(10_000, counting)...)), "--json"), "60 MB")
	row("The same, resumed from its last node", d.peak("resume", d.troupe("runs").Get("0.id").Str, "--from", fmt.Sprint(counting(9999)["id"]), "--json"), "60 MB")
	peak("A run of 10,000 code nodes at once", several(10_000, counting), "60 MB")
	peak("A run of 10,000 loop rounds", rounds(10_000), "60 MB")
	peak("A loop of 100,000 rounds, the most allowed", []object{{"id": "each", "kind": "loop", "count": 100_000, "body": several(1, counting)}}, "60 MB")
	peak("A run of 100,000 steps in a loop", manySteps(), "60 MB")
	peak("A run with a 20 MB value", largeValue(), "60 MB")
	talk, workspace := d.conversation(200)
	row("A run of a 200-turn conversation", d.peak("run", d.file("Run", talk), "--workspace", workspace, "--json"), "60 MB")
	edit, workspace := d.gatedEdit(50_000)
	row("A run of a gated edit among 50,000 files", d.peak("run", d.file("Run", edit), "--workspace", workspace, "--json"), "60 MB")

	const crowd = 1000
	var awaited sync.WaitGroup
	awaited.Add(crowd)
	d.model.Script(func(llmtest.Request) llmtest.Reply {
		awaited.Done()
		awaited.Wait()
		return llmtest.Say(strings.Repeat("word ", 500))
	})
	peak("1,000 agents streaming 500 words each, all at once", several(crowd, asking), "300 MB")

	d = newDesk(b)
	served := d.serve()
	time.Sleep(3 * time.Second)
	row("`troupe serve`, idle", served.resident(), "40 MB")
	d.troupe("import", d.file("Mixed", chained(append(several(10, asking), several(40, counting)...)...)...))
	for range 200 {
		run := served.call("Runs/Start", object{"workflow": "Mixed", "accept": true}).Str
		served.await(run, "succeeded")
		served.call("Runs/Report", run)
	}
	time.Sleep(15 * time.Second)
	row("`troupe serve`, 15 s after 200 runs of 50 steps", served.resident(), "40 MB")
}

func (s *server) resident() string {
	kilobytes, err := exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(s.process.Pid)).Output()
	require.NoError(s, err)
	return s.megabytes(kilobytes)
}

func BenchmarkStorage(b *testing.B) {
	heading("Storage", "Added to the database", "Target")
	d := newDesk(b)
	row("A trivial agent step, of 1,000", d.bytesEach(1000, "run", d.file("Run", inARow(1000, asking)...)), "2,048 bytes")
	for _, turns := range []int{50, 200} {
		d := newDesk(b)
		talk, workspace := d.conversation(turns)
		row(fmt.Sprint("A turn that reads 2 KB, of ", turns), d.bytesEach(turns, "run", d.file("Run", talk), "--workspace", workspace), "the same at any length")
	}
}

// bytesEach shares out what a command adds to the database, which is one file again once the command has ended.
func (d *desk) bytesEach(count int, args ...string) string {
	size := func() int {
		info, err := os.Stat(filepath.Join(d.home, "troupe.db"))
		require.NoError(d, err)
		return int(info.Size())
	}
	before := size()
	d.troupe(args...)
	return humanize.Comma(int64((size()-before)/count)) + " bytes"
}
