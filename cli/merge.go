package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/store"
)

type mergeOptions struct {
	store.MergeOptions
	results  string
	noReport bool
}

func (a *app) mergeCommand() *cobra.Command {
	var o mergeOptions
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the shards and runs of other results folders into this one",
		Long: `Makes one run of each complete set of shards, and copies every other finished run.
It only reads the folders, and adds nothing twice. It exits 2 if a shard is missing
or does not match the others.`,
		Example: `  # Measure half of the corpus on each of two machines, and join the halves.
  optbench run --shard 0/2 --results first
  optbench run --shard 1/2 --results second
  optbench merge first second`,
		Args: arguments(1, 1<<30),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.merge(ctx, args, o) }),
	}
	cmd.Flags().StringVar(&o.Label, "label", "", "give a run made of shards this `NAME`, and not theirs")
	cmd.Flags().BoolVar(&o.noReport, "no-report", false, "leave the HTML report as it is")
	resultsFlag(cmd, &o.results)
	return cmd
}

func (a *app) merge(ctx context.Context, dirs []string, o mergeOptions) error {
	paths, err := databasesIn(dirs)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, filepath.Join(o.results, store.FileName))
	if err != nil {
		return err
	}
	merged, err := db.Merge(ctx, paths, o.MergeOptions)
	for _, note := range merged.Notes {
		a.console.Warn(note)
	}
	if err == nil && len(merged.Added)+len(merged.Known) == 0 {
		err = errors.New("there is no finished run or shard to merge")
	}
	return errors.Join(err, showMerged(ctx, db, merged, o), db.Close())
}

// databasesIn also takes the path of a database itself.
func databasesIn(dirs []string) (paths []string, err error) {
	for _, path := range dirs {
		if filepath.Base(path) == "lost+found" {
			continue // `merge /volume/*` finds it on any ext4 volume
		}
		if info, statErr := os.Stat(path); statErr != nil || info.IsDir() {
			dir := path
			path = filepath.Join(dir, store.FileName)
			if _, statErr := os.Stat(path); errors.Is(statErr, fs.ErrNotExist) {
				err = errors.Join(err, fmt.Errorf("%s holds no results: it has no %s", dir, store.FileName))
			}
		}
		paths = append(paths, path)
	}
	return paths, err
}

func showMerged(ctx context.Context, db *store.Store, merged store.Merged, o mergeOptions) error {
	for _, run := range merged.Added {
		if len(run.Parts) > 0 && run.Parts[0].Shard.Count > 0 {
			fmt.Printf("Added run %d, made of %s.\n", run.ID, plural(run.Parts[0].Shard.Count, "shard"))
		} else {
			fmt.Printf("Added run %d.\n", run.ID)
		}
	}
	if len(merged.Known) > 0 {
		fmt.Printf("Merged before: %s.\n", spellRuns(merged.Known))
	}
	if len(merged.Added) == 0 {
		return nil
	}
	fmt.Println()
	return showRun(ctx, db, merged.Added[len(merged.Added)-1].ID, o.results, o.noReport, nil)
}
