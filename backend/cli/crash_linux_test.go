package cli_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite"

	"troupe/backend/llm/llmtest"
)

var crashNodes = []string{
	code("parts", "return ['hull', 'mast', 'sail']"),
	"id: each, kind: loop, items: input, concurrency: 2, " + after("parts") + ", " + body(
		`id: plan, kind: agent, role: poet, prompt: "Plan the part {{ item }}."`,
		`id: make, kind: agent, role: builder, prompt: "Make the part {{ item }}.", checks: [{run: "sleep 0.02; test -s ledger"}], `+judged+", "+after("plan"),
		"id: pad, kind: while, condition: input.length < 17, "+after("make")+", "+body(code("dot", "return input + '.'"))),
	code("list", "sort ledger; cat *.txt", "language: shell", after("each")),
	"id: end, kind: output, " + after("each, list"),
}

// shipyard is a model that decides from the conversation alone, and numbers its turns so that they can be found in the database.
type shipyard struct {
	*testing.T
	mu sync.Mutex
	// turns holds the point in the work that each numbered turn answered, and recorded those known to be stored.
	turns    []string
	recorded map[string]bool
}

var (
	partName   = regexp.MustCompile(`\w+ the part (\w+)\.`)
	turnNumber = regexp.MustCompile(`turn-number-(\d+)`)
)

func (s *shipyard) reply(r llmtest.Request) llmtest.Reply {
	task := partName.FindStringSubmatch(r.Text)
	point, reply := fmt.Sprint(task[0], " turn ", len(r.SaidBy("assistant"))), llmtest.Say("a plan")
	switch {
	case isJudge(r) && strings.Contains(r.Text, "finished "+task[1]):
		point, reply = "second review: "+point, llmtest.Verdict("pass")
	case isJudge(r):
		point, reply = "first review: "+point, sendBack
	case strings.HasPrefix(task[0], "Make"):
		reply = nextMove(task[1], r)
	}
	time.Sleep(10 * time.Millisecond) // Some kills should land while a call is in flight.
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recorded[point] {
		s.Errorf("a recorded model call was made again: %s", point)
	}
	reply.Reasoning = fmt.Sprint("turn-number-", len(s.turns))
	s.turns = append(s.turns, point)
	return reply
}

// nextMove enters each piece of work in the ledger. Told that a call's outcome is unknown, it looks before it tries again.
func nextMove(part string, r llmtest.Request) llmtest.Reply {
	unknown := func(result string) bool { return strings.Contains(result, "Outcome unknown") }
	done := len(slices.DeleteFunc(slices.Clone(r.ToolResults), unknown))
	enter := func(entry string) llmtest.Reply {
		command := fmt.Sprintf("echo %s-%s >> ledger", part, entry)
		if n := len(r.ToolResults); n > 0 && unknown(r.ToolResults[n-1]) {
			command = fmt.Sprintf("grep -q %s-%s ledger || %s # %d", part, entry, command, n)
		}
		return shell("sleep 300 & sleep 0.01\n" + command + "\nsleep 0.01")
	}
	switch reworking := strings.Contains(r.Text, "The date is wrong."); {
	case done == 0:
		return enter("cut")
	case done == 1:
		return writeFile(part+".txt", "a "+part+"\n")
	case !reworking:
		return llmtest.Say("rough " + part)
	case done == 2:
		return enter("sanded")
	default:
		return llmtest.Say("finished " + part)
	}
}

// inspect reads a copy of the database, so that Troupe itself is the first to open what a crash left.
func (s *shipyard) inspect(d *desk) {
	folder := d.TempDir()
	for _, name := range []string{"troupe.db", "troupe.db-wal"} {
		if content, err := os.ReadFile(filepath.Join(d.home, name)); err == nil {
			d.must(os.WriteFile(filepath.Join(folder, name), content, 0o600))
		}
	}
	db, err := sql.Open("sqlite", filepath.Join(folder, "troupe.db"))
	d.must(err)
	defer db.Close()
	var integrity, entries string
	d.must(db.QueryRow("PRAGMA integrity_check").Scan(&integrity))
	d.same("the integrity check", integrity, "ok")
	d.must(db.QueryRow("SELECT coalesce(group_concat(entry), '') FROM entries").Scan(&entries))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, found := range turnNumber.FindAllStringSubmatch(entries, -1) {
		number, _ := strconv.Atoi(found[1])
		s.recorded[s.turns[number]] = true
	}
}

// adoptOrphans makes this process the parent of all that a killed Troupe leaves. The test must run alone, as it reaps every child.
func adoptOrphans(t *testing.T) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) })
}

