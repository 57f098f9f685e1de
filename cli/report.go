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
	var forget bool
	cmd := &cobra.Command{
		Use:   "report [BASE [HEAD]]",
		Short: "Write the HTML report and PNG charts from the stored runs",
		Long: `Writes a site that opens from a file. It compares the recent runs and the change
points. Given runs or options as for compare, it adds that comparison and prints its path.
Later reports keep the latest ten that were asked for.`,
		Example: `  # Write results/report/index.html again.
  optbench report

  # Add a page that compares a release with main.
  optbench report v1.2.0 main`,
		Args: arguments(0, 2),
	}
	sides := sideFlags(cmd)
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		o, err := sides(ctx, args)
		if err != nil {
			return err
		}
		site := report.SiteOptions{Forget: forget}
		if len(args) > 0 || o.HeadPipeline != "" || o.ByName {
			site.Compare = &o
		}
		return unjudged(withStore(ctx, results, func(db *store.Store) error { return writeSite(ctx, db, results, site, nil) }))
	})
	cmd.Flags().BoolVar(&forget, "forget", false, "drop the comparisons that were asked for earlier")
	resultsFlag(cmd, &results)
	return cmd
}

// writeReport brings the report up to date after something was measured.
func writeReport(ctx context.Context, db *store.Store, results string) error {
	return writeSite(ctx, db, results, report.SiteOptions{Reuse: true}, nil)
}

func writeSite(ctx context.Context, db *store.Store, results string, o report.SiteOptions, m *report.Measurement) error {
	dir := filepath.Join(results, "report")
	o.Invocation = newInvocation(results, m)
	page, err := report.Write(ctx, db, dir, o)
	if err == nil {
		_, err = fmt.Println("Report:", filepath.Join(dir, page))
	}
	return err
}
