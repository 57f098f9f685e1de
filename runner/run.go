// Package runner measures workloads under pipelines, and stores the results.
//
// A run has two halves. The first finds every mistake in what it was given: it
// has a worker parse the pipelines, resolves the workloads to files, and has the
// workers read and verify every function. Only then is the database opened. The
// second half cuts the modules into units of work, which an errgroup of
// goroutines, each with one worker process, measures and stores.
//
// Passes run only in those processes, because Go can neither stop a goroutine
// that hangs nor survive a stack overflow.
//
// A unit is stored whole or not at all, and its number follows from the corpus
// and the config alone. So a shard is a share of the units, and to resume a run
// is to do those that it lacks.
//
// # What is promised
//
// A program with passes of its own needs only package cli. One that drives
// measurements itself needs [Run] and [Serve]; the rest is what the commands
// gate, ablate, explain and reduce are made of. What is exported stays, but
// structs gain fields, so write their literals with names. The words of errors,
// warnings and stages of progress may change, and so may the split into shards.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/runner/internal/worker"
	"github.com/optbench/optbench/store"
)

// Options say how to run. Only Results is required.
type Options struct {
	Results string // the folder of the database
	Label   string
	Jobs    int    // the number of workers; 0 leaves it to the config
	Dir     string // a folder of the checkout to measure; "" is the current one
	Built   bool   // the checkout is built already, so the config's `build` is not run

	Shard     store.Shard // the share of the corpus to measure; zero for all of it
	Resume    bool        // for [Run]: finish an unfinished run of the same code, config and corpus, if there is one
	KeepGoing bool        // leave out the inputs that cannot be read, and record them

	Program  string   // runs the passes where the config names no worker; "" is the running program
	CorpusOf *Session // if set, its workloads are measured, and not resolved again

	// Calls of these functions never overlap.
	Progress func(stage string, done, total int) // total is 0 while it is unknown
	Warn     func(message string)
	Output   func(text string) // what passes print

	BuildOutput io.Writer
}

// An Outcome is a finished run, or shard.
type Outcome struct {
	RunID    int64
	Results  int
	Failures int // results in which a pass crashed, hung, broke the IR or changed its behaviour
}

// Serve makes this process a worker, until its standard input ends. Where the
// config names no worker, [Run] starts the running program with the one
// argument "worker", and the program must then call Serve.
func Serve(registry *passes.Registry) error { return worker.Main(registry) }

// Run measures what cfg describes. If it returns an error, no run was finished,
// but what it had measured is kept for [Options.Resume].
func Run(ctx context.Context, cfg *config.Config, options Options) (Outcome, error) {
	if err := store.Available(); err != nil {
		return Outcome{}, err
	}
	s := &session{config: cfg, options: options, started: time.Now()}
	defer s.stopWorkers()
	if err := s.prepare(ctx); err != nil {
		return Outcome{}, err
	}
	db, err := store.Open(ctx, filepath.Join(options.Results, store.FileName))
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.record(ctx, db, true)
	return outcome, errors.Join(err, db.Close())
}

// A session is one run in the making.
type session struct {
	config  *config.Config
	options Options
	started time.Time

	checkout host.Checkout
	slots    []*slot
	engines  []engine
	corpora  []*corpus
	tools    []string // the versions of LLVM that are run from outside the checkout
	skipped  []store.Skipped
	writer   *store.Writer
	sink     func([]store.Batch) // takes the results, if there is no writer

	mu       sync.Mutex // guards what follows, and the functions of options
	done     int
	failures int
}

// prepare does all that can fail through bad input, cheapest first.
func (s *session) prepare(ctx context.Context) error {
	if err := s.start(ctx); err != nil {
		return err
	}
	if other := s.options.CorpusOf; other != nil {
		s.corpora, s.skipped = other.s.corpora, other.s.skipped
		return nil
	}
	if err := s.resolve(ctx); err != nil {
		return err
	}
	return s.survey(ctx)
}

// start builds the checkout, and makes the engines.
func (s *session) start(ctx context.Context) error {
	for _, warning := range s.config.Warnings {
		s.warnf("%s", warning)
	}
	if shard := s.options.Shard; shard != (store.Shard{}) && (shard.Index < 0 || shard.Index >= shard.Count || shard.Count > MaxShards) {
		return fmt.Errorf("there is no shard %s", shard)
	}
	dir, err := filepath.Abs(s.options.Dir)
	if err != nil {
		return err
	}
	if s.checkout, err = host.FindCheckout(ctx, dir); err != nil && ctx.Err() == nil {
		s.warnf("this run is recorded without a commit: %v", err)
	}
	if !s.options.Built {
		if err := Build(ctx, s.config, s.checkout.Root, s.options.BuildOutput); err != nil {
			return err
		}
	}
	if err := s.makeSlots(cmp.Or(s.options.Jobs, s.config.Jobs, runtime.GOMAXPROCS(0))); err != nil {
		return err
	}
	s.engines, err = s.newEngines(ctx)
	return err
}

func (s *session) measure(ctx context.Context) error {
	const stage = "measuring"
	groups, total := s.plan(), 0
	for i := range groups {
		groups[i] = slices.DeleteFunc(groups[i], func(u unit) bool { return s.writer != nil && s.writer.HasUnit(u.number) })
		for _, u := range groups[i] {
			total += u.results
		}
	}
	q := newQueue(groups)
	s.begin(stage, total)
	return s.onEverySlot(ctx, func(ctx context.Context, sl *slot) error {
		for u := range q.units() {
			batches, err := u.run(ctx, sl)
			if err == nil {
				err = s.store(ctx, u.number, batches)
			}
			if err != nil {
				return err
			}
			s.advance(stage, u.results, total)
		}
		return nil
	})
}

func (s *session) store(ctx context.Context, unit int, batches []store.Batch) error {
	if s.writer == nil {
		s.sink(batches)
	} else if err := s.writer.AddUnit(ctx, unit, batches); err != nil {
		return err
	}
	for _, batch := range batches {
		if len(batch.Modules) > 0 && batch.Modules[0].Message != "" {
			continue // a command's failure is told of once, and not for each function
		}
		for _, r := range batch.Results {
			if r.Status.Failed() {
				s.noteFailure("%s in %s on @%s of %s, pipeline %s: %s", r.Status, cmp.Or(r.Pass, "an unknown pass"), r.Function, r.Module, batch.Pipeline, r.Message)
			}
		}
	}
	return nil
}

// noteFailure tells of the first few failures at once, since a run full of timeouts is slow to end.
func (s *session) noteFailure(format string, args ...any) {
	const told = 5
	s.mu.Lock()
	s.failures++
	n := s.failures
	s.mu.Unlock()
	if n <= told {
		s.warnf(format, args...)
	} else if n == told+1 {
		s.warnf("further failures are only recorded")
	}
}

func (s *session) begin(stage string, total int) {
	s.done = 0
	s.advance(stage, 0, total)
}

func (s *session) advance(stage string, by, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done += by; s.options.Progress != nil {
		s.options.Progress(stage, s.done, total)
	}
}

func (s *session) warnf(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.options.Warn != nil {
		s.options.Warn(fmt.Sprintf(format, args...))
	}
}

func (s *session) output(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.options.Output != nil {
		s.options.Output(text)
	}
}
