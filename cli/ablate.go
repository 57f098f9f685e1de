package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/store"
)

func (a *app) ablateCommand() *cobra.Command {
	var o runOptions
	var pipeline string
	cmd := &cobra.Command{
		Use:   "ablate [CONFIG]",
		Short: "Measure what each pass is worth, by leaving it out",
		Long: `Measures one pipeline whole, and once more without each of its passes. The result
is printed and goes into the report. It exits 1 if a pass crashed, hung, broke the IR or changed behaviour.`,
		Example: `  # What does each pass of the pipeline O2 save, and what does it cost?
  optbench ablate --pipeline O2`,
		Args: arguments(0, 1),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.ablate(ctx, args, o, pipeline) }),
	}
	pipelineFlag(cmd, &pipeline)
	cmd.Flags().BoolVar(&o.noReport, "no-report", false, "leave the HTML report as it is")
	inputFlags(cmd, &o.KeepGoing)
	jobsFlag(cmd, &o.Jobs)
	resultsFlag(cmd, &o.Results)
	return cmd
}

func pipelineFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "pipeline", "", "use the config's pipeline `NAME` (default: the last that has passes)")
}

func (a *app) ablate(ctx context.Context, args []string, o runOptions, pipeline string) error {
	cfg, err := a.loadConfig(args)
	if err != nil {
		return err
	}
	a.listen(&o.Options)
	ablations, err := runner.Ablate(ctx, cfg, o.Options, pipeline)
	if err != nil {
		return err
	}
	a.console.Done()
	failed := false
	for _, ablation := range ablations {
		if err := report.Ablation(os.Stdout, ablation); err != nil {
			return err
		}
		failed = failed || slices.ContainsFunc(ablation.Omissions, func(o store.Omission) bool { return o.Failed+o.FailedWith > 0 })
	}
	if !o.noReport {
		err = withStore(ctx, o.Results, func(db *store.Store) error { return writeReport(ctx, db, o.Results) })
	}
	if err == nil && failed {
		return exitError{exitFinding, errors.New("some functions failed, and are left out of the changes")}
	}
	return err
}
