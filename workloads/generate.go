package workloads

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/workloads/internal/dynamic"
	"github.com/optbench/optbench/workloads/internal/jit"
	"github.com/optbench/optbench/workloads/internal/programs"
	"github.com/optbench/optbench/workloads/internal/scalar"
	"github.com/optbench/optbench/workloads/internal/script"
)

const (
	maxFunctions       = 1_000_000
	functionsPerModule = 250
)

// A generator makes one kind of synthetic module.
type generator struct {
	sources []embed.FS // its own, so that editing it renews the cache
	// module makes the functions numbered from first. Asking for more changes none of them.
	module func(name string, seed int64, first, count int) ([]byte, error)
}

var generators = map[string]generator{
	"scalar":  {[]embed.FS{scalar.Source}, scalar.Module},
	"dynamic": {[]embed.FS{dynamic.Source, script.Source, jit.Source}, dynamic.Module},
}

// programsKind is the one kind that is written out, and so has no seed or size.
const programsKind = "programs"

func (g Generate) validate() error {
	kinds := append(slices.Sorted(maps.Keys(generators)), programsKind)
	switch {
	case !slices.Contains(kinds, g.Kind):
		return fmt.Errorf("generate: there is no kind %q%s (kinds: %s)", g.Kind, suggest.Hint(g.Kind, kinds), strings.Join(kinds, ", "))
	case g.Kind == programsKind && g != Generate{Kind: programsKind}:
		return errors.New("generate: the programs are a fixed set, so they take no seed or functions")
	case g.Kind != programsKind && (g.Functions < 1 || g.Functions > maxFunctions):
		return fmt.Errorf("generate: functions must be from 1 to %d, not %d", maxFunctions, g.Functions)
	}
	return nil
}

type generated struct {
	Generate
	generator
}

func (g Generate) recipe() recipe {
	if g.Kind == programsKind {
		return written(programs.Files())
	}
	return generated{g, generators[g.Kind]}
}

// Describe has a sample, to cover the builder and the printer.
func (g generated) Describe(_ context.Context, w io.Writer) error {
	const sampleSize = 40
	sample, err := g.module("sample", 0, 0, sampleSize)
	fmt.Fprintf(w, "%v %d\n%s", g.Generate, functionsPerModule, sample)
	for _, source := range g.sources {
		files, _ := source.ReadDir(".") // embedded files cannot fail
		for _, file := range files {
			text, _ := source.ReadFile(file.Name())
			fmt.Fprintf(w, "%s\n", text)
		}
	}
	return err
}

func (g generated) Len() int { return (g.Functions + functionsPerModule - 1) / functionsPerModule }

func (g generated) Build(ctx context.Context, jobs int, emit func(name string, text []byte) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := 0; i < g.Len() && running.Err() == nil; i++ {
		group.Go(func() error {
			name, first := fmt.Sprintf("%s/%04d", g.Kind, i), i*functionsPerModule
			text, err := g.module(name, g.Seed, first, min(functionsPerModule, g.Functions-first))
			if err != nil {
				return err
			}
			return emit(name, text)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// written is the recipe of the programs in these files.
type written []string

// Describe has the modules themselves, which are few.
func (files written) Describe(ctx context.Context, w io.Writer) error {
	return files.Build(ctx, 1, func(name string, text []byte) error {
		_, err := fmt.Fprintf(w, "%s\n%s", name, text)
		return err
	})
}

func (files written) Len() int { return len(files) }

func (files written) Build(_ context.Context, _ int, emit func(name string, text []byte) error) error {
	for _, file := range files {
		name, text, err := programs.Module(file)
		if err == nil {
			err = emit(name, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
