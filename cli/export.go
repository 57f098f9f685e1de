package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/store"
)

func (a *app) exportCommand() *cobra.Command {
	var results, format string
	var all, totals, functions bool
	cmd := &cobra.Command{
		Use:   "export [RUN...]",
		Short: "Print stored results as CSV, JSON or Go benchmarks",
		Long: `Prints the results of runs, each named by its id, its label or a git revision.
The default is the latest. CSV and JSON have a row for each function, and the
benchmark format, which benchstat reads, one for each workload and pipeline.`,
		Example: `  # Take every run to a spreadsheet.
  optbench export --all > results.csv

  # Compare two runs with benchstat.
  optbench export v1.2.0 --format bench > old.txt
  optbench export main --format bench > new.txt
  benchstat -ignore commit,label old.txt new.txt`,
	}
	cmd.RunE = interruptible(func(ctx context.Context, names []string) error {
		format := report.Format(format)
		if !slices.Contains([]report.Format{report.CSV, report.JSON, report.Benchmark}, format) {
			return usageError(cmd, errors.New("--format takes csv, json or bench"))
		} else if all && len(names) > 0 {
			return usageError(cmd, errors.New("--all takes no names of runs"))
		}
		return withStore(ctx, results, func(db *store.Store) error {
			runs, err := runsToExport(ctx, db, names, all)
			if err != nil {
				return err
			}
			totals := totals || (format == report.Benchmark && !functions)
			return report.Export(ctx, os.Stdout, db, runs, report.ExportOptions{Format: format, Totals: totals, Warn: a.console.Warn})
		})
	})
	cmd.Flags().StringVar(&format, "format", "csv", "print as `FORMAT`: csv, json or bench")
	cmd.Flags().BoolVar(&all, "all", false, "export every run")
	cmd.Flags().BoolVar(&totals, "totals", false, "print a row for each workload and pipeline")
	cmd.Flags().BoolVar(&functions, "functions", false, "print a row for each function")
	cmd.MarkFlagsMutuallyExclusive("totals", "functions")
	resultsFlag(cmd, &results)
	return cmd
}

func runsToExport(ctx context.Context, db *store.Store, names []string, all bool) (chosen []store.Run, err error) {
	runs, err := db.Runs(ctx)
	switch {
	case err != nil || all:
		return runs, err
	case len(runs) == 0:
		return nil, errors.New("no runs are stored yet")
	case len(names) == 0:
		return []store.Run{runs[store.Latest(runs)]}, nil
	}
	for _, name := range names {
		run, err := report.FindRun(runs, name, func(revision string) string { return git.Repo{}.Resolve(ctx, revision) })
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, run)
	}
	return chosen, nil
}
