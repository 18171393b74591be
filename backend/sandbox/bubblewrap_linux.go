package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const scriptPath = "/run/troupe/script"

// Root keeps its capabilities in the sandbox unless they are dropped, and could then undo the mounts.
// Process gives bubblewrap a new session; its own --new-session would take it out of the group that is killed.
var isolation = []string{"--unshare-all", "--die-with-parent", "--cap-drop", "ALL"}

func probe() Status {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	process := Tethered(ctx, "bwrap", append(isolation, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":")...)
	if process.Err != nil {
		return Status{Reason: "bubblewrap is not installed.", Fix: "Install the package bubblewrap (`sudo apt install bubblewrap`), then start Troupe again."}
	}
	var complaint strings.Builder
	process.Stderr = &complaint
	err := process.Run()
	if err == nil {
		return Status{Confined: true}
	}
	status := Status{
		Reason: fmt.Sprintf("bubblewrap failed (%v): %s.", err, strings.TrimSpace(complaint.String())),
		Fix:    "Allow unprivileged user namespaces on this machine or container, then start Troupe again.",
	}
	if restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"); strings.HasPrefix(string(restricted), "1") {
		status.Fix = "AppArmor blocks bubblewrap. Run `echo 'abi <abi/4.0>, profile bwrap " + process.Path + " flags=(unconfined) { userns, }'" +
			" | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`, then start Troupe again."
	}
	return status
}

func runConfined(ctx context.Context, p *plan) error {
	done := make(chan error)
	go func() {
		// bubblewrap dies with the thread that started it, so the thread is held until it has exited.
		runtime.LockOSThread()
		done <- runBubblewrap(ctx, p)
		if !p.Network {
			runtime.UnlockOSThread() // Otherwise the thread is restricted, and ends with this goroutine.
		}
	}()
	return <-done
}

func runBubblewrap(ctx context.Context, p *plan) error {
	var files inheritedFiles
	defer files.close()
	options := append([]string{}, isolation...)
	if p.Network {
		options = append(options, "--share-net")
		if scopeAbstractSockets() != nil {
			options = append(options, "--seccomp", files.add(noUnixSocketsFilter()))
		}
	}
	if p.Source != "" {
		options = append(options, "--ro-bind-data", files.add(p.Source), scriptPath)
	}
	options = append(options, p.mountOptions()...)
	options = append(options, "--chdir", p.Workspace)
	// Set by option and not inherited, so that LD_PRELOAD and its like cannot act on bubblewrap itself.
	for name, value := range p.environment("/tmp") {
		options = append(options, "--setenv", name, value)
	}
	args := append([]string{"--args", files.add(strings.Join(options, "\x00") + "\x00"), "--"}, p.argv(scriptPath)...)
	if files.err != nil {
		return files.err
	}
	process := Tethered(ctx, "bwrap", args...)
	process.Env, process.ExtraFiles = []string{}, files.open
	process.leavesNoChild = true // They all end with its namespace.
	return p.supervise(process)
}

// inheritedFiles hands data to a child through memory, so that it is on no disk and in no command line.
type inheritedFiles struct {
	open []*os.File
	err  error
}

// add returns the descriptor under which the child finds the data.
func (f *inheritedFiles) add(data string) string {
	descriptor, err := unix.MemfdCreate("troupe", unix.MFD_CLOEXEC)
	if err == nil {
		file := os.NewFile(uintptr(descriptor), "memory")
		f.open = append(f.open, file)
		if _, err = file.WriteString(data); err == nil {
			_, err = file.Seek(0, io.SeekStart)
		}
	}
	if err != nil {
		f.err = err
	}
	return strconv.Itoa(2 + len(f.open))
}

func (f *inheritedFiles) close() {
	for _, file := range f.open {
		file.Close()
	}
}
