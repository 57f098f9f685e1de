package workloads

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/workloads/internal/scalar"
)

const (
	maxFunctions       = 1_000_000
	functionsPerModule = 250
)

// A generator makes one kind of synthetic module.
type generator struct {
	source string // its own, so that editing it renews the cache
	// module makes the functions numbered from first. Asking for more changes none of them.
	module func(name string, seed int64, first, count int) ([]byte, error)
}

var generators = map[string]generator{
	"scalar": {scalar.Source, scalar.Module},
}

func (g Generate) validate() error {
	if _, ok := generators[g.Kind]; !ok {
		kinds := slices.Sorted(maps.Keys(generators))
		return fmt.Errorf("generate: there is no kind %q; did you mean %q? (kinds: %s)", g.Kind, suggest.Nearest(g.Kind, kinds), strings.Join(kinds, ", "))
	}
	if g.Functions < 1 || g.Functions > maxFunctions {
		return fmt.Errorf("generate: functions must be from 1 to %d, not %d", maxFunctions, g.Functions)
	}
	return nil
}

type generated struct {
	Generate
	generator
}

func (g Generate) recipe() recipe { return generated{g, generators[g.Kind]} }

// Describe has a sample, to cover the builder and the printer.
func (g generated) Describe(_ context.Context, w io.Writer) error {
	const sampleSize = 40
	sample, err := g.module("sample", 0, 0, sampleSize)
	fmt.Fprintf(w, "%v %d\n%s\n%s", g.Generate, functionsPerModule, g.source, sample)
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
