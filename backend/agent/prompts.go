package agent

import (
	_ "embed"
	"fmt"
	"strings"

	"troupe/backend/plaintext"
)

var (
	//go:embed prompts/agents_file.md
	agentsFilePrompt string
	//go:embed prompts/submit_result.md
	submitResultPrompt string
	//go:embed prompts/refused.md
	refusedPrompt string
	//go:embed prompts/unknown_outcome.md
	unknownOutcomePrompt string
	//go:embed prompts/no_vision.md
	noVisionPrompt string
	//go:embed prompts/summarise.md
	summarisePrompt string
	//go:embed prompts/summary.md
	summaryPrompt string
)

// SystemPrompt joins a persona and the text of the workspace's AGENTS.md. Either may be empty.
func SystemPrompt(persona, agentsFile string) string {
	if agentsFile = strings.TrimSpace(agentsFile); agentsFile == "" {
		return persona
	}
	return plaintext.Paragraphs(persona, fmt.Sprintf(agentsFilePrompt, agentsFile))
}
