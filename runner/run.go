// Package runner measures workloads under pipelines, and stores the results.
//
// A run has two halves. The first, [Open], finds every mistake in what it was
// given: it builds the checkout, starts the engines, resolves the workloads to
// files, and has every function read and verified. Only then is the database
// opened. The second half has the engines cut the modules into units of work,
// which an errgroup of goroutines measures and stores.
//
// A unit is stored whole or not at all, and its number follows from the corpus
// and the config alone. So a shard is a share of the units, and to resume a run
// is to do those that it lacks.
//
// This package is the program's own part, and changes freely. A program with
// passes of its own needs only package cli.
package runner

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/worker"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

// Options say how to run. Only Results is required.
type Options struct {
	progress.Listeners
	BuildOutput io.Writer

	Results string // the folder of the database
	Label   string
	Jobs    int  // the number of workers; 0 leaves it to the config
	Built   bool // the checkout is built already, so the config's `build` is not run

	Shard     store.Shard // the share of the corpus to measure; zero for all of it
	Resume    bool        // for [Run]: finish an unfinished run of the same code, config and corpus, if there is one
	KeepGoing bool        // leave out the inputs that cannot be read, and record them

	Checkout Checkout
	CorpusOf *Session // if set, its workloads are measured, and not resolved again
	Scratch  string   // a temporary folder that outlasts the session, in which it keeps its programs
}

// A Checkout says where to measure. The zero Checkout is the user's, around the current folder.
type Checkout struct {
	Dir      string
	Env      []string // of the build and the commands; nil is that of this process
	Owned    bool     // optbench made it
	Baseline bool     // see [conditions.Provenance]
	Doubt    string   // why a fresh one might give other results
	Outputs  []string // what optbench may write in it, beside the results

	// BuildWorker, if set, builds and names the program that runs passes where the config names no worker.
	BuildWorker func(ctx context.Context) (path string, err error)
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
	started := time.Now()
	s := newSession(cfg, options)
	defer s.stop()
	if err := s.prepare(ctx); err != nil {
		return Outcome{}, err
	}
	db, err := store.Open(ctx, filepath.Join(options.Results, store.FileName))
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.recordResumable(ctx, db, started)
	return outcome, errors.Join(err, db.Close())
}
