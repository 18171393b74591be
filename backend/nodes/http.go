package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// HTTP is the keys of an http node.
type HTTP struct {
	URL         string         `json:"url,omitempty" doc:"The address."`
	Method      string         `json:"method,omitempty" doc:"Default: GET, or POST with a body."`
	Headers     workflow.Value `json:"headers,omitempty" ts_type:"Record<string, unknown>" doc:"Request headers."`
	RequestBody workflow.Value `json:"requestBody,omitempty" ts_type:"unknown" file:"body" doc:"Text is sent as it is, anything else as JSON."`
}

var httpKind = kind{
	Kind: workflow.Kind{
		Name: "http", Keys: HTTP{}, Required: "url", Validate: validateHTTP,
		Guide: "url, method, headers, body. Gives {status, headers, body}.",
	},
	run:    runHTTP,
	traits: httpTraits,
	sources: sourcesIn(func(keys *HTTP, r rewriter) {
		r.withSecrets().template("url", &keys.URL)
		r.withSecrets().value("headers", &keys.Headers)
		r.withSecrets().value("body", &keys.RequestBody)
	}),
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		keys := workflow.KeysOf[HTTP](n)
		add("network", "Sends %s to %.200s", keys.method(), keys.URL)
	},
	effects: func(*workflow.Document, *workflow.Node) Effects { return Effects{Sends: true} },
}

func validateHTTP(node *workflow.Node, faults workflow.Faults) {
	keys := workflow.KeysOf[HTTP](node)
	faults.Mapping("headers", keys.Headers)
	methods := []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	if !slices.Contains(methods, keys.method()) {
		faults.Report("method", "method must be %s, not %s", workflow.ListOf(methods, "or"), workflow.Quoted(keys.Method))
	}
	if address := strings.TrimSpace(keys.URL); address != "" && !strings.Contains(address, "{{") && !isWebAddress(address) {
		faults.Report("url", "url must be an address that starts with https:// or http://, not %s", workflow.Quoted(keys.URL))
	}
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

const mostRedirects = 10

var httpClient = &http.Client{CheckRedirect: keepHeadersAtHome}

// keepHeadersAtHome sends another site neither the node's headers, its body nor the address before: each may hold a secret.
func keepHeadersAtHome(next *http.Request, via []*http.Request) error {
	if len(via) >= mostRedirects {
		return fmt.Errorf("stopped after %d redirects", mostRedirects)
	}
	first := via[0].URL
	elsewhere := next.URL.Host != first.Host || first.Scheme == "https" && next.URL.Scheme != "https"
	if elsewhere && next.ContentLength > 0 {
		return fmt.Errorf("it redirects to %s; if that is to get the body, use its address", next.URL.Host)
	}
	for name := range next.Header {
		if name == "Referer" || elsewhere && name != "User-Agent" && name != "Accept" && name != "Content-Type" {
			next.Header.Del(name)
		}
	}
	return nil
}

func httpTraits(*Run, *workflow.Document, *workflow.Node) engine.Traits {
	return engine.Traits{Timeout: 2 * time.Minute}
}

func (keys HTTP) method() string {
	if keys.RequestBody != nil {
		return cmp.Or(strings.ToUpper(keys.Method), http.MethodPost)
	}
	return cmp.Or(strings.ToUpper(keys.Method), http.MethodGet)
}

func runHTTP(ctx context.Context, w *work) (engine.Outcome, error) {
	var sent atomic.Bool
	request, err := w.request(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}))
	if err != nil {
		return fails(err)
	}
	what := request.Method + " to " + request.URL.Host
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		err = w.actOnce("the " + what)
	} else {
		err = w.Save(true)
	}
	if err != nil {
		return fails(err)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		if !sent.Load() {
			w.State = nil
		}
		return fails(workflow.Fail(workflow.InfrastructureFailure, "the %s failed: %v", what, errors.Unwrap(err)))
	}
	defer func() { _ = response.Body.Close() }()
	output, err := outputOf(response, what, w.run.Mask)
	if err == nil || response.StatusCode >= http.StatusBadRequest {
		w.State = nil
	}
	return gives(output, err)
}

func (w *work) request(ctx context.Context) (*http.Request, error) {
	keys := workflow.KeysOf[HTTP](w.Node)
	address, err := w.run.Scripts.ExpandURL(ctx, keys.URL, w.scope.secret())
	if err != nil {
		return nil, in("url", err)
	}
	address = strings.TrimSpace(address)
	if !isWebAddress(address) {
		return nil, fmt.Errorf("url: %.200q is not an http or https address", w.run.Mask.Text(address))
	}
	headers, err := w.strings(ctx, "headers", keys.Headers)
	if err != nil {
		return nil, err
	}
	body, err := w.run.Scripts.ExpandDeep(ctx, keys.RequestBody, w.scope.secret())
	if err != nil {
		return nil, in("body", err)
	}
	request, err := http.NewRequestWithContext(ctx, keys.method(), address, strings.NewReader(workflow.TextOf(body)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Troupe")
	if len(body) > 0 && body[0] == '"' {
		request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	} else if len(body) > 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request, nil
}
