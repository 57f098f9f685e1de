package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/object"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// llcPatience is the least that llc gets for a module, since a short timeout is meant for passes.
const llcPatience = 10 * time.Minute

// An llcEngine is a passEngine whose sizes come from llc. That takes whole
// modules, so each is one unit.
type llcEngine struct{ *passEngine }

func (e llcEngine) units(m *module, _ int) []unit {
	parts := e.passEngine.units(m, batchInstructions)
	if len(parts) == 0 {
		return nil
	}
	whole := unit{run: func(ctx context.Context, sl *slot) ([]store.Batch, error) { return e.measure(ctx, sl, m, parts) }}
	for _, part := range parts {
		whole.weight, whole.results = whole.weight+part.weight, whole.results+part.results
	}
	return []unit{whole}
}

func (e llcEngine) measure(ctx context.Context, sl *slot, m *module, parts []unit) (all []store.Batch, err error) {
	results := make([][]*store.Result, len(e.described)) // by pipeline and function
	for _, part := range parts {
		batches, err := part.run(ctx, sl)
		if err != nil {
			return nil, err
		}
		for pipeline, records := range batches {
			results[pipeline] = append(results[pipeline], pointersTo(records.Results)...)
		}
		all = append(all, batches...)
	}
	for pipeline := range results {
		var pairs []protocol.Pair
		var sound []*store.Result
		for function, r := range results[pipeline] {
			if r.OutputHash != 0 {
				pairs, sound = append(pairs, protocol.Pair{Function: function, Pipeline: pipeline}), append(sound, r)
			}
		}
		if err := e.session.sizeWithLLC(ctx, sl, m.file, pairs, sound); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// sizeWithLLC compiles a module, with the pairs optimised, and gives each result its size or the reason for none.
func (s *session) sizeWithLLC(ctx context.Context, sl *slot, file protocol.Module, pairs []protocol.Pair, results []*store.Result) error {
	if len(results) == 0 {
		return nil
	}
	scratch, err := command.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Remove()
	var sizes *object.Sizes
	if _, err = sl.call(ctx, protocol.Request{Op: protocol.OpEmit, Module: file, Pairs: pairs, Path: scratch.Path(inFile)}); err == nil && s.config.Optnone == config.OptimizeOptnone {
		err = blankOptnoneIn(scratch.Path(inFile))
	}
	if err == nil {
		sizes, err = s.runLLC(ctx, scratch)
	}
	if errors.Is(err, object.ErrSharedSection) {
		sizes, err = s.runLLC(ctx, scratch, "-function-sections")
	}
	if err != nil {
		if full := scratch.CheckRoom(err.Error()); full != nil {
			return full
		}
		first, _, _ := strings.Cut(scratch.Hide(err.Error()), "\n")
		for _, r := range results {
			r.NoSize = first
		}
		return ctx.Err()
	}
	for _, r := range results {
		r.NoSize = "llc's object has no symbol for it"
		if bytes, ok := sizes.Of(r.Function); ok {
			r.CodeBytes, r.NoSize = store.Known(bytes), ""
		}
	}
	return nil
}

func (s *session) runLLC(ctx context.Context, scratch command.Scratch, options ...string) (*object.Sizes, error) {
	path := scratch.Path("out.o")
	words := append(config.Expand(s.config.Codegen.LLC, config.Repo, s.checkout.Root), options...)
	words = append(words, "-filetype=obj", "-o", path, scratch.Path(inFile))
	ended, err := scratch.Run(ctx, s.checkout.Root, max(time.Duration(s.config.Timeout), llcPatience), protocol.Exec{Words: words})
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		return nil, fmt.Errorf("llc failed with %s: %s", ended.Failure, cause(ended.Output))
	}
	return object.Read(path)
}

// cause skips the warnings that may come before a compiler's error.
func cause(output string) string {
	for line := range strings.Lines(output) {
		if strings.Contains(strings.ToLower(line), "error") {
			return line
		}
	}
	return output
}
