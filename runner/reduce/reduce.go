// Package reduce shrinks a module, and a pipeline, for as long as a fault of an optimiser stays.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/runner/reduce/internal/shrink"
	"github.com/optbench/optbench/store"
)

// Options say what to reduce.
type Options struct {
	Name     string // what errors call the module
	Text     []byte
	Function string // if set, a fault in any other is passed over

	Registry *passes.Registry // the one that the running program serves
	Passes   string
	Optnone  bool
	Command  []string // in place of passes: as in a config, and run in the current folder
	Timeout  time.Duration

	Progress func(stage string, done, total int)
}

// A Reduction is a small case of a fault.
type Reduction struct {
	Status                  store.Status
	Function, Pass, Message string // a command has a Pass only if LLVM crashes, and a Function only if it miscompiles

	Text         []byte
	Passes       string // in the syntax of `opt -p`
	Instructions [2]int // in the module as it was given, and in Text

	// Unprinted marks a miscompile that the checker excuses once the output is in a module of its own.
	Unprinted bool
	// Flaky marks a fault that did not show again in a new process.
	Flaky bool
}

// ErrNoFault is returned by [Reduce] if nothing fails.
var ErrNoFault = errors.New("nothing crashes, hangs, breaks the IR or changes behaviour")

// A subject is an optimiser on trial.
type subject struct {
	engine.Prober
	close func()
}

// newSubject starts the pipeline on trial, or the command if that is nil.
func (r *reduction) newSubject(ctx context.Context, pipeline *passes.Pipeline) (subject, error) {
	trial := config.Pipeline{Name: "on trial", Command: r.Command}
	if pipeline != nil {
		trial.Passes = []string{pipeline.String()}
	}
	cfg := &config.Config{Pipelines: []config.Pipeline{trial}, Timeout: config.Duration(r.Timeout), Home: config.Repo}
	if r.Optnone {
		cfg.Optnone = config.OptimizeOptnone
	}
	here, err := os.Getwd()
	if err != nil {
		return subject{}, err
	}
	host, err := engine.NewHost(cfg, here, nil, progress.NewLog(progress.Listeners{}))
	if err != nil {
		return subject{}, err
	}
	engines, _, err := kinds.Start(ctx, cfg, host)
	stop := func() {
		engines[0].Stop()
		host.Stop()
	}
	prober, able := engines[0].(engine.Prober)
	if err != nil || !able {
		stop()
		return subject{}, cmp.Or(err, errors.New("the faults of this kind of pipeline cannot be reduced"))
	}
	return subject{prober, stop}, nil
}

type reduction struct {
	Options
	pipeline *passes.Pipeline // nil for a command
	folder   scratch.Folder
	subject  subject
	fault    engine.Fault
	trials   int
	stop     context.CancelCauseFunc
}

// Reduce finds the first fault of an optimiser on a module, and shrinks the
// module and the pipeline for as long as that fault stays. It starts
// the running program as a worker. If ctx is cancelled once a fault is known,
// it returns the smallest case so far, with the error.
func Reduce(ctx context.Context, options Options) (Reduction, error) {
	folder, err := scratch.New()
	if err != nil {
		return Reduction{}, err
	}
	defer folder.Remove()
	r := &reduction{Options: options, folder: folder}
	ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	if len(r.Command) == 0 {
		if r.pipeline, err = r.Registry.Parse(r.Passes); err != nil {
			return Reduction{}, err
		}
	}
	if r.subject, err = r.newSubject(ctx, r.pipeline); err != nil {
		return Reduction{}, err
	}
	defer func() { r.subject.close() }()
	if err := r.find(ctx); err != nil {
		return Reduction{}, err
	}
	test := func(text []byte) bool { return r.shows(ctx, r.subject, text) }
	if r.fault.Function >= 0 {
		r.Text = shrink.Isolate(r.Text, r.fault.Function, test)
	}
	r.shortenPipeline(ctx)
	r.Text = shrink.Module(ctx, r.Text, test)
	before := r.pipeline
	if r.shortenPipeline(ctx) != before {
		r.Text = shrink.Module(ctx, r.Text, test)
	}
	// The worker so far has seen many functions, and a pass may remember them.
	flaky := ctx.Err() == nil && !r.adopt(ctx, r.pipeline, r.Text)
	return r.result(options.Text, flaky), context.Cause(ctx)
}

func (r *reduction) find(ctx context.Context) error {
	if _, err := llvm.Parse(r.Name, r.Text, 1); err != nil {
		return err
	}
	functions, err := r.suspects(r.Text)
	if err != nil {
		return err
	}
	r.progress("looking for a fault")
	if r.fault, err = r.try(ctx, r.subject, r.Text, functions); err != nil {
		return err
	} else if r.fault.Status == "" {
		return ErrNoFault
	}
	if r.fault.Function >= 0 {
		r.Function = definitions(r.Text)[r.fault.Function]
	}
	r.progress("reducing: " + r.fault.Status + " in " + cmp.Or(r.fault.Pass, "the command"))
	return nil
}

func (r *reduction) progress(stage string) {
	if r.Progress != nil {
		r.Progress(stage, 0, 0)
	}
}

func definitions(text []byte) (names []string) {
	if file, err := llvm.Open("", text); err == nil {
		for _, g := range file.Funcs {
			names = append(names, ir.DisplayName(file.Module.GlobalInfo(g).Name))
		}
	}
	return names
}

