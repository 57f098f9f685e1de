//go:build cgo

package report

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

var samples = flag.String("samples", "", "write reports of made-up histories, up to 2,000 runs long, into this folder")

func writeSite(tb testing.TB, db *store.Store, dir string, o SiteOptions) {
	tb.Helper()
	_, err := Write(tb.Context(), db, dir, o)
	must(tb, err)
}

// files returns the content of each file under dir.
func files(t testing.TB, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(content)
		return err
	}))
	return all
}

func TestSiteIsWholeAndSelfContained(t *testing.T) {
	root, sizes := t.TempDir(), []int{1, 24}
	if *samples != "" {
		root, sizes = *samples, append(sizes, 200, 2000)
	}
	for _, runs := range sizes {
		dir := filepath.Join(root, fmt.Sprint(runs))
		writeSite(t, madeUpHistory(t, runs), dir, SiteOptions{})
		site := files(t, dir)
		index, charts := site[indexName], map[string]bool{}
		for _, link := range regexp.MustCompile(`(href|src)="([^"]*)"`).FindAllStringSubmatch(index, -1) {
			target := link[2]
			if id, local := strings.CutPrefix(strings.TrimPrefix(target, indexName), "#"); local && strings.Contains(index, `id="`+id+`"`) || target == "data:," {
				continue
			}
			if site[target] == "" {
				t.Errorf("%d runs: %s leads nowhere", runs, link[0])
			}
			if link[1] == "src" && !strings.HasSuffix(target, ".js") {
				_, err := png.DecodeConfig(strings.NewReader(site[target]))
				must(t, err)
				charts[target] = true
			}
		}
		if len(charts) != 6 {
			t.Errorf("%d runs: %d charts, want three for each of two pipelines", runs, len(charts))
		}
		contains(t, index, `class="tag">synthetic`, "inline assembly (2)")
		contains(t, site["passes.html"], "redundant-load", "width: 75.0%")
		if runs > 1 {
			contains(t, index, "2 of 6 results failed.", "in pass <code>gvn</code>", "<code>helper</code>")
		}
	}
}

func TestSiteWithoutRuns(t *testing.T) {
	dir := t.TempDir()
	writeSite(t, newStore(t), dir, SiteOptions{})
	contains(t, files(t, dir)[indexName], "No runs are stored yet.")
}

func TestNamesStayText(t *testing.T) {
	const name = "../../<script>\"'\x1b[2J\r\u202e\xff$\\frac{"
	db, run := newStore(t), runAt(1)
	run.Label, run.Commit.Subject, run.Toolchain, run.Codegen, run.Machine.CPU = name, name, name, name, name
	run.Workloads[0].Name, run.Pipelines[0].Name = name, name
	b := results(unsized(ok("g", 1), name), store.Result{Module: name, Function: name, Status: store.Invalid, Pass: name, Message: name})
	b.Passes, b.Rewrites = []store.PassTotal{{Pass: name}}, []store.RewriteTotal{{Pass: name, Rewrite: name}}
	b.Sizes = []store.SizeTotal{{Pass: name, Functions: 1, Instructions: 1, NS: 1}}
	record(t, db, run, results(ok("g", 2), ok(name, 1)))
	valid := strings.ToValidUTF8(name, "")
	must(t, db.PutAblation(t.Context(), store.Ablation{Workload: store.Workload{Name: valid}, Pipeline: valid, Omissions: []store.Omission{{Pass: valid}}}))
	id := record(t, db, run, b)

	root := t.TempDir()
	writeSite(t, db, filepath.Join(root, "a", "report"), SiteOptions{})
	site := files(t, root)
	for path, content := range site {
		if isPage := strings.HasSuffix(path, ".html") || strings.Contains(path, "compare-"); isPage && (strings.Contains(content, "<script>") || strings.ContainsAny(content, "\x1b\r\u202e\ufffd")) {
			t.Errorf("a name became markup or a control character in %s", path)
		}
		if !regexp.MustCompile(`^a/report/((index|trends|passes|compare-1-2)\.html|style\.css|(tables|functions|charts|compare-1-2/1)\.js|(trends|passes)/[0-9a-f]{16}-[a-z-]+\.png)$`).MatchString(path) {
			t.Errorf("unexpected file %q", path)
		}
	}
	index := site["a/report/"+indexName]
	var listing strings.Builder
	must(t, Runs(t.Context(), &listing, db))
	for _, out := range []string{index, listing.String(), summary(t, db, id)} {
		contains(t, out, `\x1b[2J\r\u202e\xff`)
		if strings.ContainsAny(out, "\x1b\r\u202e\ufffd") {
			t.Errorf("a control character got through:\n%q", out)
		}
	}
}

// drafting is a context that is cancelled once a draft of the report has been started.
type drafting struct {
	context.Context
	parent string
}

func (c drafting) Err() error {
	if drafts, _ := filepath.Glob(filepath.Join(c.parent, ".report.draft-*", "new", "trends", "*")); len(drafts) > 0 {
		return context.Canceled
	}
	return nil
}

