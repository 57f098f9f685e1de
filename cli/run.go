package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/store"
)

type runOptions struct {
	runner.Options
	noReport bool
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [CONFIG]",
		Short: "Measure, store the results, print a summary and write the report",
		Long: `Measures every function of the config's workloads under each of its pipelines.
Without CONFIG it reads configs/default.yaml, or a built-in copy if that is missing.
It exits 1 if a pass crashed, hung, broke the IR or changed what a function does.`,
		Args: arguments(0, 1),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.run(ctx, args, o) }),
	}
	cmd.Flags().StringVar(&o.Label, "label", "", "give the run a `NAME`")
	cmd.Flags().BoolVar(&o.noReport, "no-report", false, "leave the HTML report as it is")
	inputFlags(cmd, &o.KeepGoing)
	jobsFlag(cmd, &o.Jobs)
	resultsFlag(cmd, &o.Results)
	return cmd
}

func (a *app) run(ctx context.Context, args []string, o runOptions) error {
	if err := store.Available(); err != nil {
		return err
	}
	cfg, err := loadConfig(args)
	if err != nil {
		return err
	}
	o.Progress, o.Warn, o.Output = a.console.Progress, a.console.Warn, a.console.Print
	outcome, err := runner.Run(ctx, cfg, o.Options)
	if err != nil {
		return err
	}
	a.console.Done()
	err = withStore(ctx, o.Results, func(db *store.Store) error {
		if err := report.Summary(ctx, os.Stdout, db, outcome.RunID); err != nil || o.noReport {
			return err
		}
		fmt.Println()
		return writeReport(ctx, db, o.Results)
	})
	if err != nil {
		return fmt.Errorf("run %d is stored, but showing it failed: %w", outcome.RunID, err)
	}
	if outcome.Failures > 0 {
		return exitError{exitFinding, fmt.Errorf("run %d has %s", outcome.RunID, plural(outcome.Failures, "failure"))}
	}
	return nil
}
