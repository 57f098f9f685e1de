package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/store"
)

func (a *app) runsCommand() *cobra.Command {
	var results string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the stored runs",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			list := report.Runs
			if asJSON {
				list = report.RunsJSON
			}
			return withStore(cmd.Context(), results, func(db *store.Store) error { return list(cmd.Context(), os.Stdout, db) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	resultsFlag(cmd, &results)
	return cmd
}
