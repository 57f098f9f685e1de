package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/gate"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/reduce"
)

// regressionOptions are the flags with which `reduce` sets two sides against each other.
type regressionOptions struct {
	gate.Reduction
	config, metric string
	pipelines      []string
	timed          bool // --timeout takes the place of the config's
}

var regressionFlags = []string{"config", "base", "head", "base-dir", "keep", "workload", "module", "metric"}

func (o *regressionOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.pipelines, "pipelines", nil, "reduce a regression from pipeline A to B, given as `A,B`; with --base, one name is enough")
	flags.StringVar(&o.config, "config", "", "take the pipelines from `CONFIG` (default: configs/default.yaml)")
	flags.StringVar(&o.Base, "base", "", "take A from the merge base of `REV` and the head")
	flags.StringVar(&o.Head, "head", "", "take B from `REV`, and not from the working tree")
	flags.StringVar(&o.BaseDir, "base-dir", "", "use `DIR`, a checkout of the merge base that is built already")
	flags.StringVar(&o.Keep, "keep", "", "build the base in `DIR` and keep it, so that builds are incremental")
	flags.StringVar(&o.Workload, "workload", "", "in place of FILE, take a module of the workload `NAME`")
	flags.StringVar(&o.Module, "module", "", "take the workload's module `NAME`")
	flags.StringVar(&o.metric, "metric", string(metric.Instructions), "keep B worse in the count or size `KEY`")
}

// check finds the mistakes in the flags and arguments.
func (o *regressionOptions) check(cmd *cobra.Command, files int, hasCommand bool) error {
	o.timed = cmd.Flags().Changed("timeout")
	if !cmd.Flags().Changed("pipelines") {
		if at := slices.IndexFunc(regressionFlags, cmd.Flags().Changed); at >= 0 {
			return fmt.Errorf("--%s is for a regression, which needs --pipelines", regressionFlags[at])
		}
		return nil
	}
	if len(o.pipelines) == 1 && o.Base != "" {
		o.pipelines = append(o.pipelines, o.pipelines[0])
	}
	switch {
	case len(o.pipelines) != 2 || slices.Contains(o.pipelines, ""):
		return errors.New("--pipelines takes two names, as in --pipelines O1,O2, or one with --base")
	case hasCommand || cmd.Flags().Changed("passes"):
		return errors.New("--pipelines takes the place of passes and of a command")
	case o.Base == "" && o.Head+o.BaseDir+o.Keep != "":
		return errors.New("--head, --base-dir and --keep need --base")
	case o.BaseDir != "" && o.Keep != "":
		return errors.New("--base-dir and --keep exclude each other")
	case files > 1 || (files == 1) == (o.Workload != "") || (files == 1 && o.Module != ""):
		return errors.New("give either one FILE, or --workload and --module")
	case !metric.Key(o.metric).Metric().Static():
		return fmt.Errorf("--metric takes a count or size of a function: one of %s", metric.Keys(metric.Metric.Static))
	}
	return nil
}

func (a *app) reduceRegression(ctx context.Context, o reduceOptions) error {
	r := o.regression
	var paths []string
	if r.config != "" {
		paths = []string{r.config}
	}
	if o.Optnone { // as a variable it also holds for the configs of other commits
		if err := os.Setenv("OPTBENCH_OPTNONE", string(config.OptimizeOptnone)); err != nil {
			return err
		}
	}
	cfg, err := a.loadConfig(paths)
	if err != nil {
		return err
	}
	if r.timed {
		cfg.Timeout = config.Duration(o.Timeout)
	}
	a.listen(&r.Options.Options)
	r.Results, r.Pipelines = "results", [2]string(r.pipelines)
	r.Regression = reduce.RegressionOptions{Name: o.Name, Text: o.Text, Function: o.Function, Metric: metric.Key(r.metric), Progress: a.console.Progress}
	reduced, stopped := gate.Reduce(ctx, cfg, r.Reduction)
	a.console.Done()
	if errors.Is(stopped, reduce.ErrNoRegression) {
		_, err := fmt.Printf("Nothing to reduce: %v.\n", stopped)
		return err
	} else if reduced.Text == nil {
		return stopped
	}
	err = o.deliver(reduced.Text, func(o reduceOptions) string { return r.describe(reduced, o.output) })
	return cmp.Or[error](err, stopped, exitError{exitFinding, errors.New("found and reduced: a regression")})
}

func (o regressionOptions) describe(r reduce.Regression, path string) string {
	base, head := o.pipelines[0], o.pipelines[1]
	if o.Base != "" {
		base, head = "the base's "+base, "the head's "+head
	}
	subject := "@" + r.Function
	if r.WholeModule {
		subject += " with its callees"
	}
	label := metric.Key(o.metric).Metric().Label
	account := fmt.Sprintf("%s of %s: %d under %s, and %d under %s.\n\nReduced from %d to %s, in %s. There it has %d under %s, and %d under %s",
		label, subject, r.Found[0], base, r.Found[1], head, r.Instructions[0], plural(r.Instructions[1], "instruction"), path, r.Left[0], base, r.Left[1], head)
	if r.Pass != "" {
		account += " (pass " + r.Pass + ")"
	}
	return account + ".\n"
}