// awaitOrphans waits until this process has no descendant.
func awaitOrphans(d *desk) {
	for end := time.Now().Add(patience / 4); ; time.Sleep(time.Millisecond) {
		if _, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); errors.Is(err, unix.ECHILD) {
			return
		}
		if time.Now().After(end) {
			endOrphans(d)
		}
	}
}

func endOrphans(d *desk) {
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			command, _ := os.ReadFile("/proc/" + child + "/cmdline")
			waitsIn, _ := os.ReadFile("/proc/" + child + "/wchan")
			d.Errorf("a process was left behind, in %s: %q", waitsIn, command)
			pid, _ := strconv.Atoi(child)
			d.must(unix.Kill(pid, unix.SIGKILL))
			_, _ = unix.Wait4(pid, nil, 0, nil)
		}
	}
}

// voyage takes the run to its end, killing each process after the time that fuse gives, if that is not 0.
func voyage(t *testing.T, fuse func() time.Duration) (output string, kills int) {
	d := newLoneDesk(t)
	yard := &shipyard{T: t, recorded: map[string]bool{}}
	d.model.Script(yard.reply)
	for {
		var p *process
		switch newest := d.json(0, "runs").Get("0"); newest.Get("status").Str {
		case "":
			p = d.start(crashNodes...)
		case "interrupted":
			p = d.spawn("resume", newest.Get("id").Str)
		default:
			report := d.json(0, "show", newest.Get("id").Str).has(want{"status": `"succeeded"`, "error": `null`})
			d.same("every point of the work was recorded", len(yard.recorded), len(slices.Compact(slices.Sorted(slices.Values(yard.turns)))))
			return report.Get("output").Raw, kills
		}
		timer := time.AfterFunc(cmp.Or(fuse(), patience), func() { _ = p.Process.Kill() })
		_ = p.Wait()
		timer.Stop()
		if !p.ProcessState.Exited() {
			kills++
		} else {
			p.exits(0)
		}
		awaitOrphans(d)
		yard.inspect(d)
	}
}

// killAtRandom repeats a run until it has been killed often enough, each time within the longest fuse.
// TROUPE_CRASHES sets the number of kills, and TROUPE_CRASH_SEED their moments.
func killAtRandom(t *testing.T, usualKills string, longest time.Duration, run func(*testing.T, func() time.Duration) (killed int)) {
	setting := func(name, otherwise string) int {
		value, err := strconv.Atoi(cmp.Or(os.Getenv(name), otherwise))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	wanted, random := setting("TROUPE_CRASHES", usualKills), rand.New(rand.NewPCG(uint64(setting("TROUPE_CRASH_SEED", "1")), 0))
	kills, runs := 0, 0
	for ; kills < wanted && !t.Failed(); runs++ {
		t.Run(fmt.Sprint("run ", runs), func(t *testing.T) {
			fuses := 0
			kills += run(t, func() time.Duration {
				if fuses++; kills+fuses > wanted {
					return 0
				}
				return time.Duration(random.Float64()*float64(longest)) + 1
			})
		})
	}
	t.Logf("%d kills in %d runs", kills, runs)
}

func TestARunSurvivesBeingKilledAtAnyMoment(t *testing.T) {
	adoptOrphans(t)

	started := time.Now()
	calm, _ := voyage(t, func() time.Duration { return 0 })
	whole := time.Since(started)
	if !strings.Contains(calm, `hull-cut\nhull-sanded\nmast-cut\nmast-sanded\nsail-cut\nsail-sanded\na hull`) || !strings.Contains(calm, `"finished sail...."`) {
		t.Fatalf("an undisturbed run gave %s", calm)
	}
	killAtRandom(t, "10", whole/2, func(t *testing.T, fuse func() time.Duration) int {
		output, killed := voyage(t, fuse)
		if output != calm {
			t.Errorf("after %d kills the output is\n%s\nand not\n%s", killed, output, calm)
		}
		return killed
	})
}

func TestAKillWhileCommandsStartLeavesNoneRunning(t *testing.T) {
	adoptOrphans(t)
	d := newLoneDesk(t)
	for kill := 0; kill < 12 && !t.Failed(); kill++ {
		d.must(os.RemoveAll(filepath.Join(d.workspace, "started")))
		p := d.start("id: each, kind: loop, count: 10000, concurrency: 8, " + body(code("a", "sleep 300 & touch started", "language: shell")))
		d.await("a command", func() bool { return d.read("started") == "" })
		time.Sleep(time.Duration(kill) * 5 * time.Millisecond)
		p.kill()
		awaitOrphans(d)
	}
}
