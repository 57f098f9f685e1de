package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/cli/internal/slurm"
	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/provenance"
	"github.com/optbench/optbench/store"
)

// runOnSlurm measures each shard as a task of a job array, with a database of its own, and merges them.
func (a *app) runOnSlurm(ctx context.Context, args []string, cfg *config.Config, o runOptions) error {
	if err := slurm.Available(); err != nil {
		return err
	}
	// This builds, fills the cache and finds bad input once, and not in every task.
	session, err := runner.Open(ctx, cfg, o.Options)
	if err != nil {
		return err
	}
	array, err := a.newArray(session, args, cfg, o)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, filepath.Join(o.Results, store.FileName))
	if err != nil {
		return err
	}
	run, err := runArray(ctx, array, session.Watch(), db, o)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	a.console.Done()
	return o.show(ctx, run, args, cfg)
}

// newArray names the array's folder after all that is measured, so that --resume finds only shards that fit.
func (a *app) newArray(session *runner.Session, args []string, cfg *config.Config, o runOptions) (*slurm.Array, error) {
	self, selfErr := os.Executable()
	here, hereErr := os.Getwd()
	results, resultsErr := filepath.Abs(o.Results)
	if err := cmp.Or(selfErr, hereErr, resultsErr); err != nil {
		return nil, err
	}
	key := xxhash.Sum64String(fmt.Sprint(new(session.Describe()).Conditions().Digest(), cfg.Slurm.Shards))
	array := &slurm.Array{
		Dir: filepath.Join(results, "slurm", fmt.Sprintf("%016x", key)), WorkDir: here, Tasks: cfg.Slurm.Shards, Retries: cfg.Slurm.Retries,
		Options: []string{"--export=ALL"}, Progress: a.console.Progress, Warn: a.console.Warn,
	}
	words := []string{
		slurm.Quote(self), "run --no-build --no-report --resume --allow-failures", fmt.Sprintf(`--shard "$task/%d"`, array.Tasks), `--results "$dir/$task"`,
		"--keep-going=" + strconv.FormatBool(o.KeepGoing),
	}
	if jobs := cmp.Or(o.Jobs, cfg.Jobs); jobs > 0 {
		array.Options, words = append(array.Options, fmt.Sprint("--cpus-per-task=", jobs)), append(words, fmt.Sprint("--jobs ", jobs))
	} else {
		words = append(words, `--jobs "${SLURM_CPUS_ON_NODE:-0}"`) // not every cluster hides the other cores
	}
	for _, path := range args {
		words = append(words, "--", slurm.Quote(path))
	}
	array.Options, array.Command = append(array.Options, cfg.Slurm.Sbatch...), strings.Join(words, " ")
	return array, nil
}

// runArray returns the id of the merged run. If it fails, the array's folder stays.
func runArray(ctx context.Context, array *slurm.Array, watch *provenance.Watch, db *store.Store, o runOptions) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(array.Dir), 0o777); err != nil {
		return 0, err
	}
	held, err := claim.Take(array.Dir + lockSuffix)
	if errors.Is(err, claim.ErrHeld) {
		return 0, fmt.Errorf("another optbench is running the same job array, in %s", array.Dir)
	} else if err != nil {
		return 0, err
	}
	defer held.Remove()
	if err := clearEarlierArrays(ctx, array.Dir, o.Resume); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(array.Dir, 0o777); err != nil {
		return 0, err
	}
	if err := array.Run(ctx); err != nil {
		return 0, fmt.Errorf("%w\nno run is stored; --resume goes on from what the shards have done", err)
	}
	paths := make([]string, array.Tasks)
	for i := range paths {
		paths[i] = filepath.Join(array.Dir, strconv.Itoa(i), store.FileName)
	}
	// The tasks found the checkout built, so only this process can vouch for it.
	change, err := watch.Changed(ctx)
	if err != nil {
		return 0, err
	} else if change != "" {
		return 0, fmt.Errorf("%w: %s; no run is stored", runner.ErrChanged, change)
	}
	if o.Resume {
		watch.Doubt("it was resumed")
	}
	array.Progress("merging", 0, 0)
	merged, err := db.Merge(ctx, paths, store.MergeOptions{Label: o.Label, Provenance: new(watch.Provenance())})
	runs := slices.Concat(merged.Known, merged.Added)
	if err != nil || len(runs) == 0 {
		return 0, fmt.Errorf("merging the shards in %s: %w", array.Dir, cmp.Or(err, errors.New("they hold no finished run")))
	}
	if err := os.RemoveAll(array.Dir); err != nil {
		array.Warn(err.Error())
	}
	return runs[len(runs)-1].ID, nil
}

const lockSuffix = ".lock"

// clearEarlierArrays cancels the jobs that nobody watches any more. Unless it is to resume, it removes their folders.
func clearEarlierArrays(ctx context.Context, own string, resume bool) error {
	entries, err := os.ReadDir(filepath.Dir(own))
	if err != nil {
		return err
	}
	var earlier []string
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(own), entry.Name())
		if _, err := strconv.ParseUint(entry.Name(), 16, 64); err == nil && len(dir) == len(own) && (dir == own || !claim.Held(dir+lockSuffix)) {
			earlier = append(earlier, dir)
		}
	}
	switch {
	case resume && slices.Contains(earlier, own):
		return slurm.Cancel(ctx, own)
	case resume && len(earlier) > 0:
		return fmt.Errorf("the shards in %s cannot be resumed, since the code, config, corpus or number of shards changed; without --resume the run starts afresh", earlier[0])
	}
	for _, dir := range earlier {
		if err := slurm.Cancel(ctx, dir); err != nil {
			return err
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}
