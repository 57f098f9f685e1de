package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

type runOptions struct {
	runner.Options
	noReport      bool
	allowFailures bool
	on            string
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [CONFIG]",
		Short: "Measure, store the results, print a summary and write the report",
		Long: `Measures every function of the config's workloads under each of its pipelines.
Without CONFIG it reads configs/default.yaml, or a built-in copy if that is missing.
It exits 1 if a pass crashed, hung, broke the IR or changed what a function does.`,
		Example: `  # Measure what configs/default.yaml says.
  optbench run

  # Measure before and after an edit, and see what changed.
  optbench run bench.yaml --label before
  optbench run bench.yaml --label after
  optbench compare before after`,
		Args: arguments(0, 1),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.run(ctx, args, o) }),
	}
	cmd.Flags().StringVar(&o.Label, "label", "", "give the run a `NAME`")
	cmd.Flags().BoolVar(&o.noReport, "no-report", false, "leave the HTML report as it is")
	inputFlags(cmd, &o.KeepGoing)
	cmd.Flags().BoolVar(&o.Resume, "resume", false, "finish an unfinished run of the same code, config and corpus")
	cmd.Flags().Var((*shardFlag)(&o.Shard), "shard", "measure only share `I/N` of the corpus, with I from 0, for merge to join")
	cmd.Flags().StringVar(&o.on, "on", "", "with `slurm`, measure the shards as a job array, and merge them")
	cmd.Flags().BoolVar(&o.Built, "no-build", false, "take the checkout as built, and do not run the config's build")
	cmd.Flags().BoolVar(&o.allowFailures, "allow-failures", false, "exit 0 once the run is stored, even if a pass failed")
	jobsFlag(cmd, &o.Jobs)
	resultsFlag(cmd, &o.Results)
	return cmd
}

func (a *app) run(ctx context.Context, args []string, o runOptions) error {
	if err := store.Available(); err != nil {
		return err
	}
	cfg, err := a.loadConfig(args)
	if err != nil {
		return err
	}
	a.listen(&o.Options)
	switch {
	case o.on == "":
	case o.on != "slurm":
		return fmt.Errorf("--on takes slurm, not %q", o.on)
	case o.Shard.Count > 0:
		return errors.New("--on slurm runs every shard, and so takes no --shard; slurm.shards in the config says how many")
	default:
		return a.runOnSlurm(ctx, args, cfg, o)
	}
	outcome, err := runner.Run(ctx, cfg, o.Options)
	if err != nil {
		return err
	}
	a.console.Done()
	if o.Shard.Count > 0 {
		fmt.Printf("Shard %s is stored in %s, with %s. `optbench merge` joins the shards into a run.\n", o.Shard, o.Results, plural(outcome.Results, "result"))
		return o.findings("shard "+o.Shard.String(), int64(outcome.Failures))
	}
	return o.show(ctx, outcome.RunID, args, cfg)
}

// show prints the summary of a new run, writes the report, and returns any finding.
func (o runOptions) show(ctx context.Context, run int64, args []string, cfg *config.Config) error {
	var failures int64
	err := withStore(ctx, o.Results, func(db *store.Store) error {
		all, err := db.Series(ctx, run)
		if err != nil {
			return err
		}
		for _, series := range all {
			failures += series.Failed
		}
		return showRun(ctx, db, run, o.Results, o.noReport, o.measurement(ctx, run, args, cfg))
	})
	if err != nil {
		return fmt.Errorf("run %d is stored, but showing it failed: %w", run, err)
	}
	return o.findings(fmt.Sprint("run ", run), failures)
}

func (o runOptions) findings(subject string, failures int64) error {
	if failures == 0 || o.allowFailures {
		return nil
	}
	return exitError{exitFinding, fmt.Errorf("%s has %s", subject, plural(int(failures), "failure"))}
}

type shardFlag store.Shard

func (s *shardFlag) Type() string { return "shard" }

func (s *shardFlag) String() string {
	if s.Count == 0 {
		return ""
	}
	return store.Shard(*s).String()
}

func (s *shardFlag) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	switch {
	case indexErr != nil || countErr != nil:
		return errors.New("it takes I/N, such as 0/4 for the first of four")
	case count < 1 || count > runner.MaxShards:
		return fmt.Errorf("there may be from 1 to %d shards", runner.MaxShards)
	case index < 0 || index >= count:
		return fmt.Errorf("shards count from 0, so these are 0/%d to %d/%[1]d", count, count-1)
	}
	*s = shardFlag{index, count}
	return nil
}

// listen has the console hear of the work.
func (a *app) listen(o *runner.Options) {
	o.Listeners = progress.Listeners{Progress: a.console.Progress, Warn: a.console.Warn, Output: a.console.Print}
	o.BuildOutput = a.console
}
