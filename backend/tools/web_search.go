package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"

	"troupe/backend/mask"
	"troupe/backend/workflow"
)

var webSearchTool = builtin{
	name: "web_search", run: decoded(webSearch), readOnly: true,
	summary: "Searches the web through the service chosen in Settings.",
	ready: func(env Env) error {
		_, err := env.searchKey()
		return err
	},
}

const maxSearchResults = 8

// SearchConfig is the search service chosen in Settings.
type SearchConfig struct {
	// Kind is searxng, brave or tavily; empty when none is set up.
	Kind string `json:"kind"`
	// URL is a SearXNG server's address. The other kinds have their own, which this replaces.
	URL string `json:"url,omitempty"`
	// KeySecret names the secret that holds the service's key.
	KeySecret string `json:"keySecret,omitempty"`
}

func webSearch(ctx context.Context, t *toolset, args struct{ Query string }, _ Call) (Result, error) {
	text, err := t.WebSearch(ctx, args.Query)
	return Result{Text: text}, err
}

// searchKey also tells whether search is set up.
func (env Env) searchKey() (string, error) {
	switch config := env.Search; {
	case config.Kind == "":
		return "", errors.New("web_search needs a search service: choose one in Settings")
	case config.Kind == "searxng" && config.URL == "":
		return "", errors.New("web_search needs the address of a SearXNG server: set it in Settings")
	case config.Kind == "searxng":
		return "", nil
	case config.Kind != "brave" && config.Kind != "tavily":
		return "", fmt.Errorf("%q is not a search service: use searxng, brave or tavily", config.Kind)
	case config.KeySecret == "":
		return "", fmt.Errorf("web_search needs a key for %s: set it in Settings", config.Kind)
	default:
		key, err := env.secret(config.KeySecret)
		return strings.TrimSpace(key), err
	}
}

// WebSearch gives what a model would get. It uses only Search and Secret, so Settings can try a service with it.
func (env Env) WebSearch(ctx context.Context, query string) (string, error) {
	key, err := env.searchKey()
	if err != nil {
		return "", err
	}
	request, err := env.Search.request(ctx, query, key)
	if err != nil {
		return "", err
	}
	response, body, err := send(&http.Client{Timeout: webTimeout, CheckRedirect: stayOnHost}, request) //nolint:bodyclose // send closes it.
	if response != nil && response.StatusCode == http.StatusForbidden && env.Search.Kind == "searxng" {
		return "", errors.New("the SearXNG server refused: add json to search.formats in its settings.yml")
	}
	if err != nil {
		return "", errors.New(mask.New([]string{key}, nil).Text(err.Error()))
	}
	type result struct{ Title, URL, Content, Description string }
	var answer struct {
		Results []result
		Web     struct{ Results []result }
	}
	if json.Unmarshal(body, &answer) != nil {
		return "", fmt.Errorf("%s did not answer as %s does: check the address in Settings", request.URL.Host, env.Search.Kind)
	}
	results := append(answer.Results, answer.Web.Results...)
	var text strings.Builder
	for _, found := range results[:min(len(results), maxSearchResults)] {
		fmt.Fprintf(&text, "%s\n%s\n%s\n\n", snippet(found.Title), firstBytes(found.URL, 2000), snippet(cmp.Or(found.Content, found.Description)))
	}
	return cmp.Or(strings.TrimSpace(text.String()), "Nothing was found."), nil
}

func (c SearchConfig) request(ctx context.Context, query, key string) (*http.Request, error) {
	method, address, header, body := http.MethodGet, strings.TrimRight(strings.TrimSpace(c.URL), "/"), http.Header{}, []byte(nil)
	switch c.Kind {
	case "searxng":
		address = strings.TrimSuffix(address, "/search") + "/search?format=json&q=" + url.QueryEscape(query)
	case "brave":
		address = cmp.Or(address, "https://api.search.brave.com") + "/res/v1/web/search?text_decorations=false&q=" + url.QueryEscape(query)
		header.Set("X-Subscription-Token", key)
	case "tavily":
		method, address = http.MethodPost, cmp.Or(address, "https://api.tavily.com")+"/search"
		body = workflow.ValueOf(map[string]any{"query": query, "max_results": maxSearchResults})
		header.Set("Authorization", "Bearer "+key)
		header.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	header.Set("Accept", "application/json")
	request.Header = header
	return request, nil
}

func snippet(text string) string {
	return firstBytes(strings.Join(strings.Fields(html.UnescapeString(text)), " "), 600)
}

// stayOnHost keeps a key from following a redirect to someone else, or out of TLS.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Host != first.Host || first.Scheme == "https" && next.URL.Scheme != "https" || len(earlier) > 5 {
		return fmt.Errorf("the server redirects to %s://%s: put the final address in Settings", next.URL.Scheme, next.URL.Host)
	}
	return nil
}
