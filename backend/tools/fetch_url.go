package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/netip"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html/charset"
)

var fetchURLTool = builtin{name: "fetch_url", run: decoded(fetchURL), readOnly: true, summary: "Reads a web page as Markdown."}

const (
	webTimeout   = time.Minute
	webPageBytes = 20_000
)

type fetchURLArguments struct {
	URL    string
	Offset int
}

func fetchURL(ctx context.Context, t *toolset, args fetchURLArguments, _ Call) (Result, error) {
	client := &http.Client{Timeout: webTimeout}
	if !t.role.LocalAddresses {
		client.Transport = guardedTransport{func(address netip.AddrPort) bool { return isPublic(address.Addr()) }}
	}
	result, err := t.fetch(ctx, client, strings.TrimSpace(args.URL))
	if err != nil {
		return Result{}, err
	}
	start := min(max(args.Offset, 0), len(result.Text))
	text := firstBytes(result.Text[start:], webPageBytes)
	if end := start + len(text); end < len(result.Text) {
		text += fmt.Sprintf("\n[more: offset=%d, of %d]", end, len(result.Text))
	}
	result.Text = cmp.Or(text, "[no text]")
	return result, nil
}

func (t *toolset) fetch(ctx context.Context, client *http.Client, address string) (Result, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return Result{}, errors.New("the url must be a whole http:// or https:// address")
	}
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
	response, body, err := send(client, request) //nolint:bodyclose // send closes it.
	if err != nil {
		return Result{}, err
	}
	declared := response.Header.Get("Content-Type")
	kind, _, _ := mime.ParseMediaType(cmp.Or(declared, http.DetectContentType(body)))
	switch sniffed := http.DetectContentType(body); {
	case isImage(sniffed):
		return imageResult(sniffed, body)
	case sniffed == "application/pdf":
		text, err := t.pdfText(ctx, bytes.NewReader(body))
		return Result{Text: text}, err
	}
	if !utf8.Valid(body) {
		encoding, _, _ := charset.DetermineEncoding(body, declared)
		body, _ = encoding.NewDecoder().Bytes(body)
	}
	if isBinary(body) {
		return Result{}, fmt.Errorf("the address holds %s, which is not text, an image or a PDF", kind)
	}
	if !strings.Contains(kind, "html") {
		return Result{Text: string(body)}, nil
	}
	text, err := markdownOf(ctx, string(body), response.Request.URL.String())
	return Result{Text: text}, err
}

// send makes a request and reads a successful answer, of bounded size.
func send(client *http.Client, request *http.Request) (*http.Response, []byte, error) {
	request.Header.Set("User-Agent", "Troupe")
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxFileBytes+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		err = fmt.Errorf("%s answered %s: %s", response.Request.URL.Host, response.Status, printable(firstBytes(string(body), 300)))
	case len(body) > maxFileBytes:
		err = errTooLarge
	}
	return response, body, err
}

func markdownOf(ctx context.Context, page, address string) (string, error) {
	markdown := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))
	// These cost tokens and say nothing: an inline image alone can fill a page.
	for _, tag := range []string{"nav", "svg", "img", "template", "select"} {
		markdown.Register.TagType(tag, converter.TagTypeRemove, converter.PriorityEarly)
	}
	return markdown.ConvertString(page, converter.WithDomain(address), converter.WithContext(ctx))
}
