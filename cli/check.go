package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
)

type checkOptions struct {
	functions []string
	exports   []string
	verbose   bool
	jobs      int
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check BEFORE.ll AFTER.ll",
		Short: "Test that optimised functions behave as the originals do",
		Long: `Runs each function of BEFORE, and the one with its name in AFTER, on made-up
inputs, and compares what the two modules export. This is testing, not proof.
It exits 1 if anything differs, 3 if no function got a verdict, and else 0.
One of the files may be - for standard input.`,
		Example: `  # Does out.ll still behave as in.ll does?
  optbench check in.ll out.ll

  # Test a pass of LLVM's.
  opt -S -passes=instcombine in.ll | optbench check in.ll -`,
		Args: arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error { return check(args[0], args[1], o) },
	}
	cmd.Flags().StringArrayVarP(&o.functions, "function", "f", nil, "check only the function `NAME`; may be repeated")
	cmd.Flags().StringSliceVar(&o.exports, "exports", nil, "only the symbols in this `LIST` need stay visible to other modules")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "give every function's verdict")
	jobsFlag(cmd, &o.jobs)
	return cmd
}

func check(beforePath, afterPath string, o checkOptions) error {
	if beforePath == "-" && afterPath == "-" {
		return errors.New("only one of the files can be standard input")
	}
	jobs := cmp.Or(o.jobs, runtime.GOMAXPROCS(0))
	before, err := parseModule(beforePath, jobs)
	if err != nil {
		return err
	}
	after, err := parseModule(afterPath, jobs)
	if err != nil {
		return err
	}
	funcs, err := namedFuncs(before, o.functions)
	if err != nil {
		return fmt.Errorf("%s: %w", beforePath, err)
	}
	out := bufio.NewWriter(os.Stdout)
	findings := withLosses(checkFuncs(funcs, after, jobs), interp.Losses(before, after, o.exports), o.functions)
	verdicts := writeVerdicts(out, findings, o.verbose)
	switch err := out.Flush(); {
	case err != nil:
		return err
	case verdicts[interp.Differs] > 0:
		return exitError{exitFinding, fmt.Errorf("behaviour differs in %d of %d functions", verdicts[interp.Differs], len(findings))}
	case verdicts[interp.Same] == 0:
		return exitError{exitUnjudged, errors.New("no function got a verdict")}
	}
	return nil
}

func parseModule(path string, jobs int) (*ir.Module, error) {
	name, text, err := readModule(path)
	if err != nil {
		return nil, err
	}
	return llvm.Parse(name, text, jobs)
}

// namedFuncs returns all the definitions if there are no names.
func namedFuncs(m *ir.Module, names []string) ([]*ir.Func, error) {
	funcs := m.Funcs()
	if len(names) == 0 || len(funcs) == 0 {
		return funcs, nil
	}
	defined := make([]string, len(funcs))
	for i, f := range funcs {
		defined[i] = f.Name()
	}
	for _, name := range names {
		if !slices.Contains(defined, name) {
			return nil, fmt.Errorf("no function %q is defined%s", name, suggest.Hint(name, defined))
		}
	}
	return slices.DeleteFunc(funcs, func(f *ir.Func) bool { return !slices.Contains(names, f.Name()) }), nil
}

// A finding is what was found of one symbol.
type finding struct {
	symbol  string
	removed bool // the second module does not define it
	interp.Result
}

func checkFuncs(funcs []*ir.Func, after *ir.Module, jobs int) []finding {
	findings := make([]finding, len(funcs))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(jobs, len(funcs)) {
		workers.Go(func() {
			checker := interp.Checker{FollowCalls: true}
			for i := next.Add(1) - 1; i < int64(len(funcs)); i = next.Add(1) - 1 {
				f := &findings[i]
				f.symbol = funcs[i].Module.GlobalInfo(funcs[i].Global).Name
				body := after.GlobalInfo(after.LookupGlobal(f.symbol)).Body
				if f.removed = body == nil; !f.removed {
					f.Result = checker.Check(funcs[i], body)
				}
			}
		})
	}
	workers.Wait()
	return findings
}

// withLosses adds those of the named symbols, or of all if there are no names.
func withLosses(findings []finding, losses []interp.Loss, names []string) []finding {
	for _, loss := range losses {
		lost := finding{symbol: loss.Symbol, Result: interp.Result{Verdict: interp.Differs, Reason: loss.Reason}}
		if i := slices.IndexFunc(findings, func(f finding) bool { return f.symbol == loss.Symbol }); i >= 0 {
			findings[i] = lost
		} else if len(names) == 0 {
			findings = append(findings, lost)
		}
	}
	return findings
}

// writeVerdicts returns how many functions got each.
func writeVerdicts(w io.Writer, findings []finding, verbose bool) map[interp.Verdict]int {
	verdicts, reasons := map[interp.Verdict]int{}, map[string]int{}
	var reached, blocks, removed int
	for _, r := range findings {
		if r.removed {
			removed++
			continue
		}
		verdicts[r.Verdict]++
		reached, blocks = reached+r.BlocksReached, blocks+r.Blocks
		name := ir.AppendName([]byte("@"), r.symbol)
		switch {
		case r.Verdict == interp.Differs && r.Input == "":
			fmt.Fprintf(w, "%s: differs\n  %s\n", name, r.Reason)
		case r.Verdict == interp.Differs:
			fmt.Fprintf(w, "%s: differs\n  %s\n  input: %s\n", name, r.Reason, r.Input)
		case r.Verdict == interp.Inconclusive && verbose:
			fmt.Fprintf(w, "%s: inconclusive: %s\n", name, r.Reason)
		case r.Verdict == interp.Inconclusive:
			reasons[r.Reason]++
		case verbose:
			fmt.Fprintf(w, "%s: same on %d inputs, which reach %d of %d blocks; instructions executed: %d before, %d after\n",
				name, r.Inputs, r.BlocksReached, r.Blocks, r.ExecutedBefore, r.ExecutedAfter)
		}
	}
	writeCommonReasons(w, reasons)
	fmt.Fprintf(w, "%d same, %d differ, %d inconclusive", verdicts[interp.Same], verdicts[interp.Differs], verdicts[interp.Inconclusive])
	if blocks > 0 {
		fmt.Fprintf(w, "; %d of %d blocks reached (%.1f%%)", reached, blocks, 100*float64(reached)/float64(blocks))
	}
	if removed > 0 {
		fmt.Fprintf(w, "; %d removed, as no other module needs them", removed)
	}
	fmt.Fprintln(w)
	return verdicts
}

func writeCommonReasons(w io.Writer, counts map[string]int) {
	const most = 5
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(most, len(reasons))] {
		fmt.Fprintf(w, "%d inconclusive: %s\n", counts[reason], reason)
	}
	if len(reasons) > most {
		fmt.Fprintln(w, "--verbose gives the other reasons")
	}
}
