package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/collect"
	"github.com/optbench/optbench/cli/internal/collect/invocation"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/progress"
)

type collectOptions struct {
	collect.Options
	keepGoing bool
}

func (a *app) collectCommand() *cobra.Command {
	var o collectOptions
	cmd := &cobra.Command{
		Use:   "collect -o DIR [flags] {compile_commands.json | -- BUILD...}",
		Short: "Make a corpus of what a build compiles",
		Long: `Compiles each source of a compilation database, or of a build that it runs and
watches, to unoptimised LLVM IR or to a preprocessed file. It writes them under
DIR, and prints a config that measures them.`,
		Example: `  # Make IR of all that a CMake project compiles, and measure it.
  optbench collect build/compile_commands.json -o corpus > corpus.yaml
  optbench run corpus.yaml

  # Watch a clean build, and keep preprocessed sources for any C compiler.
  optbench collect -o corpus --as source -- make -j8

  # Make IR of a Rust project.
  optbench collect -o corpus -- cargo build --release`,
		Args: collectArguments,
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		return a.collect(ctx, args, cmd.ArgsLenAtDash() == 0, o)
	})
	cmd.Flags().StringVarP(&o.Dir, "output", "o", "", "write under `DIR`")
	cmd.Flags().StringVar((*string)(&o.As), "as", string(collect.IR), "write files in this `FORM`: ir or source")
	cmd.Flags().StringVar(&o.Clang, "clang", "", "use this `PROGRAM` for C and C++ (default: the build's clang, or else one on PATH)")
	cmd.Flags().StringArrayVar(&o.Flags, "flag", nil, "add `FLAG` to those of each C and C++ source; may be repeated")
	cmd.Flags().StringVar(&o.Root, "root", "", "name files by their path below `DIR` (default: the top of the sources)")
	cmd.Flags().BoolVar(&o.keepGoing, "keep-going", false, "collect what the build compiled, even if it fails")
	jobsFlag(cmd, &o.Jobs)
	return cmd
}

func collectArguments(cmd *cobra.Command, args []string) error {
	switch dash := cmd.ArgsLenAtDash(); {
	case len(args) == 0:
		return usageError(cmd, errors.New("name a compile_commands.json, or a build after --"))
	case dash > 0 && dash < len(args):
		return usageError(cmd, errors.New("name either a compile_commands.json or a build, not both"))
	case dash != 0 && len(args) > 1:
		return usageError(cmd, fmt.Errorf("unexpected %q; a build goes after --", args[1]))
	}
	return nil
}

func (a *app) collect(ctx context.Context, args []string, isBuild bool, o collectOptions) error {
	if o.Dir == "" {
		return errors.New("say where to write, with -o DIR")
	}
	if o.As != collect.IR && o.As != collect.Source {
		return fmt.Errorf("--as takes ir or source, not %q", o.As)
	}
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	o.Log = progress.NewLog(progress.Listeners{Progress: a.console.Progress, Warn: a.console.Warn})
	if err := o.Check(); err != nil {
		return err
	}
	var invocations []invocation.Invocation
	var err error
	if isBuild {
		invocations, err = a.watchBuild(ctx, args, o)
	} else {
		invocations, err = invocation.ReadDatabase(args[0])
	}
	if err != nil {
		return err
	}
	result, err := collect.Collect(ctx, invocations, o.Options)
	if err != nil {
		return err
	}
	a.console.Print(collectSummary(result, o.Dir))
	_, err = fmt.Print(result.Config)
	return err
}

func (a *app) watchBuild(ctx context.Context, words []string, o collectOptions) ([]invocation.Invocation, error) {
	// A build shows its commands only once, so this is better heard before it than after.
	isRust := filepath.Base(words[0]) == "cargo" || filepath.Base(words[0]) == "rustc"
	if isRust && o.As == collect.Source {
		a.console.Warn("a crate has no preprocessed form, so only C and C++ will be collected")
	}
	if _, err := collect.FindClang(o.Clang); err != nil && o.As == collect.IR && !isRust {
		a.console.Warn(fmt.Sprintf("if the build compiles C or C++, %v", err))
	}

	// Standard output is kept for the config.
	build, err := invocation.Watch(ctx, process.Command{Words: words, Stdin: os.Stdin, Stdout: os.Stderr, Stderr: os.Stderr})
	switch {
	case err != nil:
		return nil, fmt.Errorf("the build could not be watched: %w", err)
	case build.Failure != "" && len(build.Invocations) == 0:
		return nil, fmt.Errorf("the build failed (%s) before it compiled anything", build.Failure)
	case build.Failure != "" && !o.keepGoing:
		return nil, fmt.Errorf("the build failed (%s), so %s was left as it is\nclean it before the next try; --keep-going collects what a failed build compiled", build.Failure, o.Dir)
	case build.Failure != "":
		a.console.Warn(fmt.Sprintf("the build failed (%s), so the corpus has only what it came to", build.Failure))
	case len(build.Invocations) == 0:
		return nil, fmt.Errorf("the build compiled no C, C++ or Rust, so %s was left as it is\nif it is up to date, clean it first: `make clean`, `ninja -t clean` or `cargo clean`", o.Dir)
	}
	return build.Invocations, nil
}

func collectSummary(result collect.Result, dir string) string {
	summary := fmt.Sprintf("Wrote %s to %s", plural(result.Files, "file"), dir)
	if result.Repeats > 0 {
		summary += fmt.Sprintf(", merged %s", plural(result.Repeats, "repeat"))
	}
	if result.Skipped > 0 {
		summary += fmt.Sprintf(", and skipped %d", result.Skipped)
	}
	return summary + ". Paste these lines into a config, or save them as one, for `optbench run`:"
}
