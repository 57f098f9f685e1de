package workloads_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/optbench/optbench/workloads"
)

func TestWhichFilesAreNeighbours(t *testing.T) {
	dir := t.TempDir()
	put := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	resolve := func(pattern string) []workloads.Module {
		options := workloads.Options{Dir: dir, Ignored: []string{filepath.Join(dir, "all", "results")}}
		corpus, err := workloads.Resolve(t.Context(), workloads.Spec{Name: "w", Sources: []string{pattern}}, options)
		if err != nil {
			t.Fatal(err)
		}
		return corpus.Modules
	}
	put("all/a/src/x.c", "")
	put("all/b/src/y.c", "")
	const x, y = "all/a/src/x.c", "all/b/src/y.c"
	for _, c := range []struct {
		pattern, edited string
		want            []string
	}{
		{"all/**/*.c", "all/a/src/x.h", []string{x}},
		{"all/**/*.c", "all/a/src/deep/er/x.h", []string{x}},
		{"all/**/*.c", "all/b/include/y.h", []string{y}},
		{"all/**/*.c", "all/common.h", []string{x, y}},
		{"all/*/src/*.c", "all/common.h", nil},
		{"all/*/src/*.c", "all/b/include/y.h", []string{y}},
		{"all/**/*.c", "outside.h", nil},
		{"all/**/*.c", y, nil},
		{"all/**/*.c", "all/a/src/x.o", nil},
		{"all/**/*.c", "all/.git/index", nil},
		{"all/**/*.c", "all/results/optbench.db", nil},
	} {
		before := resolve(c.pattern)
		put(c.edited, c.pattern)
		var got []string
		for i, m := range resolve(c.pattern) {
			if m.Neighbours != before[i].Neighbours {
				got = append(got, m.Name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s under %s is a neighbour of %q, want %q", c.edited, c.pattern, got, c.want)
		}
	}
}

func TestSourceIsNotDecoded(t *testing.T) {
	const raw = "\xff\xfe\x1f\x8b\r\n"
	path := filepath.Join(t.TempDir(), "module.wasm")
	if err := os.WriteFile(path, []byte(raw), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := workloads.ReadSource(path); string(got) != raw || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
