package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/store"
)

func (a *app) reportCommand() *cobra.Command {
	var results string
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write the HTML report and PNG trends from the stored runs",
		Args:  arguments(0, 0),
		RunE: interruptible(func(ctx context.Context, _ []string) error {
			return withStore(ctx, results, func(db *store.Store) error { return writeReport(ctx, db, results) })
		}),
	}
	resultsFlag(cmd, &results)
	return cmd
}

func writeReport(ctx context.Context, db *store.Store, results string) error {
	dir := filepath.Join(results, "report")
	if err := report.Write(ctx, db, dir); err != nil {
		return err
	}
	_, err := fmt.Println("Report:", filepath.Join(dir, report.IndexName))
	return err
}
