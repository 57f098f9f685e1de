package workloads_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/workloads"
)

func write(t *testing.T, path, contents string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(contents), 0o666))
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, contents := range files {
		write(t, filepath.Join(dir, name), contents)
	}
	return dir
}

func names(corpus workloads.Corpus) (list []string) {
	for _, m := range corpus.Modules {
		list = append(list, m.Name)
	}
	return list
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestFiles(t *testing.T) {
	root := tree(t, map[string]string{"c[1]/b.ll": "", "c[1]/x[0].ll": "", "c[1]/d/e/a.ll": "", "c[1]/d/dir.ll/z.txt": "", "up.ll": ""})
	dir := filepath.Join(root, "c[1]")
	must(t, os.Symlink("..", filepath.Join(dir, "d", "loop")))
	for patterns, want := range map[string]string{
		"**/*.ll":                   "b.ll d/e/a.ll x[0].ll",
		"x[0].ll ./b.ll {b,q}.ll":   "b.ll x[0].ll",
		"../*.ll d/../d/*/?.ll":     "../up.ll d/e/a.ll",
		filepath.Join(root, "*.ll"): "../up.ll",
	} {
		corpus := resolve(t, workloads.Spec{Files: strings.Fields(patterns)}, workloads.Options{Dir: dir})
		if got := strings.Join(names(corpus), " "); got != want || len(corpus.Warnings) > 0 {
			t.Errorf("%s: got %s and %v, want %s", patterns, got, corpus.Warnings, want)
		}
	}
	for pattern, want := range map[string]string{"*.bc": "no file matches", "gone/*.ll": "no file matches", "gone.ll": "no file matches", "d": `write "d/**/*.ll"`, "[": "syntax error", "": "empty"} {
		_, err := workloads.Resolve(t.Context(), workloads.Spec{Name: "mine", Files: []string{"b.ll", pattern}}, workloads.Options{Dir: dir})
		wantError(t, err, `workload "mine"`, pattern, want)
	}
}

func TestExtensionsMatchInEitherCase(t *testing.T) {
	dir := tree(t, map[string]string{"a.ll": "", "B.LL": "", "c.Ll.GZ": "", "d.BC": "", "e.ll.txt": ""})
	for pattern, want := range map[string]string{
		"*.ll": "B.LL a.ll", "*.LL": "B.LL a.ll", "**/*.ll.gz": "c.Ll.GZ", "*.{bc,ll.gz}": "c.Ll.GZ d.BC", "[ab].ll": "a.ll",
	} {
		if got := strings.Join(names(resolve(t, workloads.Spec{Files: []string{pattern}}, workloads.Options{Dir: dir})), " "); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestLinkedFileCountsOnce(t *testing.T) {
	dir := tree(t, map[string]string{"a.ll": ""})
	must(t, os.Symlink("a.ll", filepath.Join(dir, "b.ll")))
	if corpus := resolve(t, workloads.Spec{Files: []string{"*.ll"}}, workloads.Options{Dir: dir}); len(corpus.Modules) != 1 || len(corpus.Warnings) != 1 {
		t.Errorf("got %+v", corpus)
	}
}

func TestExport(t *testing.T) {
	cases := [][2]string{
		{"net/http", "net_http.ll"}, {"net_http", "net_http~2.ll"}, {"NET/http.LL.GZ", "NET_http~3.ll"}, {"net/http~2", "net_http_2.ll"},
		{"../../etc/x.bc", "etc_x.ll"}, {"-rf \n", "rf__.ll"}, {"..", "module.ll"}, {strings.Repeat("n", 300), strings.Repeat("n", 200) + ".ll"},
	}
	var corpus workloads.Corpus
	var want []string
	out := filepath.Join(t.TempDir(), "new", "folder")
	for _, c := range cases {
		corpus.Modules = append(corpus.Modules, workloads.Module{Name: c[0], Path: filepath.Join(tree(t, map[string]string{"m": "\uFEFF;" + c[0]}), "m")})
		want = append(want, filepath.Join(out, c[1]))
	}
	paths, err := workloads.Export(corpus, out)
	if err != nil || !slices.Equal(paths, want) {
		t.Fatalf("got %q and %v, want %q", paths, err, want)
	}
	for i, path := range paths {
		if got, _ := os.ReadFile(path); string(got) != ";"+cases[i][0] {
			t.Errorf("%s holds %q", path, got)
		}
	}
}

func TestExportSparesItsSources(t *testing.T) {
	dir := tree(t, map[string]string{"a/b.ll": "; first", "a_b.ll": "; second"})
	_, err := workloads.Export(resolve(t, workloads.Spec{Files: []string{"**/*.ll"}}, workloads.Options{Dir: dir}), dir)
	wantError(t, err, "part of the workload")
	if got := string(text(t, filepath.Join(dir, "a_b.ll"))); got != "; second" {
		t.Errorf("a source now holds %q", got)
	}
}
