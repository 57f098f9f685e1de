package workloads

import (
	"context"
	"io"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/optbench/optbench/workloads/internal/cache"
	"github.com/optbench/optbench/workloads/internal/golang"
)

// A recipe makes the modules of a workload that has no files of its own.
type recipe interface {
	// Describe writes all that the modules depend on, for the cache's key.
	Describe(ctx context.Context, w io.Writer) error
	Len() int
	// Build calls emit for each module, from up to jobs goroutines at once.
	Build(ctx context.Context, jobs int, emit func(name string, text []byte) error) error
}

func resolveGo(ctx context.Context, patterns []string, opts Options) (Corpus, error) {
	sources, err := golang.List(ctx, opts.Dir, patterns)
	if err != nil {
		return Corpus{}, err
	}
	modules, err := cached(ctx, sources, opts)
	return Corpus{Modules: modules, Toolchain: sources.Toolchain}, err
}

func cached(ctx context.Context, r recipe, opts Options) ([]Module, error) {
	entry, err := cache.Open(opts.CacheDir, func(w io.Writer) error { return r.Describe(ctx, w) })
	if err != nil {
		return nil, err
	}
	names := entry.Modules()
	if names == nil {
		if names, err = build(ctx, r, entry, opts); err != nil {
			return nil, err
		}
	}
	modules := make([]Module, len(names))
	for i, name := range names {
		modules[i] = Module{Name: name, Path: entry.Path(name)}
	}
	return modules, nil
}

func build(ctx context.Context, r recipe, entry *cache.Entry, opts Options) ([]string, error) {
	if opts.Jobs <= 0 {
		opts.Jobs = runtime.GOMAXPROCS(0)
	}
	var mu sync.Mutex
	done, total := 0, r.Len()
	err := r.Build(ctx, opts.Jobs, func(name string, text []byte) error {
		if err := entry.Add(name, text); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if done++; opts.Progress != nil {
			opts.Progress(done, total)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// What the caller does next is in other processes, which need the memory.
	debug.FreeOSMemory()
	return entry.Finish()
}