// suspects returns the positions of the functions in which a fault counts.
func (r *reduction) suspects(text []byte) (functions []int, err error) {
	names := definitions(text)
	for i, name := range names {
		if r.Function == "" || r.Function == name {
			functions = append(functions, i)
		}
	}
	switch {
	case len(names) == 0:
		err = fmt.Errorf("%s defines no function", r.Name)
	case len(functions) == 0:
		err = fmt.Errorf("%s: no function %q is defined%s", r.Name, r.Function, suggest.Hint(r.Function, names))
	}
	return functions, err
}

// write puts a module under a new path, since a worker takes the same path for the same text.
func (r *reduction) write(text []byte) (m protocol.Module, remove func(), err error) {
	r.trials++
	m.Path = r.folder.Path(fmt.Sprintf("%d.ll", r.trials))
	return m, func() { _ = os.Remove(m.Path) }, os.WriteFile(m.Path, text, 0o600)
}

func (r *reduction) try(ctx context.Context, s subject, text []byte, functions []int) (engine.Fault, error) {
	m, remove, err := r.write(text)
	defer remove()
	if err != nil {
		return engine.Fault{}, err
	}
	fault, err := s.Probe(ctx, m, functions)
	if ofVariable := fault.Status == protocol.Miscompile && fault.Function < 0; ofVariable && r.Function != "" {
		return engine.Fault{}, err
	}
	return fault, err
}

// shows reports whether a module still has the fault, and if so takes that as the latest account of it.
func (r *reduction) shows(ctx context.Context, s subject, text []byte) bool {
	functions, err := r.suspects(text)
	if err != nil || ctx.Err() != nil {
		return false
	}
	found, err := r.try(ctx, s, text, functions)
	if err != nil {
		r.stop(err)
	}
	if err != nil || !resembles(found, r.fault) {
		return false
	}
	r.fault = found
	return true
}

// particulars are the parts of a crash's message that change as its input does.
var particulars = regexp.MustCompile(`0x[0-9a-f]+|\d+|[%@][-\w$.]+|'[^']*'|"[^"]*"`)

// resembles keeps a reduction from slipping to another fault.
func resembles(f, other engine.Fault) bool {
	gist := func(message string) string {
		first, _, _ := strings.Cut(message, "\n")
		return particulars.ReplaceAllString(first, "")
	}
	return f.Status == other.Status && f.Pass == other.Pass && (other.Unprinted || !f.Unprinted) &&
		(f.Status != protocol.Crash || gist(f.Message) == gist(other.Message))
}

// shortenPipeline first tries the guilty pass alone, on the IR that it was
// given. Failing that, it leaves out the steps that do not matter.
func (r *reduction) shortenPipeline(ctx context.Context) *passes.Pipeline {
	if r.pipeline == nil || r.fault.Pass == "" || r.pipeline.String() == r.pipeline.Steps()[0].Text {
		return r.pipeline
	}
	if given := r.inputOfGuilty(ctx); given != nil {
		for _, step := range r.pipeline.Steps() {
			if alone, err := r.Registry.Parse(step.Text); err == nil && step.Name == r.fault.Pass && r.adopt(ctx, alone, given) {
				return r.pipeline
			}
		}
	}
	shrink.Runs(ctx, len(r.pipeline.Steps()), func(lo, hi int) int {
		shorter := r.pipeline.Without(func(s passes.Step) bool { return lo <= s.Index && s.Index < hi })
		if slices.ContainsFunc(shorter.Steps(), func(s passes.Step) bool { return s.Name == r.fault.Pass }) {
			r.adopt(ctx, shorter, r.Text)
		}
		return len(r.pipeline.Steps())
	})
	return r.pipeline
}

// inputOfGuilty returns the module as the passes before the guilty one leave it, or nil.
func (r *reduction) inputOfGuilty(ctx context.Context) []byte {
	s, ok := r.subject.Prober.(engine.Advancer)
	if !ok || r.fault.Runs < 2 {
		return r.Text
	}
	m, remove, err := r.write(r.Text)
	defer remove()
	if err != nil {
		return nil
	}
	path := r.folder.Path("advanced.ll")
	if err := s.Advance(ctx, m, r.fault.Function, r.fault.Runs-1, path); err != nil {
		return nil
	}
	text, _ := os.ReadFile(path)
	if _, err := llvm.Parse("", text, 1); err != nil {
		return nil
	}
	return text
}

func (r *reduction) adopt(ctx context.Context, pipeline *passes.Pipeline, text []byte) bool {
	s, err := r.newSubject(ctx, pipeline)
	if err != nil {
		r.stop(err)
		return false
	}
	shown := r.shows(ctx, s, text)
	if shown {
		r.pipeline, r.Text = pipeline, text
		r.subject, s = s, r.subject
	}
	s.close()
	return shown
}

func (r *reduction) result(original []byte, flaky bool) Reduction {
	reduced := Reduction{
		Status: store.Status(r.fault.Status), Pass: r.fault.Pass, Message: r.fault.Message, Unprinted: r.fault.Unprinted,
		Flaky: flaky, Text: r.Text, Instructions: [2]int{shrink.Instructions(original), shrink.Instructions(r.Text)},
	}
	if r.fault.Function >= 0 {
		reduced.Function = r.Function
	}
	if r.pipeline != nil {
		reduced.Passes = r.pipeline.String()
	}
	return reduced
}
