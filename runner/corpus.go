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

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// A corpus is a workload, resolved to files.
type corpus struct {
	config.Workload
	toolchain string
	modules   []*module
}

type module struct {
	workload, name string
	file           protocol.Module
	fileBytes      int64
	usersOwn       bool // and not one that was built into the cache
	survey         protocol.Survey
}

func (s *session) resolve(ctx context.Context) error {
	for i, w := range s.config.Workloads {
		stage := "loading " + w.Name
		s.begin(stage, 0)
		reported := 0
		resolved, err := workloads.Resolve(ctx, w.Spec(), workloads.Options{
			Dir: s.config.Dir, CacheDir: s.config.Cache, Jobs: len(s.slots),
			Progress: func(done, total int) {
				s.advance(stage, done-reported, total)
				reported = done
			},
		})
		if err != nil {
			return s.config.Blame(fmt.Sprintf("workloads[%d]", i), err)
		}
		for _, warning := range resolved.Warnings {
			s.warnf("%s: %s", w.Name, warning)
		}
		c := &corpus{Workload: w, toolchain: resolved.Toolchain}
		for _, m := range resolved.Modules {
			made := newModule(w.Name, m)
			made.usersOwn = len(w.Files) > 0
			c.modules = append(c.modules, made)
		}
		s.corpora = append(s.corpora, c)
	}
	debug.FreeOSMemory() // loading Go packages takes more than all the workers will
	return nil
}

func newModule(workload string, m workloads.Module) *module {
	made := &module{workload: workload, name: m.Name, file: protocol.Module{Path: m.Path, Name: shortPath(m.Path)}}
	if info, err := os.Stat(m.Path); err == nil { // a worker will report the error
		made.fileBytes = info.Size()
	}
	return made
}

// shortPath returns a path that an editor started here can open.
func shortPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func (s *session) modules() []*module {
	var all []*module
	for _, c := range s.corpora {
		all = append(all, c.modules...)
	}
	return all
}

// survey has every function read and verified. That reads each twice in a run,
// but a bad one is found in seconds, before anything is stored, and the sizes
// make for even units of work.
func (s *session) survey(ctx context.Context) error {
	const stage = "reading"
	modules := s.modules()
	slices.SortStableFunc(modules, func(a, b *module) int { return cmp.Compare(b.fileBytes, a.fileBytes) })
	s.begin(stage, len(modules))
	var next atomic.Int64
	var failed atomic.Bool
	errs := make([]error, len(modules))
	// Modules already begun are finished, so the error is the same for any number of jobs.
	err := s.onEverySlot(ctx, func(ctx context.Context, sl *slot) error {
		for !failed.Load() {
			i := int(next.Add(1)) - 1
			if i >= len(modules) {
				break
			}
			if _, err := sl.worker(ctx); err != nil {
				return err // which is no fault of the module
			}
			if errs[i] = modules[i].read(ctx, sl); errs[i] != nil && (!s.options.KeepGoing || !modules[i].usersOwn) {
				failed.Store(true)
			} else {
				s.advance(stage, 1, len(modules))
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	faults := map[*module]error{}
	for i, m := range modules {
		switch {
		case errs[i] == nil:
		case !m.usersOwn:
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

func (m *module) read(ctx context.Context, sl *slot) error {
	reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpSurvey, Module: m.file})
	if _, died := errors.AsType[*client.Death](err); died {
		return fmt.Errorf("reading %s: %w", m.file.Name, err)
	}
	m.survey, m.file.Digest = reply.Survey, reply.Survey.Digest
	return err
}

func (s *session) reviewSurveys() error {
	all, optnone, example := 0, 0, ""
	for i, c := range s.corpora {
		functions := 0
		for _, m := range c.modules {
			functions += len(m.survey.Instructions)
			if optnone += m.survey.Optnone; optnone > 0 && example == "" {
				example = m.name
			}
		}
		s.warnOfEmptyFiles(c)
		if all += functions; functions == 0 {
			return s.config.Blame(fmt.Sprintf("workloads[%d]", i), fmt.Errorf("workload %q defines no function", c.Name))
		}
	}
	if optnone > 0 && s.config.Optnone == config.SkipOptnone {
		s.warnf("%d of %d functions are marked optnone (the first in %s), so passes leave them as they are. "+
			"Add --optnone, set `optnone: optimize` in the config, or compile with `clang -O0 -Xclang -disable-O0-optnone`", optnone, all, example)
	}
	return nil
}
