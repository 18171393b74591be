package service

import (
	"troupe/backend/llm"
	"troupe/backend/sandbox"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// Role is a role of the library.
type Role struct {
	workflow.Role
	// UsedBy names the workflows that look it up.
	UsedBy []string `json:"usedBy"`
}

// ExtraTool is something that a role's extraTools may name.
type ExtraTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Missing says what must be set up before it works.
	Missing string `json:"missing,omitempty"`
}

// Provider is a connection to a service that has models. Its key is never part of it.
type Provider struct {
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	URL         string `json:"url"`
	KeyEnv      string `json:"keyEnv,omitempty"`
	HasKey      bool   `json:"hasKey,omitempty"`
	Concurrency int    `json:"concurrency,omitempty"`
	// Models are those that it last listed, and Overrides the user's own facts about some.
	Models    []llm.ModelInfo `json:"models,omitempty"`
	Overrides []llm.ModelInfo `json:"overrides,omitempty"`
	// UsedBy names the roles and workflows that name one of its models, and the workflows that run on it by default.
	UsedBy []string `json:"usedBy,omitempty"`
}

// ProviderForm is a provider as typed.
type ProviderForm struct {
	Provider Provider `json:"provider"`
	// Key replaces the stored one. Left empty, the stored one stays while Provider.HasKey does.
	Key string `json:"key,omitempty"`
	// DefaultModel, an id of this provider's, becomes the default model.
	DefaultModel string `json:"defaultModel,omitempty"`
	// New refuses a name that is taken.
	New bool `json:"new,omitempty"`
}

// Secret is a secret's name. Its value is never given out.
type Secret struct {
	Name   string   `json:"name"`
	UsedBy []string `json:"usedBy"`
}

// Preferences hold for every run.
type Preferences struct {
	DefaultModel string `json:"defaultModel"`
	// Budget supplies each limit that a workflow does not set.
	Budget workflow.Limits `json:"budget"`
}

// System is what Troupe found on this machine.
type System struct {
	DataFolder string `json:"dataFolder"`
	// KeyStore is keyring or file.
	KeyStore string `json:"keyStore"`
	sandbox.Status
}

// Search is the service behind web_search.
type Search struct {
	// Kind is searxng, brave or tavily; empty for none.
	Kind string `json:"kind"`
	URL  string `json:"url,omitempty"`
	// Key replaces the stored one, and is never given out. HasKey says whether there is one.
	Key    string `json:"key,omitempty"`
	HasKey bool   `json:"hasKey,omitempty"`
}

// ToolServer is an MCP server, with the tools that it last listed.
type ToolServer struct {
	tools.MCPServer
	Tools  []tools.MCPTool `json:"tools,omitempty"`
	UsedBy []string        `json:"usedBy,omitempty"`
}

// Retention is the rule by which ended runs are deleted. The zero rule deletes none.
type Retention struct {
	// Days is the age past which a run goes.
	Days int `json:"days"`
	// KeepLast spares that many of each workflow's newest runs, whatever their age.
	KeepLast int `json:"keepLast"`
}

// StorageUse is how much the data folder holds.
type StorageUse struct {
	Bytes     int64     `json:"bytes"`
	Runs      int       `json:"runs"`
	Retention Retention `json:"retention"`
	// Large is set when the folder has grown enough to offer a rule, and there is none.
	Large bool `json:"large"`
}
