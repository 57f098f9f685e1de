package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/program"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// A corpus is a workload, resolved to files.
type corpus struct {
	config.Workload
	key        string // in the config
	toolchain  string
	modules    []*engine.Module
	neighbours []string
	recipe     *program.Recipe // nil without a program
}

func (s *Session) resolve(ctx context.Context) error {
	for i, w := range s.config.Workloads {
		if s.only != nil && !s.config.Runs(*s.only, w) {
			continue
		}
		stage := "loading " + w.Name
		s.log.Begin(stage, 0)
		reported := 0
		resolved, err := workloads.Resolve(ctx, w.Spec(), workloads.Options{
			Dir: s.config.Dir, CacheDir: s.config.Cache, Jobs: s.jobs, Ignored: s.ownFiles(),
			Progress: func(done, total int) {
				s.log.Advance(stage, done-reported, total)
				reported = done
			},
		})
		c := &corpus{Workload: w, key: fmt.Sprintf("workloads[%d]", i), toolchain: resolved.Toolchain, neighbours: resolved.Neighbours}
		if err != nil {
			return s.config.Blame(c.key, err)
		}
		if w.Program != nil {
			if c.recipe, err = program.ReadRecipe(s.config, i); err != nil {
				return err
			}
		}
		for _, warning := range resolved.Warnings {
			s.log.Warnf("%s: %s", w.Name, warning)
		}
		for _, m := range resolved.Modules {
			module := &engine.Module{Workload: w.Name, Name: m.Name, File: protocol.Module{Path: m.Path, Name: shortPath(m.Path)}}
			if !w.IsIR() {
				module.Source = &engine.Source{Neighbours: m.Neighbours}
			}
			c.modules = append(c.modules, module)
		}
		s.corpora = append(s.corpora, c)
	}
	debug.FreeOSMemory() // loading Go packages takes more than all the workers will
	return nil
}

// ownFiles returns the absolute paths of what optbench itself reads and writes, and no compiler does.
func (s *Session) ownFiles() (paths []string) {
	database := filepath.Join(s.options.Results, store.FileName)
	for _, path := range append(s.outputs(), s.config.Path, s.config.AcceptedPath(), database+"-wal", database+"-shm") {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			paths = append(paths, absolute)
		}
	}
	return paths
}

// shortPath returns a path that an editor started here can open.
func shortPath(path string) string {
	here, hereErr := os.Getwd()
	relative, err := filepath.Rel(here, path)
	if hereErr != nil || err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return relative
}

// Modules returns those of every workload, in order.
func (s *Session) Modules() (all []*engine.Module) {
	for _, c := range s.corpora {
		all = append(all, c.modules...)
	}
	return all
}

// largestFirst sorts by the size of the file. One that is missing goes last, and a worker will say so.
func largestFirst(modules []*engine.Module) []*engine.Module {
	sizes := map[*engine.Module]int64{}
	for _, m := range modules {
		if info, err := os.Stat(m.File.Path); err == nil {
			sizes[m] = info.Size()
		}
	}
	slices.SortStableFunc(modules, func(a, b *engine.Module) int { return cmp.Compare(sizes[b], sizes[a]) })
	return modules
}

// isUsersFile tells a module that the config names from one that was built into the cache.
func (s *Session) isUsersFile(m *engine.Module) bool {
	return slices.ContainsFunc(s.corpora, func(c *corpus) bool { return c.Name == m.Workload && len(c.Patterns()) > 0 })
}

// survey has every function read and verified. That reads each twice in a run,
// but a bad one is found in seconds, before anything is stored, and the sizes
// make for even units of work.
func (s *Session) survey(ctx context.Context) error {
	modules := largestFirst(s.Modules())
	errs, err := s.readAll(ctx, modules)
	if err != nil {
		return err
	}
	faults := map[*engine.Module]error{}
	for i, m := range modules {
		switch {
		case errs[i] == nil:
		case !s.isUsersFile(m):
			return errs[i]
		case !s.options.KeepGoing:
			return fmt.Errorf("%w\n--keep-going leaves out the files that cannot be read", errs[i])
		default:
			faults[m] = errs[i]
		}
	}
	if err := s.skipUnreadable(faults); err != nil {
		return err
	}
	return s.reviewSurveys()
}

// readAll returns the fault of each module. It stops after one that cannot be skipped, but
// modules already begun are finished, so the first fault is the same for any number of jobs.
func (s *Session) readAll(ctx context.Context, modules []*engine.Module) (faults []error, err error) {
	const stage = "reading"
	s.log.Begin(stage, len(modules))
	var next atomic.Int64
	var stopped atomic.Bool
	faults = make([]error, len(modules))
	return faults, s.onEveryJob(ctx, func(ctx context.Context, job int) error {
		reader := s.readers().Slot(job)
		for !stopped.Load() {
			i := int(next.Add(1)) - 1
			if i >= len(modules) {
				break
			}
			if _, err := reader.Worker(ctx); err != nil {
				return err // which is no fault of the module
			}
			faults[i] = read(ctx, reader, modules[i])
			canSkip := s.options.KeepGoing && s.isUsersFile(modules[i])
			if faults[i] != nil && !canSkip {
				stopped.Store(true)
			} else {
				s.log.Advance(stage, 1, len(modules))
			}
		}
		return ctx.Err()
	})
}

func read(ctx context.Context, reader *client.Slot, m *engine.Module) error {
	if m.Source != nil {
		data, err := workloads.ReadSource(m.File.Path)
		m.Source.Bytes, m.File.Digest = len(data), protocol.Hash(xxhash.Sum64(data))
		return err
	}
	reply, err := reader.Call(ctx, protocol.Request{Op: protocol.OpSurvey, Module: m.File})
	if _, died := errors.AsType[*client.Death](err); died {
		return fmt.Errorf("reading %s: %w", m.File.Name, err)
	}
	m.Survey, m.File.Digest = reply.Survey, reply.Survey.Digest
	return err
}

// OptnoneAdvice says how to have functions that are marked optnone optimised.
const OptnoneAdvice = "--optnone, set `optnone: optimize` in the config, or compile with `clang -O0 -Xclang -disable-O0-optnone`"

func (s *Session) reviewSurveys() error {
	all, optnone, example := 0, 0, ""
	for _, c := range s.corpora {
		functions := 0
		for _, m := range c.modules {
			functions += len(m.Survey.Instructions)
			optnone += m.Survey.Optnone
			if m.Survey.Optnone > 0 {
				example = cmp.Or(example, m.Name)
			}
		}
		s.warnOfEmptyFiles(c)
		s.warnIfOptimised(c)
		if functions == 0 && c.IsIR() {
			return s.config.Blame(c.key, fmt.Errorf("workload %q defines no function", c.Name))
		}
		all += functions
	}
	if optnone > 0 && s.config.Optnone == config.SkipOptnone {
		s.log.Warnf("%d of %d functions are marked optnone (the first in %s), so passes leave them as they are. Add %s", optnone, all, example, OptnoneAdvice)
	}
	return nil
}
