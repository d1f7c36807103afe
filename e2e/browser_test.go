package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/server"
)

const shop = "../testdata/shop.jsonl"

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	code := m.Run()
	stopBrowser()
	os.Exit(code)
}

// The browser resolves no name, so no test can reach beyond this machine.
var startBrowser = sync.OnceValues(func() (*rod.Browser, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	l := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-sync").
		Set("disable-background-networking").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	url, err := l.Launch()
	if err != nil {
		return nil, err
	}
	browser := rod.New().ControlURL(url).NoDefaultDevice()
	stopBrowser = func() { _ = browser.Close(); l.Cleanup() }
	return browser, browser.Connect()
})

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve mounts a file's records and some more under a prefix, and returns its URL.
func serve(t *testing.T, options server.Options, file string, more ...any) string {
	t.Helper()
	ix := zonal.InMemory()
	_, err := ix.Load(t.Context(), loaders.Files(loaders.Options{}, file))
	check(t, err)
	check(t, ix.Put(t.Context(), more...))
	handler, err := server.New(ix, options)
	check(t, err)
	site := httptest.NewServer(http.StripPrefix("/find", handler))
	t.Cleanup(func() { site.Close(); check(t, ix.Close()) })
	return site.URL + "/find/"
}

type tab struct {
	*rod.Page
	t *testing.T
}

func open(t *testing.T, url string, width, height int) tab {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the browser tests need chromium on PATH")
	}
	browser, err := startBrowser()
	check(t, err)
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	t.Cleanup(func() { check(t, page.Close()) })
	p := tab{page.Timeout(40 * time.Second).WithPanic(func(err any) { t.Fatal(err) }), t}
	p.MustEvalOnNewDocument(`window.failures = [];
		addEventListener("error", (e) => failures.push(e.message ?? e.target.src), true);
		addEventListener("unhandledrejection", (e) => failures.push(e.reason.stack));
		addEventListener("securitypolicyviolation", (e) => failures.push(e.violatedDirective));`)
	t.Cleanup(func() {
		if failures := page.MustEval(`() => failures.join("\n")`).Str(); failures != "" {
			t.Errorf("the page's script failed: %s", failures)
		}
	})
	p.MustSetViewport(width, height, 1, width < 600).MustNavigate(url).MustWaitLoad()
	return p
}

// expect waits until a JavaScript expression has a value. In it, all(selector)
// gives the texts of some elements.
func (p tab) expect(expression, want string) {
	p.t.Helper()
	script := fmt.Sprintf(`() => { const all = (s) => [...document.querySelectorAll(s)].map((e) => e.textContent); return String(%s) }`, expression)
	got := ""
	for end := time.Now().Add(15 * time.Second); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if got = p.MustEval(script).Str(); got == want {
			return
		}
	}
	p.t.Fatalf("%s is %q, want %q; the page reads:\n%.600s", expression, got, want, p.MustElement("body").MustText())
}

// TestScreenshot makes the picture in the docs, or one of any file of records.
func TestScreenshot(t *testing.T) {
	var records, search, picture string
	var width, height int
	if _, err := fmt.Sscan(os.Getenv("ZONAL_SCREENSHOT"), &records, &search, &width, &height, &picture); err != nil {
		t.Skip(`to take one, set ZONAL_SCREENSHOT="RECORDS ?q=WORDS WIDTH HEIGHT PNG"`)
	}
	p := open(t, serve(t, server.Options{}, records)+search, width, height)
	p.expect(`all("#hits > li, #error:not([hidden])").length > 0`, "true")
	check(t, os.WriteFile(picture, p.MustScreenshot(), 0o644))
}
