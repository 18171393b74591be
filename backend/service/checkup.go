package service

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"troupe/backend/llm"
	"troupe/backend/sandbox"
	"troupe/backend/script"
	"troupe/backend/store"
)

// The states of a Diagnosis.
const (
	Healthy = "ok"
	// Lacking means that some workflows cannot run, or need consent.
	Lacking = "warning"
	Broken  = "error"
)

// Diagnosis is what a checkup found about one thing that runs depend on.
type Diagnosis struct {
	Subject string `json:"subject"`
	State   string `json:"state"`
	Detail  string `json:"detail"`
}

// Checkup tries each thing that runs depend on. It asks each provider for its list of models, and calls none.
func (s *Services) Checkup() []Diagnosis {
	if err := s.Open(); err != nil {
		return []Diagnosis{{"data folder", Broken, sentence(err.Error())}}
	}
	ctx, cancel := context.WithTimeout(s.life, testTime)
	defer cancel()
	found := []Diagnosis{s.checkDataFolder(), s.checkConfinement(), s.checkGit(ctx), s.checkPython(ctx), s.checkTypeScript(ctx)}
	return slices.Concat(found, s.checkModels(), s.checkSchedules())
}

func (s *Services) checkDataFolder() Diagnosis {
	if err := s.db.Check(); err != nil {
		return Diagnosis{"data folder", Broken, fmt.Sprintf("%s: %v", s.home, err)}
	}
	keys := "Keys go in a file that only you can read."
	if store.HasKeyring() {
		keys = "Keys go in the system's keyring."
	}
	return Diagnosis{"data folder", Healthy, fmt.Sprintf("%s holds %s. %s", s.home, humanize.Bytes(uint64(s.db.Size())), keys)}
}

func (s *Services) checkConfinement() Diagnosis {
	if status := s.sandbox.Status(); !status.Confined {
		return Diagnosis{"confinement", Lacking, fmt.Sprintf("Commands need your consent: %s %s", status.Reason, status.Fix)}
	}
	return Diagnosis{"confinement", Healthy, "Commands are confined to their workspace."}
}

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)\S*`)

// versionOf runs a program as a workflow's command would be run, since confinement may hide what it needs.
func (s *Services) versionOf(ctx context.Context, program string) (text string, number []int, err error) {
	folder, err := os.MkdirTemp("", "troupe-checkup-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(folder)
	var output strings.Builder
	exit, err := s.sandbox.Run(ctx, sandbox.Command{
		Program: program, Args: []string{"--version"}, Stdout: &output, Stderr: &output, Plumbing: true,
		Policy: sandbox.Policy{Workspace: folder, ReadOnly: true, Consented: true},
	})
	parts := versionNumber.FindStringSubmatch(output.String())
	if err != nil {
		return "", nil, err
	} else if exit.Code != 0 || parts == nil {
		return "", nil, fmt.Errorf("%s does not start: %s", program, strings.TrimSpace(output.String()))
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	return parts[0], []int{major, minor}, nil
}

func (s *Services) checkGit(ctx context.Context) Diagnosis {
	version, number, err := s.versionOf(ctx, "git")
	if err != nil {
		return Diagnosis{"git", Lacking, fmt.Sprintf("Agents that write files need git: %v", err)}
	}
	if slices.Compare(number, []int{2, 38}) < 0 {
		return Diagnosis{"git", Lacking, fmt.Sprintf("Version %s is too old to merge worktrees. Install 2.38 or newer.", version)}
	}
	return Diagnosis{"git", Healthy, fmt.Sprintf("Version %s.", version)}
}

func (s *Services) checkPython(ctx context.Context) Diagnosis {
	var version string
	program, err := script.Program(string(script.Python))
	if err == nil {
		version, _, err = s.versionOf(ctx, program)
	}
	if err != nil {
		return Diagnosis{"python", Lacking, fmt.Sprintf("Python nodes cannot run: %v", err)}
	}
	return Diagnosis{"python", Healthy, fmt.Sprintf("Version %s, at %s.", version, program)}
}

func (s *Services) checkTypeScript(ctx context.Context) Diagnosis {
	if _, err := s.scripts.Eval(ctx, "[1].map(n => n + 1)", nil); err != nil {
		return Diagnosis{"typescript", Broken, fmt.Sprintf("Code and expressions cannot run: %v", err)}
	}
	return Diagnosis{"typescript", Healthy, "Code and expressions run."}
}

func (s *Services) checkModels() []Diagnosis {
	providers, err := s.Providers.List()
	if err != nil {
		return []Diagnosis{{"models", Broken, sentence(err.Error())}}
	}
	preferences, err := s.preferences()
	if err != nil {
		return []Diagnosis{{"models", Broken, sentence(err.Error())}}
	}
	found := make([]Diagnosis, len(providers))
	var probes sync.WaitGroup
	for i, provider := range providers {
		probes.Go(func() { found[i] = s.checkProvider(provider, preferences.DefaultModel) })
	}
	probes.Wait()
	if preferences.DefaultModel == "" {
		found = append(found, Diagnosis{"models", Lacking, "There is no default model. Choose one in Settings, or with troupe provider add."})
	}
	return found
}

func (s *Services) checkProvider(provider Provider, defaultModel string) Diagnosis {
	subject := "provider " + provider.Name
	models, err := s.Providers.Test(ProviderForm{Provider: provider})
	if err != nil {
		return Diagnosis{subject, Broken, err.Error()}
	}
	id, isDefault := strings.CutPrefix(defaultModel, provider.Name+"/")
	switch {
	case !isDefault:
		return Diagnosis{subject, Healthy, fmt.Sprintf("%s answers.", provider.URL)}
	case len(models) > 0 && !slices.ContainsFunc(models, func(model llm.ModelInfo) bool { return model.ID == id }):
		return Diagnosis{subject, Lacking, fmt.Sprintf("%s answers, but does not list the default model, %s.", provider.URL, id)}
	}
	return Diagnosis{subject, Healthy, fmt.Sprintf("%s answers. The default model is %s.", provider.URL, id)}
}

func (s *Services) checkSchedules() []Diagnosis {
	if stranded, err := s.Stranded(); err != nil {
		return []Diagnosis{{"schedules", Broken, sentence(err.Error())}}
	} else if stranded > 0 {
		return []Diagnosis{{"schedules", Lacking, "They fire only while the window is open. To keep them going: troupe service install"}}
	}
	return nil
}
