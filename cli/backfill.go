package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/console"
	"github.com/optbench/optbench/gate"
	"github.com/optbench/optbench/store"
)

func (a *app) backfillCommand() *cobra.Command {
	var span gate.Span
	var noReport bool
	cmd := &cobra.Command{
		Use:   "backfill [CONFIG] --range A..B",
		Short: "Measure past commits",
		Long: `Measures the commits that B has and A lacks, parents first, on today's corpus. Each is
built in a temporary checkout. A commit with a stored run is left as it is, and one that
does not build is skipped. It exits 1 if a pass failed in any, and 3 if none was measured.`,
		Example: `  # Draw the trend since a release, from every tenth commit of main.
  optbench backfill --range v1.0.0..main --first-parent --every 10`,
		Args: arguments(0, 1),
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		switch {
		case span.Range == "":
			return usageError(cmd, errors.New("--range must name the commits, as in --range v1.0..main"))
		case span.Every < 1:
			return usageError(cmd, errors.New("--every takes a number from 1 up"))
		}
		return a.backfill(ctx, args, span, noReport)
	})
	cmd.Flags().StringVar(&span.Range, "range", "", "measure the commits `A..B`, as git reads that")
	cmd.Flags().BoolVar(&span.FirstParent, "first-parent", false, "leave out the commits of merged branches")
	cmd.Flags().IntVar(&span.Every, "every", 1, "measure only every `N`th commit, counting back from the newest")
	cmd.Flags().BoolVar(&noReport, "no-report", false, "leave the HTML report as it is")
	a.trackingFlags(cmd, &span.Options)
	return cmd
}

func (a *app) backfill(ctx context.Context, args []string, span gate.Span, noReport bool) error {
	cfg, err := a.loadConfig(args)
	if err != nil {
		return err
	}
	out := console.New(os.Stdout) // subjects may hold anything
	tally, failing := map[string]int{}, 0
	err = gate.Backfill(ctx, cfg, span, func(step gate.Step) {
		a.console.Done()
		outcome, detail := "measured", fmt.Sprint("run ", step.RunID)
		if step.Skipped != nil {
			a.console.Warn(fmt.Sprintf("skipping %s: %v", step.Commit, step.Skipped))
			outcome = "skipped"
			detail, _, _ = strings.Cut(step.Skipped.Error(), "\n")
		} else if step.Reused {
			outcome = "stored"
		}
		if tally[outcome]++; step.Failures > 0 {
			detail, failing = detail+", "+plural(int(step.Failures), "failure"), failing+1
		}
		out.Print(fmt.Sprintf("%-8s  %s (%s)", outcome, step.Commit, detail))
	})
	if err != nil {
		return unjudged(err)
	}
	fmt.Printf("%d measured, %d already stored, %d skipped.\n", tally["measured"], tally["stored"], tally["skipped"])
	if !noReport {
		err = withStore(ctx, span.Results, func(db *store.Store) error { return writeReport(ctx, db, span.Results) })
	}
	if err == nil && failing > 0 {
		err = exitError{exitFinding, fmt.Errorf("passes failed in %s", plural(failing, "commit"))}
	}
	return err
}
