package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/store"
)

// A Session is a checkout that is built, with a corpus that is read. It is the
// first half of [Run], for a caller that has more to do with it than one run.
// Between calls it holds no process, so there is nothing to close.
type Session struct{ s *session }

// Open builds a checkout, and finds every mistake in the config and the corpus.
func Open(ctx context.Context, cfg *config.Config, options Options) (*Session, error) {
	s := &session{config: cfg, options: options}
	defer s.stopWorkers()
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	return &Session{s}, nil
}

// OpenCorpus is like [Open], but builds nothing. The session serves only for
// [Options.CorpusOf] and [Session.Repeats].
func OpenCorpus(ctx context.Context, cfg *config.Config, options Options) (*Session, error) {
	s := &session{config: cfg.WithOptimiserOf(new(config.Config)), options: options, checkout: host.Checkout{Root: options.Dir}}
	defer s.stopWorkers()
	for _, warning := range cfg.Warnings {
		s.warnf("%s", warning)
	}
	if err := s.makeSlots(cmp.Or(options.Jobs, cfg.Jobs, runtime.GOMAXPROCS(0))); err != nil {
		return nil, err
	}
	for _, p := range append(slices.Clone(cfg.Pipelines), config.Pipeline{Command: cfg.Codegen.LLC}) {
		if len(p.Command) > 0 {
			_ = s.findTool(ctx, "", p.Command) // what is yet to be built is no part of the toolchain
		}
	}
	if _, err := s.slots[0].worker(ctx); err != nil {
		return nil, err
	}
	if err := s.resolve(ctx); err != nil {
		return nil, err
	}
	return &Session{s}, s.survey(ctx)
}

// Describe returns what a run of the session would record about itself.
func (o *Session) Describe() (store.Run, error) { return o.s.describe() }

// Record measures the session, and returns the stored run.
func (o *Session) Record(ctx context.Context, db *store.Store) (store.Run, error) {
	defer o.s.stopWorkers()
	o.s.started, o.s.failures = time.Now(), 0
	outcome, err := o.s.record(ctx, db, false)
	if err != nil {
		return store.Run{}, err
	}
	return db.Run(ctx, outcome.RunID)
}

// Repeats reports whether a stored run has the counts and sizes that measuring
// its commit would give now, with cfg on the session's corpus. Whether its
// programs came from that commit is another question.
func (o *Session) Repeats(run store.Run, cfg *config.Config) bool {
	if run.Pruned {
		return false
	}
	for _, c := range o.s.corpora {
		if !slices.Contains(run.Workloads, c.describe()) {
			return false
		}
	}
	// The Go that built a worker changes no count, and the Go of a corpus is in its digest.
	tools := slices.DeleteFunc(strings.Split(run.Toolchain, ", ")[1:], func(tool string) bool { return strings.HasPrefix(tool, "corpus ") })
	text, err := effectiveText(*cfg)
	var stored, wanted map[string]json.RawMessage
	if errors.Join(err, json.Unmarshal([]byte(run.Config), &stored), json.Unmarshal([]byte(text), &wanted)) != nil {
		return false
	}
	delete(stored, "workloads")
	delete(wanted, "workloads")
	return slices.Equal(tools, o.s.tools) && run.Machine.OS == runtime.GOOS && run.Machine.Arch == runtime.GOARCH &&
		maps.EqualFunc(stored, wanted, slices.Equal)
}
