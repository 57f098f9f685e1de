package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
)

type explainOptions struct {
	runner.Options
	pipeline, workload, module string
	html, pass                 string
	whole                      bool
}

func (a *app) explainCommand() *cobra.Command {
	var o explainOptions
	cmd := &cobra.Command{
		Use:   "explain FUNCTION [CONFIG]",
		Short: "Show one function after every pass that changed it, and its assembly",
		Long: `FUNCTION is a symbol of the config's workloads, its demangled name, or a part of
either. If it fits several, they are listed. It exits 1 if a pass fails on the function.`,
		Example: `  # Follow a function through the pipeline O2.
  optbench explain strings.Index --pipeline O2

  # See only what one pass did to it.
  optbench explain strings.Index --pipeline O2 --pass sroa`,
		Args: arguments(1, 2),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.explain(ctx, args, o) }),
	}
	cmd.Flags().StringVar(&o.pipeline, "pipeline", "", "use the config's pipeline `NAME` (default: the last that has passes, or else runs opt)")
	cmd.Flags().StringVar(&o.workload, "workload", "", "look only in the workload `NAME`")
	cmd.Flags().StringVar(&o.module, "module", "", "look only in the module `NAME`")
	cmd.Flags().StringVar(&o.html, "html", "", "write a page to `FILE` instead")
	cmd.Flags().StringVar(&o.pass, "pass", "", "show only what the pass `NAME` did")
	cmd.Flags().BoolVar(&o.whole, "whole", false, "show the lines that a pass left alone too")
	jobsFlag(cmd, &o.Jobs)
	return cmd
}

func (a *app) explain(ctx context.Context, args []string, o explainOptions) error {
	cfg, err := a.loadConfig(args[1:])
	if err != nil {
		return err
	}
	a.listen(&o.Options)
	found, err := runner.Explain(ctx, cfg, o.Options, o.pipeline, func(all []runner.Function) (runner.Function, error) { return o.choose(args[0], all) })
	if err != nil {
		return err
	}
	a.console.Done()
	e := report.Explanation{
		Workload: found.Workload, Module: found.Module, Symbol: found.Symbol, Pipeline: found.Pipeline,
		Failure: found.Failure, Assembly: found.Assembly, CodeBytes: int64(found.CodeBytes), NoCode: found.NoCode, Whole: o.whole,
	}
	for _, stage := range found.Stages {
		e.Stages = append(e.Stages, report.Stage(stage))
	}
	e.Pass = o.pass
	if err := e.Check(); err != nil {
		return err
	}
	var page bytes.Buffer
	if o.html == "" {
		err = e.Text(os.Stdout)
	} else if err = e.HTML(&page); err == nil {
		err = os.WriteFile(o.html, page.Bytes(), 0o666)
	}
	if err == nil && e.Failure != "" {
		first, _, _ := strings.Cut(e.Failure, "\n")
		return exitError{exitFinding, errors.New(first)}
	}
	return err
}

// choose takes the closest kind of match that there is, and wants just one of it.
func (o explainOptions) choose(name string, all []runner.Function) (runner.Function, error) {
	all = slices.DeleteFunc(all, func(f runner.Function) bool {
		return o.workload != "" && f.Workload != o.workload || o.module != "" && f.Module != o.module
	})
	if len(all) == 0 {
		return runner.Function{}, errors.New("no function is in such a workload and module")
	}
	var exact, named, partial []runner.Function
	var names []string
	for _, f := range all {
		demangled := report.Demangle(f.Symbol)
		switch names = append(names, demangled); {
		case f.Symbol == name || "@"+f.Symbol == name:
			exact = append(exact, f)
		case demangled == name || strings.HasPrefix(demangled, name+"("):
			named = append(named, f)
		case strings.Contains(demangled, name) || strings.Contains(f.Symbol, name):
			partial = append(partial, f)
		}
	}
	for _, matches := range [][]runner.Function{exact, named, partial} {
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return runner.Function{}, ambiguity(name, matches)
		}
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return runner.Function{}, fmt.Errorf("no function is named %q; did you mean %q?", name, nearest)
	}
	return runner.Function{}, fmt.Errorf("no function has %q in its name", name)
}

func ambiguity(name string, matches []runner.Function) error {
	const listed = 30
	message := fmt.Sprintf("%q fits %d functions; name one by its symbol, with --module or --workload if need be:", name, len(matches))
	for _, f := range matches[:min(len(matches), listed)] {
		message += fmt.Sprintf("\n  %q in %q of %q", f.Symbol, f.Module, f.Workload)
		if demangled := report.Demangle(f.Symbol); demangled != f.Symbol {
			message += fmt.Sprintf(", which is %.200q", demangled)
		}
	}
	if len(matches) > listed {
		message += fmt.Sprintf("\n  and %d more", len(matches)-listed)
	}
	return errors.New(message)
}
