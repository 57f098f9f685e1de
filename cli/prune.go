package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/store"
)

func (a *app) pruneCommand() *cobra.Command {
	var o store.PruneOptions
	var results string
	var days int
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Drop the per-function results of old runs, and keep their trends",
		Long: `Old runs keep their totals, but can no longer be compared, exported or used as a
gate's baseline. The latest runs are spared, and so are those with a label, the last
of each workload and pipeline, and any that is going on. Unfinished runs and unmerged
shards are removed once they are a week old.`,
		Example: `  # See what would go if only the latest 50 runs were kept whole, and then do it.
  optbench prune --keep 50 --dry-run
  optbench prune --keep 50`,
		Args: arguments(0, 0),
		RunE: interruptible(func(ctx context.Context, _ []string) error {
			const mostDays = 100_000
			if o.Keep < 0 || days < 0 {
				return errors.New("--keep and --keep-days take a number from 0 up")
			}
			o.Younger = time.Duration(min(days, mostDays)) * 24 * time.Hour
			return withStore(ctx, results, func(db *store.Store) error { return a.prune(ctx, db, o) })
		}),
	}
	cmd.Flags().IntVar(&o.Keep, "keep", 20, "spare the latest `N` runs")
	cmd.Flags().IntVar(&days, "keep-days", 0, "also spare the runs of the last `N` days")
	cmd.Flags().BoolVar(&o.Labelled, "labelled", false, "prune runs that have a label too")
	cmd.Flags().BoolVar(&o.Partial, "partial", false, "remove unfinished runs and unmerged shards of any age")
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "say what would be done, and change nothing")
	resultsFlag(cmd, &results)
	return cmd
}

func (a *app) prune(ctx context.Context, db *store.Store, o store.PruneOptions) error {
	pruned, err := db.Prune(ctx, o)
	if err != nil {
		return err
	}
	dropped, removed := "Dropped", "Removed"
	if o.DryRun {
		dropped, removed = "Would drop", "Would remove"
	}
	if len(pruned.Runs) > 0 {
		fmt.Printf("%s the detail of %s.\n", dropped, spellRuns(pruned.Runs))
	} else {
		fmt.Printf("No run has detail to drop, with --keep %d.\n", o.Keep)
	}
	if len(pruned.Removed) > 0 {
		fmt.Printf("%s what is unfinished or a shard: %s.\n", removed, spellRuns(pruned.Removed))
	}
	if pruned.Labelled > 0 {
		fmt.Printf("Spared for a label: %s. --labelled includes those.\n", plural(pruned.Labelled, "run"))
	}
	if pruned.Note != "" {
		a.console.Warn(pruned.Note)
	} else if !o.DryRun {
		fmt.Printf("The database went from %.1f MB to %.1f MB.\n", float64(pruned.BytesBefore)/1e6, float64(pruned.BytesAfter)/1e6)
	}
	return nil
}
