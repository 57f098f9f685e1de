package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/workloads"
)

type corpusOptions struct {
	dir   string
	names []string
	jobs  int
}

func (a *app) corpusCommand() *cobra.Command {
	var o corpusOptions
	cmd := &cobra.Command{
		Use:   "corpus [CONFIG] -o DIR",
		Short: "Write workloads out as .ll files",
		Long:  "Writes each module of each workload as DIR/WORKLOAD/MODULE.ll.",
		Example: `  # Write Go's library as IR under ir/go-std, for other tools to read.
  optbench corpus -o ir --workload go-std`,
		Args: arguments(0, 1),
		RunE: interruptible(func(ctx context.Context, args []string) error { return a.writeCorpus(ctx, args, o) }),
	}
	cmd.Flags().StringVarP(&o.dir, "output", "o", "", "write under `DIR`")
	cmd.Flags().StringArrayVar(&o.names, "workload", nil, "write only the workload `NAME`; may be repeated")
	jobsFlag(cmd, &o.jobs)
	return cmd
}

func (a *app) writeCorpus(ctx context.Context, args []string, o corpusOptions) error {
	if o.dir == "" {
		return errors.New("say where to write, with -o DIR")
	}
	cfg, err := a.loadConfig(args)
	if err != nil {
		return err
	}
	for _, warning := range cfg.Warnings {
		a.console.Warn(warning)
	}
	chosen, err := chooseWorkloads(cfg.Workloads, o.names)
	if err != nil {
		return err
	}
	for _, w := range chosen {
		if !w.IsIR() {
			a.console.Warn("workload " + w.Name + " has sources, and so no IR to write")
			continue
		}
		corpus, err := workloads.Resolve(ctx, w.Spec(), workloads.Options{
			Dir: cfg.Dir, CacheDir: cfg.Cache, Jobs: cmp.Or(o.jobs, cfg.Jobs),
			Progress: func(done, total int) { a.console.Progress("loading "+w.Name, done, total) },
		})
		if err != nil {
			return err
		}
		for _, warning := range corpus.Warnings {
			a.console.Warn(warning)
		}
		dir := filepath.Join(o.dir, folderName(w.Name))
		paths, err := workloads.Export(corpus, dir)
		if err != nil {
			return err
		}
		a.console.Done()
		fmt.Printf("Wrote %s to %s\n", plural(len(paths), "module"), dir)
	}
	return nil
}

func chooseWorkloads(all []config.Workload, names []string) ([]config.Workload, error) {
	var known []string
	var chosen []config.Workload
	for _, w := range all {
		if known = append(known, w.Name); len(names) == 0 || slices.Contains(names, w.Name) {
			chosen = append(chosen, w)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the config has no workload %q%s (it has %s)", name, suggest.Hint(name, known), strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// folderName makes one element of a path, and a different one for each name.
func folderName(name string) string {
	escaped := url.PathEscape(name)
	if rest, ok := strings.CutPrefix(escaped, "."); ok {
		return "%2E" + rest
	}
	return escaped
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
