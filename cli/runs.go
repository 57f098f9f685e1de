package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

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
		Example: `  # Find the ids of two runs, and compare them.
  optbench runs
  optbench compare 3 7`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			list := report.Runs
			if asJSON {
				list = report.RunsJSON
			}
			return withStore(cmd.Context(), results, func(db *store.Store) error {
				if err := list(cmd.Context(), os.Stdout, db); err != nil {
					return err
				}
				return a.warnOfPartials(cmd.Context(), db)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	resultsFlag(cmd, &results)
	return cmd
}

// warnOfPartials keeps them off standard output, where a script would take them for runs.
func (a *app) warnOfPartials(ctx context.Context, db *store.Store) error {
	partials, err := db.Partials(ctx)
	for _, p := range partials {
		name, state := fmt.Sprint("run ", p.ID), "is unfinished; the next run removes it"
		if p.Label != "" {
			name += fmt.Sprintf(" %q", p.Label)
		}
		if p.Shard.Count > 0 {
			name += ", shard " + p.Shard.String()
		}
		switch {
		case !p.Finished.IsZero():
			state = "is not merged; `merge` joins it with the other shards"
		case p.Live:
			state = "is going on"
		case p.Resumable:
			state = "is unfinished; `run --resume` finishes it, and `prune --partial` removes it"
		}
		a.console.Warn(fmt.Sprintf("%s (%s UTC, %s) %s", name, p.Started.Format("2006-01-02 15:04"), plural(int(p.Results), "result"), state))
	}
	return err
}

// spellRuns gives their ids, as in "runs 1-4, 7".
func spellRuns(runs []store.Run) string {
	var ids []int64
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	if slices.Sort(ids); len(ids) == 1 {
		return fmt.Sprint("run ", ids[0])
	}
	var ranges []string
	for first := 0; first < len(ids); {
		last := first
		for last+1 < len(ids) && ids[last+1] == ids[last]+1 {
			last++
		}
		if ranges = append(ranges, fmt.Sprint(ids[first])); last > first {
			ranges[len(ranges)-1] += fmt.Sprint("-", ids[last])
		}
		first = last + 1
	}
	return "runs " + strings.Join(ranges, ", ")
}
