package llm

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

const (
	llamaProps = "props"
	loadTime   = 5 * time.Minute
)

// detect asks a local server what context it really gives a model, which is often far less than the
// model could take. Each server is known by the shape of its answer to a GET. settled is false
// while the answer awaits the model's loading.
func (c *client) detect(ctx context.Context, model string) (running facts, settled bool) {
	if props := c.ask(ctx, llamaProps+"?model="+url.QueryEscape(model)); props.Get("default_generation_settings").Exists() {
		running.ContextTokens = int(props.Get("default_generation_settings.n_ctx").Int())
		running.Vision = flag(props.Get("modalities.vision"))
		running.Tools = flag(props.Get("chat_template_caps.supports_tools"))
		return running, true
	}
	if loaded := c.ask(ctx, "api/ps"); loaded.Get("models").IsArray() && c.ask(ctx, "api/version").Get("version").Exists() {
		return c.detectOllama(ctx, model, loaded), true
	}
	for _, entry := range c.ask(ctx, "api/v0/models").Get("data").Array() { // LM Studio
		if entry.Get("id").Str == model && entry.Get("state").Exists() {
			running.ContextTokens = int(entry.Get("loaded_context_length").Int())
			running.Vision = new(entry.Get("type").Str == "vlm")
			return running, running.ContextTokens > 0
		}
	}
	return running, true
}

// detectOllama loads the model if need be: Ollama chooses the context only then, and
// drops the oldest messages of a longer conversation without a word.
func (c *client) detectOllama(ctx context.Context, model string, loaded gjson.Result) facts {
	var running facts
	named := workflow.ValueOf(map[string]any{"model": model, "stream": false})
	shown, err := c.root.fetch(ctx, askTime, "api/show", named)
	if err != nil {
		return running
	}
	if capabilities := stringsAt(shown, "capabilities"); capabilities != nil {
		running.Vision = new(slices.Contains(capabilities, "vision"))
		running.Tools = new(slices.Contains(capabilities, "tools"))
	}
	if running.ContextTokens = ollamaContext(model, loaded); running.ContextTokens > 0 {
		return running
	}
	if _, err := c.root.fetch(ctx, loadTime, "api/generate", named); err == nil { // With no prompt, this only loads.
		running.ContextTokens = ollamaContext(model, c.ask(ctx, "api/ps"))
	}
	return running
}

func ollamaContext(model string, loaded gjson.Result) int {
	for _, entry := range loaded.Get("models").Array() {
		if name := entry.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return int(entry.Get("context_length").Int())
		}
	}
	return 0
}

// ask gives nothing where the server has no such page.
func (c *client) ask(ctx context.Context, path string) gjson.Result {
	document, _ := c.root.fetch(ctx, askTime, path, nil)
	return document
}
