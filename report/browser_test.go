//go:build cgo

package report

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/store"
)

var photograph = flag.String("photograph", "", "take screenshots of these pages, given as paths with commas between, into their folders")

// A browser fails its test on any console message, and on any request that is not for a file.
type browser struct {
	testing.TB
	ctx context.Context
}

func newBrowser(tb testing.TB) browser {
	const patience = 5 * time.Minute
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Tool(tb, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(patience))
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var mu sync.Mutex
	var complaints []string
	files := 0
	tb.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		mu.Lock()
		defer mu.Unlock()
		if len(complaints) > 0 || files == 0 {
			tb.Errorf("the browser asked for %d files, and complained: %q", files, complaints)
		}
	})
	must(tb, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if strings.HasPrefix(e.Request.URL, "file:") {
				files++
			} else if !strings.HasPrefix(e.Request.URL, "data:") {
				complaints = append(complaints, "request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, fmt.Sprint("console.", e.Type))
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text+" "+e.Entry.URL)
		}
	}))
	return browser{tb, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, steps...))
}

func (b browser) open(page string) {
	b.Helper()
	path, fragment, _ := strings.Cut(page, "#")
	path, err := filepath.Abs(path)
	must(b, err)
	address := (&url.URL{Scheme: "file", Path: path}).String()
	if fragment != "" {
		address += "#" + fragment // which is escaped already
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// shows waits for an element to be visible, and checks its text.
func (b browser) shows(selector string, want ...string) {
	b.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	got, err := chromedp.Run(b.ctx, chromedp.Text(chromedp.CSS(selector)))
	must(b, err)
	for _, text := range want {
		if !strings.Contains(got, text) {
			b.Errorf("%s lacks %q:\n%s", selector, text, got)
		}
	}
}

func evaluate[T any](b browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	must(b, err)
	return value
}

const firstRow = "#functions tbody tr"

const markup = `</script><img src=x onerror=alert(1)>`

// storeWithRegression has two commits. In the second, combine no longer simplifies shape::area.
func storeWithRegression(tb testing.TB) *store.Store {
	db := newStore(tb)
	for commit := range uint64(2) {
		run := runAt(int(commit))
		run.Commit.Subject, run.Pipelines[0].Steps = markup, []string{"gvn", "combine"}
		grown := int64(commit)
		b := results(ok("_ZN5shape4areaEi", 20+9*grown), ok(markup, 2+grown), ok("shrinks", 50-20*grown), ok("steady", 5))
		b.Results[0].OutputHash = 10 + commit
		b.Traces = []store.Trace{{TraceKey: store.TraceKey{Input: 1, Output: 10 + commit}, Steps: []store.TraceStep{{Hash: 11}, {Step: 1, Hash: 10 + commit}}}}
		b.Listings = []store.Listing{
			{Hash: 10, Text: "define i32 @(i32 %0) {\n1:\n  %2 = mul i32 %0, %0\n  ret i32 %2\n}\n"},
			{Hash: 11, Text: "define i32 @(i32 %0) {\n1:\n  %2 = call i32 @\"" + markup + "\"()\n  %3 = mul i32 %0, %0\n  ret i32 %3\n}\n"},
		}
		b.Passes = []store.PassTotal{{Pass: "gvn", Runs: 4, NS: 2e9, Removed: 1}, {Step: 1, Pass: "combine", Runs: 4, NS: 9e6, Removed: 30 - grown}}
		for class := range 12 {
			b.Sizes = append(b.Sizes, store.SizeTotal{Pass: "gvn", Class: class, Functions: 1, Instructions: 1 << class, NS: 1 << (2 * class)})
		}
		record(tb, db, run, b)
	}
	return db
}

func TestInABrowser(t *testing.T) {
	b, dir := newBrowser(t), t.TempDir()
	writeSite(t, storeWithRegression(t), dir, SiteOptions{})

	b.open(filepath.Join(dir, indexName))
	b.shows("h1", "2 regressed")
	b.click("a.action")
	b.click(firstRow + " a")
	b.shows("#function", "shape::area(int)", "Pass\ncombine", sha(0)[:7], sha(1)[:7])
	b.shows("#function .ins", markup)
	if n := evaluate[int](b, `document.querySelectorAll("#function .ins, #function .del").length`); n != 1 {
		t.Errorf("%d lines are marked, want the new one alone", n)
	}

	b.click("#function a")
	b.click("#functions th:nth-child(3) button")
	b.shows(firstRow, markup, "+50.00%")
	b.click("#functions th:nth-child(3) button")
	b.shows(firstRow, "shrinks", "-40.00%")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "SHAPE::"))
	b.shows("#matches", "1 of 3")
	b.shows(firstRow, "shape::area(int)")

	// Back brings the filter back, and the table with it.
	b.click(`nav a[href="trends.html"]`)
	b.shows("#span")
	evaluate[int](b, "setTimeout(() => history.back())")
	b.shows("#functions tbody tr:only-child", "shape::area(int)")
	b.shows("#matches", "1 of 3")

	b.do(chromedp.SendKeys(chromedp.CSS("#search"), " steady"))
	b.shows("#unlisted", "any other is unchanged")
	b.shows("#kinds li", "adds call", "1 function, +1 instruction", markup)
	b.click("#kinds [data-change]")
	b.shows("#functions tbody tr:only-child", "shape::area(int)")

	b.click(`nav a[href="passes.html"]`)
	b.shows(".sortable tbody tr", "gvn", "2.00, too steep")
	b.shows(".readout", "29", "-3.33%")
	b.do(chromedp.WaitVisible(chromedp.CSS(`svg[aria-label^="w, O2: combine, instructions removed, from 30"]`)))
	b.do(chromedp.SendKeys(chromedp.CSS("#pass-0"), "gvn"))
	b.do(chromedp.WaitVisible(chromedp.CSS(`svg[aria-label^="w, O2: gvn, instructions removed"]`)))
	b.click(".sortable th:nth-child(4) button")
	b.shows(".sortable tbody tr", "combine")
	b.click(".sortable th:nth-child(2) button")
	b.shows(".sortable tbody tr", "gvn")

	b.click(`nav a[href="trends.html"]`)
	b.shows("#span")
	b.shows(".readout", "change point")
	box := evaluate[map[string]float64](b, `document.querySelector("svg").getBoundingClientRect().toJSON()`)
	b.do(chromedp.MouseEvent("mouseMoved", box["left"]+100, box["top"]+100))
	b.shows(".readout", sha(0)[:7], markup)
	b.do(chromedp.MouseClickXY(box["right"]-100, box["top"]+100))
	b.shows(".comparison h1", "2 regressed and 1 improved")
}