func TestInterruptedReportLeavesThePreviousOne(t *testing.T) {
	db, root := newStore(t), t.TempDir()
	dir := filepath.Join(root, "report")
	record(t, db, runAt(1), results(ok("f", 10)))
	writeSite(t, db, dir, SiteOptions{})
	before := files(t, root)
	record(t, db, runAt(2), results(ok("f", 20)))
	if _, err := Write(drafting{t.Context(), root}, db, dir, SiteOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	if !maps.Equal(files(t, root), before) {
		t.Error("the interrupted report changed files")
	}
	writeSite(t, db, dir, SiteOptions{})
	contains(t, files(t, dir)[indexName], "This is run 2")
}

func TestAnotherFolderIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, indexName), []byte("mine"), 0o666))
	if _, err := Write(t.Context(), newStore(t), dir, SiteOptions{}); err == nil || files(t, dir)[indexName] != "mine" {
		t.Errorf("error %v, files %q", err, files(t, dir))
	}
}

func TestComparisonsAreReusedOnlyForTheSameRuns(t *testing.T) {
	const name, note = "compare-1-2.html", "<!-- kept -->"
	db, dir := storeWithRegression(t), t.TempDir()
	for _, c := range []struct {
		db          *store.Store
		reuse, kept bool
	}{{db, false, false}, {db, true, true}, {db, false, false}, {storeWithRegression(t), true, false}} {
		writeSite(t, c.db, dir, SiteOptions{Reuse: c.reuse})
		page := files(t, dir)[name]
		if strings.Contains(page, note) != c.kept {
			t.Errorf("%+v: the opposite happened", c)
		}
		contains(t, files(t, dir)["compare-1-2/1.js"], "mul i32")
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(page+note), 0o666))
	}
}

func TestRecentRunsAndChangePointsAreCompared(t *testing.T) {
	db, dir := newStore(t), t.TempDir()
	for i := range 30 {
		record(t, db, runAt(i), results(ok("f", int64(100+min(1, i/4)))))
	}
	page, err := Write(t.Context(), db, dir, SiteOptions{Compare: &CompareOptions{Base: "2", Head: "7"}})
	must(t, err)
	site := files(t, dir)
	for name, want := range map[string]bool{page: true, "compare-29-30.html": true, "compare-11-12.html": true, "compare-4-5.html": true, "compare-5-6.html": false} {
		if (site[name] != "") != want {
			t.Errorf("%s: want it written: %t", name, want)
		}
	}
	contains(t, site[page], "Run 7 ("+sha(6)[:7]+") against run 2 ("+sha(1)[:7]+")", "1 regressed")
}

func TestRequestedComparisonsStay(t *testing.T) {
	const name = "compare-1-3.html"
	db, dir := newStore(t), t.TempDir()
	for i := range 3 {
		record(t, db, runAt(i), results(ok("f", int64(100+i))))
	}
	writeSite(t, db, dir, SiteOptions{Compare: &CompareOptions{Base: "1", Head: "3"}})
	record(t, db, runAt(3), results(ok("f", 100)))
	for _, o := range []SiteOptions{{Reuse: true}, {}, {Forget: true}} {
		writeSite(t, db, dir, o)
		site := files(t, dir)
		if kept := site[name] != "" && strings.Contains(site[indexName], name); kept == o.Forget {
			t.Errorf("%+v: kept is %t", o, kept)
		}
	}
}

func TestAPassThatARunLacksHasNoPoint(t *testing.T) {
	db := newStore(t)
	for i := range 4 {
		b := results(ok("f", 10))
		if i != 1 {
			b.Passes = []store.PassTotal{{Pass: "gvn", Runs: 1, NS: 5}}
		}
		if i == 0 {
			b.Rewrites = []store.RewriteTotal{{Pass: "gvn", Rewrite: "load", Count: 7}}
		}
		record(t, db, runAt(i), b)
	}
	dir := t.TempDir()
	writeSite(t, db, dir, SiteOptions{})
	contains(t, files(t, dir)["passes.html"],
		`"name":"rewrite load","axis":"times fired","points":[{"r":1,"x":0,"y":7,"p":-1},{"r":3,"x":2,"y":0,"p":-1,"break":"pipeline"},{"r":4,"x":3,"y":0,"p":1}]`)
}

func TestManyChangePointsAreCountedAndATenfoldTimeIsNoNoise(t *testing.T) {
	db, dir := newStore(t), t.TempDir()
	for i := range 8 {
		r := ok("f", int64(100+i))
		r.Values[metric.CompileTime] = 1e9 + int64(i/7)*9e9
		record(t, db, runAt(i), results(r))
	}
	writeSite(t, db, dir, SiteOptions{})
	site := files(t, dir)
	contains(t, site[indexName], "Latest change points (12 of 14)", "The 2 before them", "Compile time changed by more than noise")
	contains(t, site["compare-7-8.html"], "more than noise")
	contains(t, site["compare-6-7.html"], "may be noise")
}
