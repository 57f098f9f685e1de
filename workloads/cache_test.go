package workloads_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/optbench/optbench/workloads"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCacheFollowsSources(t *testing.T) {
	dir := goModule(t, "a", "package a\nimport \"a/b\"\nfunc F() int { return b.N }")
	builds := 0
	opts := workloads.Options{Dir: dir, CacheDir: t.TempDir(), Progress: func(int, int) { builds++ }}
	for _, step := range []struct {
		constant string
		builds   int
	}{{"111", 1}, {"111", 1}, {"222", 2}, {"111", 2}} {
		write(t, filepath.Join(dir, "b", "b.go"), "package b\nconst N = "+step.constant)
		module := text(t, resolve(t, goSpec("."), opts).Modules[0].Path)
		if builds != step.builds || !bytes.Contains(module, []byte("i64 "+step.constant)) {
			t.Fatalf("with N = %s in an import: %d builds, want %d, and\n%s", step.constant, builds, step.builds, module)
		}
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	spec, opts := scalarSpec(1, 5), workloads.Options{CacheDir: t.TempDir()}
	path := resolve(t, spec, opts).Modules[0].Path
	want, manifest := text(t, path), filepath.Join(filepath.Dir(path), "manifest.json")
	listed := string(text(t, manifest))
	for name, damage := range map[string]func(){
		"module missing":   func() { must(t, os.Remove(path)) },
		"module cut short": func() { must(t, os.Truncate(path, 100)) },
		"module replaced":  func() { write(t, path, "; valid, but wrong") },
		"manifest missing": func() { must(t, os.Remove(manifest)) },
		"manifest cut":     func() { write(t, manifest, listed[:20]) },
		"manifest emptied": func() { write(t, manifest, "{}") },
		"manifest edited":  func() { write(t, manifest, strings.Replace(listed, "0000", "0001", 1)) },
	} {
		damage()
		if corpus := resolve(t, spec, opts); corpus.Modules[0].Name != "scalar/0000" || !bytes.Equal(text(t, corpus.Modules[0].Path), want) {
			t.Errorf("%s: not rebuilt", name)
		}
	}
}

func TestRacingBuilds(t *testing.T) {
	spec, opts := scalarSpec(1, 260), workloads.Options{CacheDir: t.TempDir()}
	want := text(t, resolve(t, spec, workloads.Options{}).Modules[0].Path)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			var got []byte
			corpus, err := workloads.Resolve(t.Context(), spec, opts)
			if err == nil {
				got, err = workloads.ReadFile(corpus.Modules[0].Path)
			}
			if !bytes.Equal(got, want) {
				t.Errorf("a module differs: %v", err)
			}
		})
	}
	group.Wait()
}

func TestIdleEntriesGo(t *testing.T) {
	opts := workloads.Options{CacheDir: t.TempDir()}
	entry := func(seed int64) string { return filepath.Dir(resolve(t, scalarSpec(seed, 1), opts).Modules[0].Path) }
	idle, used := entry(1), entry(2)
	foreign := filepath.Join(filepath.Dir(idle), "notes")
	must(t, os.Mkdir(foreign, 0o777))
	for _, dir := range []string{idle, used, foreign} {
		must(t, os.Chtimes(dir, time.Time{}, time.Now().AddDate(0, -2, 0)))
	}
	entry(2)
	entry(3)
	for dir, stays := range map[string]bool{idle: false, used: true, foreign: true} {
		if _, err := os.Stat(dir); (err == nil) != stays {
			t.Errorf("%s should stay: %t, but %v", dir, stays, err)
		}
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	file := filepath.Join(tree(t, map[string]string{"file": ""}), "file")
	for _, spec := range []workloads.Spec{scalarSpec(1, 1), goSpec("cmp", "unicode/utf8")} {
		_, err := workloads.Resolve(t.Context(), spec, workloads.Options{CacheDir: file})
		wantError(t, err, "writing to the cache", file)
	}
}
