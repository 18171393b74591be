package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var httpKind = kind{
	run:    runHTTP,
	traits: httpTraits,
	sources: func(n *workflow.Node, r rewriter) {
		r.withSecrets().template("url", &n.URL)
		r.withSecrets().value("headers", &n.Headers)
		r.withSecrets().value("body", &n.RequestBody)
	},
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		add("network", "Sends %s to %.200s", methodOf(n), n.URL)
	},
	effects: func(*workflow.Document, *workflow.Node) Effects { return Effects{Sends: true} },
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

func methodOf(node *workflow.Node) string {
	if node.RequestBody != nil {
		return cmp.Or(strings.ToUpper(node.Method), http.MethodPost)
	}
	return cmp.Or(strings.ToUpper(node.Method), http.MethodGet)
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
	address, err := w.run.Scripts.ExpandURL(ctx, w.Node.URL, w.scope.secret())
	if err != nil {
		return nil, in("url", err)
	}
	address = strings.TrimSpace(address)
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("url: %.200q is not an http or https address", w.run.Mask.Text(address))
	}
	headers, err := w.strings(ctx, "headers", w.Node.Headers)
	if err != nil {
		return nil, err
	}
	body, err := w.run.Scripts.ExpandDeep(ctx, w.Node.RequestBody, w.scope.secret())
	if err != nil {
		return nil, in("body", err)
	}
	request, err := http.NewRequestWithContext(ctx, methodOf(w.Node), address, strings.NewReader(workflow.TextOf(body)))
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
