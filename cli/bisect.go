package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/console"
	"github.com/optbench/optbench/gate"
	"github.com/optbench/optbench/report"
)

func (a *app) bisectCommand() *cobra.Command {
	var search gate.Search
	cmd := &cobra.Command{
		Use:   "bisect [CONFIG] --good A --bad B",
		Short: "Find the first commit that fails the gate",
		Long: `Finds the first commit after A that fails the gate against A, and shows why it does.
Commits are built in a temporary checkout, unless they have a stored run, and one that
does not build is skipped. It exits 3 if B passes, or if the culprit hides among skipped commits.
Where the config has no limit on the metric or function that is asked for, any growth is bad.`,
		Example: `  # Which commit since the release made the code larger?
  optbench bisect --good v1.0.0 --bad main --metric code_bytes

  # Which one made this function grow?
  optbench bisect --good v1.0.0 --function sqlite3VdbeExec`,
		Args: arguments(0, 1),
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		if search.Good == "" {
			return usageError(cmd, errors.New("--good must name a commit from before the regression"))
		}
		cfg, err := a.loadConfig(args)
		if err != nil {
			return err
		}
		culprit, err := gate.Bisect(ctx, cfg, search)
		if a.console.Done(); err != nil {
			return unjudged(err)
		}
		out := console.New(os.Stdout) // subjects may hold anything
		out.Print(fmt.Sprintf("The first bad commit is %s %s", culprit.Commit.SHA, culprit.Commit.Subject))
		for _, commit := range culprit.Skipped {
			out.Print(fmt.Sprint("Skipped on the way: ", commit))
		}
		fmt.Println()
		return culprit.Verdict.Write(os.Stdout, report.Text)
	})
	cmd.Flags().StringVar(&search.Good, "good", "", "`REV` is from before the regression")
	cmd.Flags().StringVar(&search.Bad, "bad", "HEAD", "`REV` has the regression")
	cmd.Flags().StringVar(&search.Metric, "metric", "", "look only for growth of the metric `KEY`, or for a failure")
	cmd.Flags().StringVar(&search.Workload, "workload", "", "look only at the workload `NAME`")
	cmd.Flags().StringVar(&search.Pipeline, "pipeline", "", "look only at the pipeline `NAME`")
	cmd.Flags().StringVar(&search.Function, "function", "", "look only at the function `NAME`")
	a.trackingFlags(cmd, &search.Options)
	return cmd
}
