package sandbox

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"troupe/backend/plaintext"
)

// SecretFilesHint names the setting that opens .env files and private keys.
const SecretFilesHint = "A role's `secretFiles: true` setting allows it."

const tailBytes = 8 << 10

// Tail is a writer that keeps the last few kilobytes.
type Tail struct {
	next io.Writer
	last []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.last = append(t.last, data[max(0, len(data)-tailBytes):]...)
	if len(t.last) > 2*tailBytes {
		t.last = append(t.last[:0], t.last[len(t.last)-tailBytes:]...)
	}
	if t.next == nil {
		return len(data), nil
	}
	return t.next.Write(data)
}

// Last gives at most that many bytes from the end, as valid text.
func (t *Tail) Last(size int) string {
	return strings.ToValidUTF8(string(t.last[max(0, len(t.last)-size):]), "")
}

func (t *Tail) String() string { return string(t.last) }

// explainRefusals reads the output for signs of confinement, since the kernel does not report what it refused.
func (p *plan) explainRefusals() (notes []string) {
	output := strings.ToLower(p.stdout.String() + "\n" + p.stderr.String())
	if !p.Network && plaintext.ContainsAny(output, "could not resolve", "name resolution", "network is unreachable", "enotfound", "eai_again",
		"enetunreach", "dial tcp", "failed to connect", "couldn't connect", "nodename nor servname", "unable to resolve", "reading file://", "--offline") {
		notes = append(notes, "The network is off for this command. The role's or node's `network: true` setting turns it on.")
	}
	if plaintext.ContainsAny(output, "read-only file system", "erofs", "operation not permitted") {
		if p.ReadOnly {
			notes = append(notes, "The workspace is read-only for this command. A role's `tools: full` setting allows writing.")
		} else {
			notes = append(notes, "Commands can write only in the workspace and $TMPDIR, and never in .git.")
		}
	}
	if plaintext.ContainsAny(output, "permission denied", "eacces", "not permitted", "resource busy") &&
		slices.ContainsFunc(p.withheld(), func(path string) bool { return strings.Contains(output, strings.ToLower(filepath.Base(path))) }) {
		notes = append(notes, "Commands cannot open .env files and private keys. "+SecretFilesHint)
	}
	return notes
}
