package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/output"
	"github.com/optbench/optbench/gate"
	"github.com/optbench/optbench/report"
)

type gateOptions struct {
	gate.Request
	format    report.Format
	junit     string
	pipelines []string
}

func (a *app) gateCommand() *cobra.Command {
	var o gateOptions
	cmd := &cobra.Command{
		Use:   "gate [CONFIG] (--base REV | --pipelines A,B)",
		Short: "Measure the working tree against its merge base, and pass or fail",
		Long: `Measures the working tree and its merge base with REV on the same corpus, and holds
the change against the limits under "gate" in the config. The base is a stored run,
or is built in a temporary checkout. It exits 1 on a regression, and 3 if it cannot judge.

With --pipelines it judges pipeline B against pipeline A instead, and needs no git.`,
		Example: `  # Is my work worse than the commit of main that it began from?
  optbench gate --base main

  # The same in CI, with a test report.
  optbench gate --base origin/main --junit gate.xml

  # Is the pipeline O2 larger or slower than O1?
  optbench gate --pipelines O1,O2`,
		Args: arguments(0, 1),
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		switch {
		case cmd.Flags().Changed("pipelines"):
			if len(o.pipelines) != 2 || o.pipelines[0] == o.pipelines[1] {
				return usageError(cmd, errors.New("--pipelines takes two different names, as in --pipelines O1,O2"))
			} else if o.Base != "" || o.BaseDir != "" || o.Keep != "" {
				return usageError(cmd, errors.New("--pipelines measures no other commit, so it takes no --base, --base-dir or --keep"))
			}
		case o.Base == "":
			return usageError(cmd, errors.New("--base must name the branch that this change is for, as in --base origin/main"))
		case o.BaseDir != "" && o.Keep != "":
			return usageError(cmd, errors.New("--base-dir and --keep exclude each other"))
		}
		return a.gate(ctx, args, o)
	})
	cmd.Flags().StringVar(&o.Base, "base", "", "compare with the merge base of `REV` and HEAD")
	cmd.Flags().StringSliceVar(&o.pipelines, "pipelines", nil, "judge pipeline B against pipeline A, given as `A,B`")
	cmd.Flags().StringVar(&o.BaseDir, "base-dir", "", "use `DIR`, a checkout of the merge base that is built already")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write JUnit XML to `FILE`")
	cmd.Flags().StringVar(&o.Label, "label", "", "give the working tree's run a `NAME`")
	formatFlag(cmd, &o.format)
	a.trackingFlags(cmd, &o.Options)
	return cmd
}

// trackingFlags are those of every command that measures other commits.
func (a *app) trackingFlags(cmd *cobra.Command, o *gate.Options) {
	a.listen(&o.Options)
	cmd.Flags().StringVar(&o.Keep, "keep", "", "build other commits in `DIR` and keep it, so that builds are incremental")
	cmd.Flags().BoolVar(&o.Fresh, "fresh", false, "use no stored run")
	inputFlags(cmd, &o.KeepGoing)
	jobsFlag(cmd, &o.Jobs)
	resultsFlag(cmd, &o.Results)
}

func (a *app) gate(ctx context.Context, args []string, o gateOptions) error {
	cfg, err := a.loadConfig(args)
	if err != nil {
		return err
	}
	var verdict report.Verdict
	var finding error
	if len(o.pipelines) > 0 {
		verdict, finding = gate.Pipelines(ctx, cfg, o.Options, o.pipelines[0], o.pipelines[1])
	} else {
		verdict, finding = gate.Gate(ctx, cfg, o.Request)
	}
	a.console.Done()
	write := verdict.Write
	switch {
	case errors.Is(finding, report.ErrCannotJudge) && ctx.Err() == nil:
		why := strings.Replace(finding.Error(), report.ErrCannotJudge.Error()+": ", "", 1)
		write = func(w io.Writer, format report.Format) error { return report.WriteRefusal(w, format, why) }
	case finding != nil:
		return finding
	case verdict.Failed():
		finding = exitError{exitFinding, errors.New("the gate failed")}
	case !verdict.Passed():
		finding = fmt.Errorf("%w: %s", report.ErrCannotJudge, verdict.Obstacle())
	}
	if err := publish(write, o); err != nil {
		return err
	}
	return unjudged(finding)
}

// publish writes a verdict wherever it is wanted.
func publish(write func(io.Writer, report.Format) error, o gateOptions) error {
	errs := []error{write(os.Stdout, o.format)}
	if o.junit != "" {
		errs = append(errs, os.MkdirAll(filepath.Dir(o.junit), 0o777))
		errs = append(errs, output.Write(o.junit, func(w io.Writer) error { return write(w, report.JUnit) }))
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err == nil {
			err = errors.Join(write(summary, report.Markdown), summary.Close())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
