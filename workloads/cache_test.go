package workloads_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/atomicfile"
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
		"module emptied":   func() { write(t, path, "") },
		"module flipped":   func() { flipBit(t, path, 999) },
		"module a folder":  func() { must(t, os.Remove(path)); write(t, filepath.Join(path, "file"), "") },
		"entry a file":     func() { must(t, os.RemoveAll(filepath.Dir(path))); write(t, filepath.Dir(path), "") },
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

func flipBit(t *testing.T, path string, bit int) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	data[bit/8] ^= 1 << (bit % 8)
	write(t, path, string(data))
}

func TestFlippedBitsOfAManifestDoNotMislead(t *testing.T) {
	spec, opts := scalarSpec(1, 1), workloads.Options{CacheDir: t.TempDir()}
	want := resolve(t, spec, opts).Modules
	manifest := filepath.Join(filepath.Dir(want[0].Path), "manifest.json")
	sound := string(text(t, manifest))
	for bit := 0; bit < 8*len(sound); bit += 37 {
		write(t, manifest, sound)
		flipBit(t, manifest, bit)
		if got := resolve(t, spec, opts).Modules; !slices.Equal(got, want) {
			t.Fatalf("with bit %d flipped, got %v", bit, got)
		}
	}
}

// The test runs itself as a writer that is killed after its first module.
func TestKilledWriter(t *testing.T) {
	const variable = "OPTBENCH_TEST_CACHE_TO_DIE_IN"
	spec := scalarSpec(1, 260)
	if dir := os.Getenv(variable); dir != "" {
		resolve(t, spec, workloads.Options{CacheDir: dir, Jobs: 1, Progress: func(int, int) {
			must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
			time.Sleep(time.Minute)
		}})
	}
	opts := workloads.Options{CacheDir: t.TempDir()}
	writer := exec.Command(os.Args[0], "-test.run=^TestKilledWriter$")
	writer.Env = append(os.Environ(), variable+"="+opts.CacheDir)
	wantError(t, writer.Run(), "killed")
	written, _ := filepath.Glob(filepath.Join(opts.CacheDir, "workloads", "*", "*"))
	if len(written) != 1 {
		t.Fatalf("the writer left %v", written)
	}
	stale, fresh := filepath.Join(filepath.Dir(written[0]), atomicfile.DraftPrefix+"a"), filepath.Join(filepath.Dir(written[0]), atomicfile.DraftPrefix+"b")
	write(t, stale, "half")
	write(t, fresh, "half")
	must(t, os.Chtimes(stale, time.Time{}, time.Now().AddDate(0, 0, -1)))

	got, want := resolve(t, spec, opts).Modules, resolve(t, spec, workloads.Options{CacheDir: t.TempDir()}).Modules
	if !slices.EqualFunc(got, want, func(a, b workloads.Module) bool { return bytes.Equal(text(t, a.Path), text(t, b.Path)) }) {
		t.Errorf("got %v, which differ from %v", got, want)
	}
	if _, err := os.Stat(stale); err == nil || string(text(t, fresh)) != "half" {
		t.Error("only the draft that nobody can be writing should go")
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