func TestTheFirstScreenHasTheVerdictAndATrendInABrowser(t *testing.T) {
	b, dir := newBrowser(t), t.TempDir()
	writeSite(t, madeUpHistory(t, 6), dir, SiteOptions{}) // whose last run has failures and warnings to show too
	for _, width := range []int64{1280, 390} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.open(filepath.Join(dir, indexName))
		b.shows("h1", "2 of 6 results failed.")
		b.shows(".warnings", "helper in m.ll", "is incomplete")
		b.shows("main > :last-child", "What to do next", "optbench ")
		if bottom := evaluate[float64](b, `document.querySelector("#trend img").getBoundingClientRect().bottom`); bottom > 800 && width > 390 {
			t.Errorf("the trend ends %.0f pixels down", bottom)
		}
		if evaluate[int64](b, "document.documentElement.scrollWidth") > width {
			t.Errorf("the page is wider than %d pixels", width)
		}
	}
}

// recordMany stores a commit in which many functions grow, each by more than the one before it.
func recordMany(tb testing.TB, db *store.Store, commit, functions int) {
	var b store.Batch
	for i := range functions {
		r := ok(fmt.Sprint("f&#", i), int64(10+commit*(1+i)))
		r.OutputHash = uint64(1 + commit*functions + i)
		body := strings.Repeat(fmt.Sprintf("  call void @sink(i32 %d)\n", i), commit)
		b.Results = append(b.Results, r)
		b.Listings = append(b.Listings, store.Listing{Hash: r.OutputHash, Text: "define void @() {\n0:\n" + body + "  ret void\n}\n"})
	}
	record(tb, db, runAt(commit), b)
}

func TestLinksOutliveTheirReportInABrowser(t *testing.T) {
	const page = "compare-1-2.html"
	b, db, dir := newBrowser(t), newStore(t), t.TempDir()
	functions := modest.Functions + 10
	recordMany(b, db, 0, functions)
	recordMany(b, db, 1, functions)
	writeSite(b, db, dir, SiteOptions{})

	// The function that moved least is the last of the list, and opens as the first does.
	b.open(filepath.Join(dir, page))
	b.click("#functions th:nth-child(2) button")
	b.click("#functions th:nth-child(2) button")
	b.click(firstRow + " a")
	b.shows("#function .ins", "@sink(i32 0)")
	if title := evaluate[string](b, "document.title"); !strings.HasPrefix(title, "f&#0 · Run 2 ("+sha(1)[:7]+") against run 1 ("+sha(0)[:7]) {
		b.Errorf("the title is %q", title)
	}
	last := evaluate[string](b, "location.hash")
	evaluate[int](b, "setTimeout(() => history.back())")
	b.shows(firstRow, "f&#0")
	link := func(i int) string {
		return filepath.Join(dir, page) + strings.Replace(last, "%230", fmt.Sprint("%23", i), 1)
	}

	// After another run the page is an older one, with fewer functions.
	recordMany(b, db, 2, functions)
	writeSite(b, db, dir, SiteOptions{Reuse: true})
	b.open(link(functions - 1))
	b.shows("#function .ins", fmt.Sprintf("@sink(i32 %d)", functions-1))
	b.open(link(500))
	b.shows("#function", "no room for its diff", "optbench diff 'f&#500' 1 2 --workload w --pipeline O2 --module m.ll")
	b.open(link(0))
	b.shows("#function", "f&#0", "not listed in this comparison", "leaves out 10 of")
	b.click("#function a")
	b.shows("#kind", "regressed (1,500 of 1,510)")
}

func TestPhotograph(t *testing.T) {
	if *photograph == "" {
		t.Skip("no -photograph")
	}
	b := newBrowser(t)
	for page := range strings.SplitSeq(*photograph, ",") {
		for _, width := range []int64{1280, 390} {
			b.do(chromedp.EmulateViewport(width, 900))
			b.open(page)
			if strings.Contains(page, "#function=") {
				b.shows("#function h1")
			}
			if evaluate[int64](b, "document.documentElement.scrollWidth") > width {
				t.Errorf("%s is wider than %d pixels", page, width)
			}
			for _, scheme := range []string{"light", "dark"} {
				_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
					Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
				})
				must(t, err)
				image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				must(t, err)
				must(t, os.WriteFile(fmt.Sprintf("%s-%d-%s.png", page, width, scheme), image, 0o666))
			}
		}
	}
}
