package opt

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// WrapperKind takes the other commands that write IR, since any may turn out to run opt.
var WrapperKind = engine.Kind{
	Takes: func(p config.Pipeline) bool { return len(p.Command) > 0 && !output.Formats[p.Output].Foreign },
	New: func(cfg *config.Config, positions []int) (engines []engine.Engine) {
		for _, position := range positions {
			plain := command.New(cfg, position)
			w := &Wrapper{plain, &Engine{Engine: plain}}
			plain.Follow = w.blameFailures
			engines = append(engines, w)
		}
		return engines
	},
}

// A Wrapper is measured as any command is. If it is seen to pass its arguments on to opt, it can also name passes.
type Wrapper struct {
	*command.Engine
	opt *Engine
}

var (
	namesOpt  = regexp.MustCompile(`(?m)(?:^|[\s/"'=(:-])opt(?:-[\d.]+)?(?:$|[\s"')}])|\$\{?(?:\w+_)?OPT\b`)
	passesOn  = regexp.MustCompile(`\$\{?[@*]|(?i:argv)`)
	launchers = []string{"env", "nice", "setarch", "stdbuf", "taskset", "time", "timeout"}
)

// CanTrace is part of [engine.Tracer]. No other command is ever given options that it may take for something else.
func (w *Wrapper) CanTrace(root string) bool {
	words := w.Words(root)
	if slices.Contains(launchers, filepath.Base(words[0])) && slices.ContainsFunc(words, func(word string) bool { return name.MatchString(filepath.Base(word)) }) {
		return true
	}
	if program, err := process.Find(root, words[0]); err == nil {
		words[0] = program
	}
	return slices.ContainsFunc(words, func(word string) bool { return wrapsOpt([]byte(word)) || wrapsOpt(script(root, word)) })
}

func wrapsOpt(script []byte) bool { return namesOpt.Match(script) && passesOn.Match(script) }

// script returns the text of a small file, if a word names one.
func script(root, path string) []byte {
	const longest = 64 << 10
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return nil
	}
	text, _ := os.ReadFile(path) // one that cannot be read is none
	if bytes.IndexByte(text, 0) >= 0 {
		return nil
	}
	return text
}

func (w *Wrapper) blameFailures(ctx context.Context, job engine.Job, m *engine.Module, b *store.Batch) error {
	failed := slices.ContainsFunc(b.Results, func(r store.Result) bool { return r.Status.Failed() })
	if !failed || m.Source != nil || !w.CanTrace(w.Host.Root) {
		return nil
	}
	return w.opt.blameFailures(ctx, job, m, b)
}

func (w *Wrapper) check() error {
	if w.CanTrace(w.Host.Root) {
		return nil
	}
	return fmt.Errorf("the passes of pipeline %s cannot be run one by one, since it is neither opt nor a script that passes its arguments on to opt", w.Pipelines()[0])
}

// Trace makes it an [engine.Tracer].
func (w *Wrapper) Trace(ctx context.Context, m *engine.Module, functions []string, effort int) (store.ModuleTrace, error) {
	if err := w.check(); err != nil {
		return store.ModuleTrace{}, err
	}
	return w.opt.Trace(ctx, m, functions, effort)
}

// Explain makes it an [engine.Explainer].
func (w *Wrapper) Explain(ctx context.Context, pipeline string, m *engine.Module, function int) (engine.Explanation, error) {
	if err := w.check(); err != nil {
		return engine.Explanation{}, err
	}
	return w.opt.Explain(ctx, pipeline, m, function)
}

// Advance makes it an [engine.Advancer].
func (w *Wrapper) Advance(ctx context.Context, m protocol.Module, function, runs int, path string) error {
	if err := w.check(); err != nil {
		return err
	}
	return w.opt.Advance(ctx, m, function, runs, path)
}
