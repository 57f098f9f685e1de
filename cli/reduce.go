package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/console"
	"github.com/optbench/optbench/cli/internal/output"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/reduce"
	"github.com/optbench/optbench/store"
)

type reduceOptions struct {
	reduce.Options
	output     string
	regression regressionOptions
}

func (a *app) reduceCommand() *cobra.Command {
	var o reduceOptions
	cmd := &cobra.Command{
		Use:   "reduce FILE [-- COMMAND...]",
		Short: "Shrink a function that crashes, miscompiles or regressed",
		Long: `Finds the first function of FILE on which the passes crash, hang, break the IR or
change behaviour. It shrinks the function, the module and the pipeline for as long
as that fault stays, writes the result, and prints the command that shows it.
A COMMAND takes the place of the passes, and is written as in a config.
With --pipelines A,B it shrinks a function for as long as B leaves more of it than A.
It exits 1 with a reduced case, and 0 if nothing fails or grows.`,
		Example: `  # Shrink a function that the built-in passes get wrong.
  optbench reduce -p O2 -f sqlite3VdbeExec sqlite.ll

  # Shrink a crash or a miscompile of LLVM's.
  optbench reduce in.ll -- opt -S -passes=instcombine {in} -o {out}

  # Shrink a function that one pipeline leaves larger than another.
  optbench reduce in.ll --config llvm.yaml --pipelines old,new

  # Shrink one that my change made larger.
  optbench reduce in.ll --base origin/main --pipelines O2`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash > 0 {
				args, o.Command = args[:dash], args[dash:]
			}
			if len(o.Command) > 0 && cmd.Flags().Changed("passes") {
				return usageError(cmd, errors.New("give either passes or a command"))
			}
			if err := o.regression.check(cmd, len(args), len(o.Command) > 0); err != nil {
				return usageError(cmd, err)
			}
			if o.regression.Workload != "" {
				return nil
			}
			return arguments(1, 1)(cmd, args)
		},
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.reduce(ctx, args, o) }),
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.Passes, "passes", "p", "O2", "run `PASSES`, a comma-separated list of passes and presets")
	flags.StringVarP(&o.Function, "function", "f", "", "look only in the function `NAME`")
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` (default: NAME.reduced.ll, in the current folder)")
	flags.BoolVar(&o.Optnone, "optnone", false, "optimise functions marked optnone too")
	flags.DurationVar(&o.Timeout, "timeout", time.Minute, "take a trial that runs for this `TIME` as a hang")
	o.regression.addFlags(cmd)
	return cmd
}

func (a *app) reduce(ctx context.Context, args []string, o reduceOptions) (err error) {
	if o.Timeout <= 0 {
		return errors.New("--timeout takes a positive length of time")
	}
	if len(args) == 0 {
		o.Name = cmp.Or(o.regression.Module, o.regression.Workload)
	} else if o.Name, o.Text, err = readModule(args[0]); err != nil {
		return err
	}
	stem, _, _ := strings.Cut(filepath.Base(strings.Trim(o.Name, "<>")), ".ll")
	o.output = cmp.Or(o.output, stem+".reduced.ll")
	if _, err := os.Stat(filepath.Dir(o.output)); err != nil {
		return err // now, and not after the work
	}
	if o.regression.pipelines != nil {
		return a.reduceRegression(ctx, o)
	}
	o.Registry, o.Progress = a.registry, a.console.Progress
	reduced, stopped := reduce.Reduce(ctx, o.Options)
	a.console.Done()
	if errors.Is(stopped, reduce.ErrNoFault) {
		_, err := fmt.Printf("Nothing to reduce: %v.\n", stopped)
		return err
	} else if reduced.Text == nil {
		return stopped
	}
	if reduced.Unprinted {
		a.console.Warn("`check` excuses this difference between two files, so only `reduce` and `run` show it")
	}
	if reduced.Flaky {
		a.console.Warn("the fault did not show again in a new process, so it depends on more than this input")
	}
	err = o.deliver(reduced.Text, func(o reduceOptions) string { return o.describe(reduced) })
	return cmp.Or[error](err, stopped, exitError{exitFinding, fmt.Errorf("found and reduced: %s", reduced.Status)})
}

// deliver writes a reduced module, and then its account.
func (o reduceOptions) deliver(text []byte, describe func(reduceOptions) string) error {
	err := output.Write(o.output, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return err
	}
	account := os.Stdout
	if o.output == "-" {
		account, o.output = os.Stderr, "reduced.ll"
	}
	_, err = io.WriteString(account, console.Escape(describe(o)))
	return err
}

func (o reduceOptions) describe(r reduce.Reduction) string {
	what := string(r.Status)
	if r.Pass != "" {
		what += " in pass " + r.Pass
	}
	if r.Function != "" {
		what += " on @" + r.Function
	}
	return fmt.Sprintf("%s: %s\n\nReduced from %d to %s, in %s. This shows it:\n\n  %s\n",
		what, r.Message, r.Instructions[0], plural(r.Instructions[1], "instruction"), o.output, o.reproducer(r))
}

// reproducer returns a line for a shell.
func (o reduceOptions) reproducer(r reduce.Reduction) string {
	self, file := programName(), o.output
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if len(o.Command) > 0 {
		return commandReproducer(self, file, o.Command, r.Status)
	}
	words := []string{self, "opt", "-p", r.Passes, file}
	if o.Optnone {
		words = slices.Insert(words, 2, "--optnone")
	}
	switch {
	case r.Unprinted:
		words[1] = "reduce"
	case r.Status == store.Miscompile:
		return config.Quote(words) + " | " + config.Quote([]string{self, "check", file, "-"})
	case r.Status == store.Invalid:
		words = slices.Insert(words, 2, "--verify-each")
	}
	return config.Quote(words)
}

func commandReproducer(self, file string, command []string, status store.Status) string {
	out := strings.TrimSuffix(file, ".ll") + ".out.ll"
	line := config.Quote(config.Expand(command, config.In, file, config.Out, out, config.Repo, ".", config.Folder, "."))
	written := strings.Join(command, " ")
	if !strings.Contains(written, config.In) {
		line += " < " + config.Quote([]string{file})
	}
	if !strings.Contains(written, config.Out) {
		line += " > " + config.Quote([]string{out})
	}
	if status == store.Miscompile || status == store.Invalid {
		line += " && " + config.Quote([]string{self, "check", file, out})
	}
	return line
}
