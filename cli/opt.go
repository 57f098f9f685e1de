package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/optbench/optbench/cli/internal/optimise"
	"github.com/optbench/optbench/cli/internal/output"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/managed"
	"github.com/optbench/optbench/workloads"
)

type optOptions struct {
	optimise.Options
	passes, output, emit string
	stats                bool
}

func (a *app) optCommand() *cobra.Command {
	var o optOptions
	cmd := &cobra.Command{
		Use:   "opt FILE",
		Short: "Optimise one file of LLVM IR",
		Long: `Optimises FILE, or standard input for -. The input is verified; the output only
with --verify-each. It exits 1 if a pass panics or is found to break the IR.`,
		Example: `  # Optimise a file.
  optbench opt -p O2 in.ll -o out.ll

  # Try some passes on clang's output.
  clang -S -emit-llvm -o - f.c | optbench opt --optnone -p 'mem2reg,fixpoint(combine,cleanup)' -`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.opt(args[0], o) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.passes, "passes", "p", "O2", "run `PASSES`, a comma-separated list of passes and presets")
	flags.StringVarP(&o.output, "output", "o", "-", "write to `FILE`, which is replaced only on success")
	flags.StringVar(&o.emit, "emit", "ll", "write the `FORMAT` ll, or obj for an x86-64 ELF object")
	flags.BoolVar(&o.Verify, "verify-each", false, "verify a function after each pass that changes it")
	flags.BoolVar(&o.Optnone, "optnone", false, "optimise functions marked optnone too")
	flags.BoolVar(&o.stats, "stats", false, "print each pass's time and rewrites to standard error")
	jobsFlag(cmd, &o.Jobs)
	return cmd
}

func (a *app) opt(path string, o optOptions) error {
	if o.emit != "ll" && o.emit != "obj" {
		return fmt.Errorf("--emit takes ll or obj, not %q", o.emit)
	}
	pipeline, err := a.registry.Parse(o.passes)
	if err != nil {
		return err
	}
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	// With processors to spare, the scheduler moves a job from one to another, away from its cache.
	runtime.GOMAXPROCS(min(o.Jobs, runtime.GOMAXPROCS(0)))
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // nearly all that is allocated lives until the end
	}
	file, err := openModule(path)
	if err != nil {
		return err
	}
	if o.emit == "obj" {
		return a.emitObject(file, pipeline, o)
	}
	return a.emitText(file, pipeline, o)
}

// openModule opens a file, or standard input for "-".
func openModule(path string) (*llvm.File, error) {
	name, text, err := readModule(path)
	if err != nil {
		return nil, err
	}
	return llvm.Open(name, text)
}

// readModule returns the text of a file or of standard input, and what errors call it.
func readModule(path string) (name string, text []byte, err error) {
	if path == "-" {
		text, err = workloads.Decode("<stdin>", os.Stdin)
		return "<stdin>", text, err
	}
	text, err = workloads.ReadFile(path)
	return path, text, err
}

// collected holds what several jobs have made, in no fixed order.
type collected[T any] struct {
	mu  sync.Mutex
	all []T
}

func (c *collected[T]) add(made T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all = append(c.all, made)
}

func (a *app) emitText(file *llvm.File, pipeline *passes.Pipeline, o optOptions) error {
	var texts collected[llvm.Text]
	err := a.optimise(file, pipeline, o, func() optimise.Sink {
		printer := llvm.NewPrinter(file.Module)
		return func(f *ir.Func) { texts.add(printer.Func(f)) }
	})
	if err != nil {
		return err
	}
	return output.Write(o.output, func(w io.Writer) error { return llvm.PrintTexts(w, file.Module, texts.all) })
}

func (a *app) emitObject(file *llvm.File, pipeline *passes.Pipeline, o optOptions) error {
	if o.output == "-" && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("an object file is not for a terminal: name one with -o")
	}
	var bodies collected[*ir.Func]
	err := a.optimise(file, pipeline, o, func() optimise.Sink {
		return func(f *ir.Func) { bodies.add(f.Clone()) }
	})
	if err != nil {
		return err
	}
	lower, err := a.registry.Parse(managed.LowerRuntime.Name)
	if err != nil {
		return err
	}
	driver := passes.NewDriver(a.registry)
	driver.OptNone = true
	slices.SortFunc(bodies.all, func(a, b *ir.Func) int { return cmp.Compare(a.Global, b.Global) })
	for _, f := range bodies.all {
		if err := driver.Run(lower, f); err != nil {
			return exitError{exitFinding, err}
		}
		file.Module.GlobalInfo(f.Global).Body = f
	}
	return output.Write(o.output, func(w io.Writer) error { return amd64.WriteObject(w, file.Module, o.Jobs) })
}

func (a *app) optimise(file *llvm.File, pipeline *passes.Pipeline, o optOptions, newSink func() optimise.Sink) error {
	totals, err := optimise.File(file, a.registry, pipeline, o.Options, newSink)
	if crash, ok := errors.AsType[*passes.PanicError](err); ok {
		return exitError{exitFinding, fmt.Errorf("%w\n%s", err, crash.Stack)}
	}
	if _, ok := errors.AsType[*passes.InvalidError](err); ok {
		return exitError{exitFinding, err}
	}
	if err != nil {
		return err
	}
	if totals.Skipped > 0 {
		a.console.Warn(fmt.Sprintf("%d of %d functions are marked optnone, and were left as they are. "+
			"Add --optnone, or compile with `clang -O0 -Xclang -disable-O0-optnone`", totals.Skipped, totals.Functions))
	}
	if o.stats {
		return totals.Write(os.Stderr)
	}
	return nil
}
