package sandbox

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"troupe/backend/plaintext"
)

// Most of the home folder is never shown. These stay hidden even where a workspace or a toolchain contains them.
const homeCredentials = `.ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .pypirc .pgpass .vault-token
	.password-store .terraform.d .config .mozilla .thunderbird .pki .var snap .local/share/keyrings .local/share/kwalletd
	.cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties
	.bash_history .zsh_history Library AppData`

const systemCredentials = `/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private
	/etc/NetworkManager/system-connections /Library/Keychains`

// Private lists the real paths that no command or file tool may open: Troupe's data, and the user's credentials.
// The workspace itself may lie under one of them.
type Private []string

// Private refuses a workspace that is itself private.
func (s *Sandbox) Private(workspace string) (Private, error) {
	paths := append(strings.Fields(systemCredentials), s.config.DataDir, s.config.CacheDir)
	for name := range strings.FieldsSeq(homeCredentials) {
		paths = append(paths, inHome(name))
	}
	if text, _ := os.ReadFile(inHome(".npmrc")); holdsCredential(string(text)) {
		paths = append(paths, inHome(".npmrc"))
	}
	var private Private
	for _, path := range paths {
		if exists(path) {
			private = append(private, resolve(path))
		}
	}
	if slices.Contains(private, resolve(workspace)) {
		return nil, fmt.Errorf("%s holds Troupe's data or your credentials: choose another folder as the workspace", workspace)
	}
	return private, nil
}

// Under gives the private paths that lie in a folder.
func (p Private) Under(folder string) Private {
	return slices.DeleteFunc(slices.Clone(p), func(path string) bool { return !within(folder, path) })
}

// Covers reports whether a real path is private. Case is ignored, as some file systems ignore it.
func (p Private) Covers(path string) bool {
	return slices.ContainsFunc(p, func(folder string) bool { return within(strings.ToLower(folder), strings.ToLower(path)) })
}

var credentialPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)https?://[^/\s@]+@|_auth|password|token|extraheader`)
})

// holdsCredential judges a package manager's settings, which are shown to commands only without one.
func holdsCredential(settings string) bool {
	return settings != "" && credentialPattern().MatchString(settings)
}

// IsGit reports whether a name is .git, or a folder that was set aside for being one.
func IsGit(name string) bool {
	return isLiveGit(name) || strings.HasPrefix(name, setAsidePrefix)
}

func isLiveGit(name string) bool {
	return len(name) >= 4 && strings.EqualFold(strings.TrimRight(name, ". "), ".git") || strings.EqualFold(name, "git~1")
}

// IsSecretFile reports whether the file at a path, which need not exist, is an .env file or a private key.
// Examples of .env files are not, nor are certificates that share a key's extension.
func IsSecretFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return isSecretName(name) || mayBeKey(name) && holdsPrivateKey(path)
}

func isSecretName(name string) bool {
	if strings.HasPrefix(name, ".env") {
		return !plaintext.ContainsAny(name, "example", "sample", "template", ".tmpl", ".dist")
	}
	return hasAnySuffix(name, ".p12", ".pfx", ".ppk", ".jks") ||
		slices.Contains([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, name)
}

func mayBeKey(name string) bool {
	return hasAnySuffix(name, ".pem", "key", ".p8", ".asc", "_rsa", "_ecdsa", "_ed25519") ||
		strings.HasPrefix(name, "id_") && !strings.Contains(name, ".")
}

func holdsPrivateKey(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true // A command could make it readable.
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 32<<10))
	return plaintext.ContainsAny(string(start), "PRIVATE KEY-----", "PRIVATE KEY BLOCK-----")
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
