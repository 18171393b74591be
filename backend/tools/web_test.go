package tools

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyPublicAddressesCountAsPublic(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1
		255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:c0a8:1::1`) {
		assert.False(t, isPublic(netip.MustParseAddr(address)), address)
	}
	for address := range strings.FieldsSeq("11.0.0.1 172.32.0.1 100.128.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1") {
		assert.True(t, isPublic(netip.MustParseAddr(address)), address)
	}
}

func TestFetchRefusesALocalAddressUnlessAllowed(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "visit ", requests.Add(1)) })
	f := newFixture(t)
	f.role.ExtraTools = []string{"fetch_url"}
	for _, url := range []string{address, strings.Replace(address, "127.0.0.1", "localhost", 1)} {
		assert.Contains(t, f.refusal("fetch_url", args{"url": url}), "`localAddresses: true`")
	}
	assert.Contains(t, f.refusal("fetch_url", args{"url": "file://" + f.at("a")}), "http:// or https://")
	f.role.LocalAddresses, f.tools = true, nil
	assert.Equal(t, "visit 1", f.text("fetch_url", args{"url": address}))
}

func TestARedirectIsCheckedToo(t *testing.T) {
	inner := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the refused server was reached") })
	outer := serve(t, http.RedirectHandler(inner, http.StatusFound).ServeHTTP)
	client := &http.Client{Transport: guardedTransport{func(address netip.AddrPort) bool { return "http://"+address.String() == outer }}}
	_, err := new(toolset).fetch(t.Context(), client, outer)
	assert.ErrorContains(t, err, inner)
	assert.ErrorContains(t, err, "localAddresses")
}

func TestFetchGivesEachKindOfContentInItsForm(t *testing.T) {
	pages := map[string][2]string{
		"/page":  {"text/html; charset=iso-8859-1", "<nav>Menu</nav><script>run()</script><h1>Caf\xe9</h1><p><a href='/next'>On</a></p>"},
		"/long":  {"text/plain", strings.Repeat("a", webPageBytes) + "rest"},
		"/pdf":   {"application/octet-stream", document("BT /F 12 Tf (Hello) Tj ET")},
		"/image": {"image/png", picture(t, 4)},
		"/zip":   {"application/zip", "PK\x03\x04\x00"},
		"/huge":  {"text/plain", strings.Repeat("a", maxFileBytes+1)},
	}
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if w.Header().Set("Content-Type", page[0]); !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, page[1])
	})
	f := newFixture(t)
	f.role.ExtraTools, f.role.LocalAddresses = []string{"fetch_url"}, true
	assert.Equal(t, "# Café\n\n[On]("+address+"/next)", f.text("fetch_url", args{"url": address + "/page"}))
	assert.Contains(t, f.text("fetch_url", args{"url": address + "/long"}), "[more: offset=20000, of 20004]")
	assert.Equal(t, "rest", f.text("fetch_url", args{"url": address + "/long", "offset": webPageBytes}))
	assert.Equal(t, "[page 1]\nHello\n", f.text("fetch_url", args{"url": address + "/pdf"}))
	result, _ := f.call("fetch_url", args{"url": address + "/image"})
	assert.Len(t, result.Images, 1)
	for path, want := range map[string]string{"/zip": "not text", "/huge": "10 MB", "/missing": "404"} {
		assert.Contains(t, f.refusal("fetch_url", args{"url": address + path}), want)
	}
}

func TestWebSearchSpeaksEachServicesFormat(t *testing.T) {
	const listed = `{"results": [{"title": "A &amp; B", "url": "https://example.org/", "content": "Two\n lines"}]}`
	for kind, c := range map[string]struct{ request, answer string }{
		"searxng": {"GET /search?format=json&q=a+%26+b", listed},
		"brave": {
			"GET /res/v1/web/search?text_decorations=false&q=a+%26+b value-of-KEY",
			`{"web": {"results": [{"title": "A & B", "url": "https://example.org/", "description": "Two lines"}]}}`,
		},
		"tavily": {`POST /search Bearer value-of-KEY {"max_results":8,"query":"a & b"}`, listed},
	} {
		f := newFixture(t)
		f.role.ExtraTools = []string{"web_search"}
		f.env.Search = SearchConfig{Kind: kind, KeySecret: "KEY", URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.Equal(t, c.request, strings.TrimSpace(fmt.Sprintf("%s %s %s%s %s", r.Method, r.URL, r.Header.Get("X-Subscription-Token"), r.Header.Get("Authorization"), body)))
			fmt.Fprint(w, c.answer)
		}) + "/"}
		assert.Equal(t, "A & B\nhttps://example.org/\nTwo lines", f.text("web_search", args{"query": "a & b"}))
	}
}

func TestASearchFailureIsExplainedAndShowsNoKey(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the key followed a redirect") })
	for _, c := range []struct {
		kind   string
		status int
		want   string
	}{
		{"searxng", 403, "search.formats"}, {"brave", 401, "bad key [secret]"}, {"searxng", 200, "check the address"}, {"brave", 302, "redirects"},
	} {
		env := newFixture(t).env
		env.Search = SearchConfig{Kind: c.kind, KeySecret: "KEY", URL: serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", other)
			http.Error(w, "bad key value-of-KEY", c.status)
		})}
		_, err := env.WebSearch(t.Context(), "a")
		require.ErrorContains(t, err, c.want)
	}
}
