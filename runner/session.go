package runner

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/program"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/runner/provenance"
	"github.com/optbench/optbench/store"
)

// A Session is a checkout that is built, with a corpus that is read. It is the
// first half of [Run], for a caller that has more to do with it than one run.
// Between calls it holds no process, so there is nothing to close.
type Session struct {
	config  *config.Config
	options Options
	jobs    int
	log     *progress.Log

	watch     *provenance.Watch
	host      *engine.Host
	engines   []engine.Engine
	pipelines []store.Pipeline // in the config's order

	only    *config.Pipeline // if set, no workload that it omits is resolved
	corpora []*corpus
	skipped []store.Skipped

	programs []*program.Program
}

func newSession(cfg *config.Config, options Options) *Session {
	jobs := cmp.Or(options.Jobs, cfg.Jobs, runtime.GOMAXPROCS(0))
	return &Session{config: cfg, options: options, jobs: jobs, log: progress.NewLog(options.Listeners)}
}

// Open builds a checkout, and finds every mistake in the config and the corpus.
func Open(ctx context.Context, cfg *config.Config, options Options) (*Session, error) {
	s := newSession(cfg, options)
	defer s.stop()
	return s, s.prepare(ctx)
}

// OpenCorpus is like [Open], but builds nothing. The session serves only for its corpus.
func OpenCorpus(ctx context.Context, cfg *config.Config, options Options) (*Session, error) {
	return Open(ctx, cfg.WithOptimiserOf(new(config.Config)), options)
}

// prepare does all that can fail through bad input, cheapest first.
func (s *Session) prepare(ctx context.Context) error {
	if err := s.start(ctx); err != nil {
		return err
	}
	if other := s.options.CorpusOf; other != nil {
		s.corpora, s.skipped = other.corpora, other.skipped
		s.findPrograms()
		return s.identify(ctx, nil)
	}
	if err := s.resolve(ctx); err != nil {
		return err
	}
	var files []string
	for _, c := range s.corpora {
		files = append(files, c.neighbours...)
		if c.recipe != nil {
			files = append(files, c.recipe.Files...)
		}
		for _, m := range c.modules {
			files = append(files, m.File.Path)
		}
	}
	if err := s.identify(ctx, files); err != nil {
		return err
	}
	if err := s.survey(ctx); err != nil {
		return err
	}
	s.findPrograms()
	return nil
}

func (s *Session) identify(ctx context.Context, corpus []string) error {
	s.watch.Doubt(s.options.Checkout.Doubt)
	return s.watch.Identify(ctx, s.host.Worker, corpus)
}

// start builds the checkout, and starts the engines.
func (s *Session) start(ctx context.Context) (err error) {
	for _, warning := range s.config.Warnings {
		s.log.Warnf("%s", warning)
	}
	if err := s.validate(); err != nil {
		return err
	}
	if err := s.beginWatch(ctx); err != nil {
		return err
	}
	s.host, err = engine.NewHost(s.config, s.watch.Root, s.options.Checkout.Env, s.log)
	if err != nil {
		return err
	}
	s.host.Doubt, s.host.Digest = s.watch.Doubt, s.watch.Digest
	if s.host.Counter, err = provenance.ChooseCounter(ctx, s.config); err != nil && s.options.CorpusOf == nil {
		s.log.Warnf("instructions are not counted: %v", err)
	}
	if err := s.build(ctx); err != nil {
		return err
	}
	if err := s.startEngines(ctx); err != nil {
		return err
	}
	_, err = s.readers().Slot(0).Worker(ctx) // which says what toolchain it has
	return err
}

func (s *Session) validate() error {
	if s.jobs < 1 || s.jobs > config.MaxJobs {
		return fmt.Errorf("the number of jobs must be from 1 to %d, not %d", config.MaxJobs, s.jobs)
	}
	shard := s.options.Shard
	exists := shard.Index >= 0 && shard.Index < shard.Count && shard.Count <= MaxShards
	if shard != (store.Shard{}) && !exists {
		return fmt.Errorf("there is no shard %s", shard)
	}
	return nil
}

func (s *Session) beginWatch(ctx context.Context) error {
	checkout := s.options.Checkout
	dir, err := filepath.Abs(checkout.Dir)
	if err != nil {
		return err
	}
	s.watch, err = provenance.Begin(ctx, provenance.Options{
		Dir: dir, Config: s.config, Env: checkout.Env, Owned: checkout.Owned, Outputs: s.outputs(),
		Commands: slices.Concat(kinds.Commands(s.config), program.Commands(s.config)),
	})
	if err != nil && ctx.Err() == nil {
		s.log.Warnf("this run is recorded without a commit: %v", err)
	}
	return ctx.Err()
}

// outputs returns what optbench may write.
func (s *Session) outputs() []string {
	outputs := append([]string{s.options.Results, s.config.Cache}, s.options.Checkout.Outputs...)
	for _, name := range []string{store.FileName, "report", "slurm"} { // in case the results are at the root
		outputs = append(outputs, filepath.Join(s.options.Results, name))
	}
	return outputs
}

func (s *Session) startEngines(ctx context.Context) (err error) {
	if s.engines, s.pipelines, err = kinds.Start(ctx, s.config, s.host); err != nil {
		return err
	}
	position := func(p store.Pipeline) int {
		return slices.IndexFunc(s.config.Pipelines, func(c config.Pipeline) bool { return c.Name == p.Name })
	}
	slices.SortFunc(s.pipelines, func(a, b store.Pipeline) int { return position(a) - position(b) })
	for i, p := range s.config.Pipelines {
		s.pipelines[i].Omits = s.config.Omitted(p)
	}
	return nil
}

// stop ends every process. Others are started if the session is used again.
func (s *Session) stop() {
	for _, e := range s.engines {
		e.Stop()
	}
	if s.host != nil {
		s.host.Stop()
	}
}

// readers returns the workers that have the say on whether a module is valid.
func (s *Session) readers() *client.Pool {
	for _, e := range s.engines {
		if reader, ok := e.(engine.Reader); ok {
			return reader.Workers()
		}
	}
	return s.host.Inspectors
}

// onEveryJob runs work in as many goroutines as there are jobs, and stops them all at the first error.
func (s *Session) onEveryJob(ctx context.Context, work func(ctx context.Context, job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for job := range s.jobs {
		group.Go(func() error { return work(ctx, job) })
	}
	return group.Wait()
}

// Engine returns the one that runs a pipeline, or nil.
func (s *Session) Engine(pipeline string) engine.Engine {
	for _, e := range s.engines {
		if slices.Contains(e.Pipelines(), pipeline) {
			return e
		}
	}
	return nil
}

// Pipeline returns what its engine says of one of the config's pipelines.
func (s *Session) Pipeline(name string) store.Pipeline {
	return s.pipelines[slices.IndexFunc(s.pipelines, func(p store.Pipeline) bool { return p.Name == name })]
}

// runs reports whether an engine is to measure a workload.
func (s *Session) runs(e engine.Engine, workload string) bool {
	return !slices.Contains(s.Pipeline(e.Pipelines()[0]).Omits, workload)
}

// narrowTo leaves out of the session the workloads that one of the config's pipelines does not run on.
func (s *Session) narrowTo(pipeline string) {
	s.only = new(s.config.Pipelines[slices.IndexFunc(s.config.Pipelines, func(p config.Pipeline) bool { return p.Name == pipeline })])
}

// Watch returns what is known of where the session's code came from.
func (s *Session) Watch() *provenance.Watch { return s.watch }
