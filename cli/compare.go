package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/store"
)

func (a *app) compareCommand() *cobra.Command {
	var format report.Format
	var results string
	var top int
	var byModule bool
	var traced []string
	cmd := &cobra.Command{
		Use:   "compare [BASE [HEAD]]",
		Short: "Compare two stored runs, or two pipelines of one",
		Long: `Compares two stored runs, each named by its id, its label or a git revision.
HEAD defaults to the latest run, and BASE to the run before it; after a gate, they
are its two sides. With --pipelines, one name is enough. It exits 3 if nothing is
comparable; only the gate fails on a regression.`,
		Example: `  # What changed between the last two runs?
  optbench compare

  # What does the pipeline O2 gain over O1, in the latest run?
  optbench compare --pipelines O1,O2

  # Write up a release against main, for a comment.
  optbench compare v1.2.0 main --format markdown`,
		Args: arguments(0, 2),
	}
	sides := sideFlags(cmd)
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		o, err := sides(ctx, args)
		if err != nil {
			return err
		}
		o.Format, o.Top, o.ByModule = format, top, byModule
		if top < 1 {
			return usageError(cmd, errors.New("--top takes a number from 1 up"))
		}
		return unjudged(withStore(ctx, results, func(db *store.Store) error {
			if o.Trace, err = a.tracer(ctx, db, results, traced); err != nil {
				return err
			}
			return report.Compare(ctx, os.Stdout, db, o)
		}))
	})
	cmd.Flags().IntVar(&top, "top", 10, "list `N` functions of each kind in text and Markdown")
	cmd.Flags().BoolVar(&byModule, "by-module", false, "also add up the functions of each module that changed")
	cmd.Flags().StringArrayVar(&traced, "trace", nil, "run the opt and whole-module pipelines of `CONFIG` again to name their passes; repeat it if the runs had two")
	formatFlag(cmd, &format)
	resultsFlag(cmd, &results)
	return cmd
}

// sideFlags adds the flags that choose what is compared. The function that it returns reads them, and BASE and HEAD.
func sideFlags(cmd *cobra.Command) func(ctx context.Context, args []string) (report.CompareOptions, error) {
	var o report.CompareOptions
	pipelines := cmd.Flags().StringSlice("pipelines", nil, "compare the two pipelines `A,B`")
	cmd.Flags().BoolVar(&o.ByName, "by-name", false, "compare functions even if their input changed")
	return func(ctx context.Context, args []string) (report.CompareOptions, error) {
		if names := *pipelines; cmd.Flags().Changed("pipelines") {
			if len(names) != 2 || slices.Contains(names, "") {
				return o, usageError(cmd, errors.New("--pipelines takes two names, as in --pipelines O1,O2"))
			}
			o.BasePipeline, o.HeadPipeline = names[0], names[1]
		}
		args = append(args, "", "")
		o.Base, o.Head = args[0], args[1]
		o.Resolve = func(revision string) string { return git.Repo{}.Resolve(ctx, revision) }
		return o, nil
	}
}

// unjudged gives its exit code to an error that says that there was nothing to compare.
func unjudged(err error) error {
	if errors.Is(err, report.ErrCannotJudge) {
		return exitError{exitUnjudged, err}
	}
	return err
}

func formatFlag(cmd *cobra.Command, into *report.Format) {
	*into = report.Text
	cmd.Flags().Var((*formatName)(into), "format", "print as `FORMAT`: text, markdown, json or csv")
}

type formatName report.Format

func (f *formatName) String() string { return string(*f) }

func (f *formatName) Type() string { return "string" }

func (f *formatName) Set(name string) error {
	if !slices.Contains([]report.Format{report.Text, report.Markdown, report.JSON, report.CSV}, report.Format(name)) {
		return errors.New("it takes text, markdown, json or csv")
	}
	*f = formatName(name)
	return nil
}
