package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/store"
)

func (a *app) diffCommand() *cobra.Command {
	var o report.DiffOptions
	var results string
	cmd := &cobra.Command{
		Use:   "diff FUNCTION [BASE [HEAD]]",
		Short: "Print one function's whole diff between two stored runs",
		Long: `FUNCTION is a symbol, its demangled name, or a part of either. If it fits several,
they are listed. The runs are named as for compare. There is a diff for each pipeline
under which the function differs. It exits 3 if it differs and no listing is stored.`,
		Example: `  # See what happened to a function that a gate names.
  optbench gate --base main --label edit
  optbench diff 'shape::area' main edit

  # See how two pipelines of the latest run differ on one function.
  optbench diff strings.Index --pipelines O1,O2`,
		Args: arguments(1, 3),
	}
	sides := sideFlags(cmd)
	cmd.RunE = interruptible(func(ctx context.Context, args []string) (err error) {
		o.Function = args[0]
		if o.Sides, err = sides(ctx, args[1:]); err != nil {
			return err
		}
		return unjudged(withStore(ctx, results, func(db *store.Store) error { return report.Diff(ctx, os.Stdout, db, o) }))
	})
	cmd.Flags().StringVar(&o.Workload, "workload", "", "look only in the workload `NAME`")
	cmd.Flags().StringVar(&o.Pipeline, "pipeline", "", "look only under the pipeline `NAME`")
	cmd.Flags().StringVar(&o.Module, "module", "", "look only in the module `NAME`")
	cmd.Flags().BoolVar(&o.Whole, "whole", false, "show the equal lines too")
	cmd.Flags().StringVarP(&o.Dir, "output", "o", "", "also write the two sides into `DIR`")
	resultsFlag(cmd, &results)
	return cmd
}
