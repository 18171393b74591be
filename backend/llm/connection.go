package llm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

const (
	maxErrorBytes    = 64 << 10
	maxDocumentBytes = 32 << 20
	// A connection is kept only if its body is read to the end, which comes just after the last event.
	drainTime = 100 * time.Millisecond
	// anthropicVersion is the one that version 2 of Anthropic's own SDK sends, with the key as a bearer token.
	anthropicVersion = "2026-10-21"
)

var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		CheckRedirect: stayAtOrigin,
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
			TLSHandshakeTimeout: 10 * time.Second,
			MaxIdleConnsPerHost: 1024,
			IdleConnTimeout:     90 * time.Second,
			ForceAttemptHTTP2:   true,
			// Finds a connection that died while the machine slept.
			HTTP2: &http.HTTP2Config{SendPingTimeout: time.Minute},
		},
	}
})

// stayAtOrigin keeps keys and prompts from following a redirect to another scheme, host or port.
func stayAtOrigin(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > 5 {
		return failf(BadAddress, "it redirects to %s://%s; if you trust that address, use it instead", next.URL.Scheme, next.URL.Host)
	}
	return nil
}

// connection is the way to one base address.
type connection struct {
	name, key string
	// base has no query, which may hold a secret, and so is fit to show.
	base, query string
	header      http.Header
	silence     time.Duration
	// hangsUp is set for llama.cpp, which promises to keep a connection and then closes it after a stream.
	hangsUp atomic.Bool
}

func connect(config Config, address url.URL) *connection {
	c := &connection{name: config.Name, key: config.Key, query: address.RawQuery, silence: localSilence}
	address.RawQuery, address.Fragment = "", ""
	c.base = address.String()
	c.header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"Troupe"}}
	if c.key != "" {
		c.header.Set("Authorization", "Bearer "+c.key)
	}
	if config.Kind == Anthropic {
		c.header.Set("Anthropic-Version", anthropicVersion)
	}
	return c
}

// send posts a body or, with none, gets. An error's status becomes an *Error.
func (c *connection) send(ctx context.Context, path string, body []byte) (*http.Response, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+"/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = strings.Trim(c.query+"&"+request.URL.RawQuery, "&")
	request.Header, request.Close = c.header, c.hangsUp.Load()
	response, err := httpClient().Do(request)
	if err != nil {
		return nil, err
	}
	c.hangsUp.Store(response.Header.Get("Server") == "llama.cpp")
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer func() { _ = response.Body.Close() }()
	said, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status is enough without it.
	return nil, refusal(response.StatusCode, response.Header, string(said))
}

// fetch gets a JSON document, or posts for one if there is a body.
func (c *connection) fetch(ctx context.Context, limit time.Duration, path string, body workflow.Value) (gjson.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s", limit))
	defer cancel()
	response, err := c.send(ctx, path, body)
	if err != nil {
		return gjson.Result{}, causeOf(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	return readDocument(response.Body)
}

func readDocument(body io.Reader) (gjson.Result, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxDocumentBytes))
	switch {
	case err != nil:
		return gjson.Result{}, err
	case isWebPage(string(data)):
		return gjson.Result{}, notAnAPI("it answers with a web page, not an API")
	case !gjson.ValidBytes(data):
		return gjson.Result{}, errors.New("the answer is not JSON")
	}
	return gjson.ParseBytes(data), nil
}

// brokenStream is a failure of the connection in the middle of a reply.
type brokenStream struct{ cause error }

func (b brokenStream) Error() string { return "the stream broke off: " + b.cause.Error() }

// stream posts a body and hands each event of the answer to take.
func (c *connection) stream(ctx context.Context, path string, body []byte, take func(gjson.Result) (bool, error)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.silence, func() { cancel(fmt.Errorf("it sent nothing for %s", c.silence)) })
	defer watchdog.Stop()
	response, err := c.send(ctx, path, body)
	if err != nil {
		return causeOf(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()

	answer := bufio.NewReaderSize(watchedReader{response.Body, watchdog, c.silence}, 16)
	first, err := answer.Peek(1)
	if err != nil {
		return brokenStream{causeOf(ctx, err)}
	}
	if bytes.ContainsAny(first, "{[<") { // Not a stream: an error under status 200, a whole reply, or a web page.
		document, err := readDocument(answer)
		if err == nil {
			_, err = take(document)
		}
		return err
	}
	// The decoder drops a last event that no blank line follows.
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(io.MultiReader(answer, strings.NewReader("\n\n")))})
	if err := takeEvents(events, take); err != nil {
		return err
	}
	if err := events.Err(); err != nil {
		return brokenStream{causeOf(ctx, err)}
	}
	watchdog.Reset(drainTime)
	_, _ = io.Copy(io.Discard, response.Body)
	return nil
}

func takeEvents(events ssestream.Decoder, take func(gjson.Result) (bool, error)) error {
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		switch {
		case len(data) == 0:
			continue
		case string(data) == "[DONE]":
			return nil
		case !gjson.ValidBytes(data):
			return brokenStream{errors.New("an event is not JSON")}
		}
		if last, err := take(gjson.ParseBytes(data)); last || err != nil {
			return err
		}
	}
	return nil
}

// causeOf says why a request was cancelled, where its error says only that it was.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// watchedReader counts any bytes as a sign of life, the comments that the decoder hides included.
type watchedReader struct {
	body     io.Reader
	watchdog *time.Timer
	silence  time.Duration
}

func (w watchedReader) Read(buffer []byte) (int, error) {
	w.watchdog.Reset(w.silence)
	return w.body.Read(buffer)
}
