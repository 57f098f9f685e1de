package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/scaffold"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

const defaultConfig = scaffold.ConfigPath

// loadConfig reads the config that an optional argument names.
func (a *app) loadConfig(args []string) (*config.Config, error) {
	if len(args) > 0 {
		cfg, err := config.Load(args[0], os.Environ())
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; `optbench init` writes a config to start from", err)
		}
		return cfg, err
	}
	if _, err := os.Lstat(defaultConfig); !errors.Is(err, fs.ErrNotExist) {
		return config.Load(defaultConfig, os.Environ())
	}
	if own := a.ownPasses(); len(own) > 0 && os.Getenv("OPTBENCH_PIPELINES") == "" {
		return nil, fmt.Errorf("there is no %s, and the built-in config runs none of this program's own passes, such as %s; "+
			"name a config, or write one with `%s init`", defaultConfig, own[0], programName())
	}
	a.console.Print("there is no " + defaultConfig + ", and no config is named, so the built-in one is used")
	return builtinConfig()
}

// ownPasses returns the names of those that were given to [Main].
func (a *app) ownPasses() []string {
	var names []string
	for _, info := range a.registry.Passes()[len(passes.Builtin().Passes()):] {
		names = append(names, info.Name)
	}
	return names
}

// programName is what the user calls this program, which need not be optbench.
func programName() string { return filepath.Base(os.Args[0]) }

func resultsFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "results", "results", "keep the database and the report in `DIR`")
}

// inputFlags are those of every command that reads the config's workloads.
func inputFlags(cmd *cobra.Command, keepGoing *bool) {
	cmd.Flags().BoolVar(keepGoing, "keep-going", false, "leave out the files that cannot be read, and list them")
	// As a variable it also holds for the configs of other commits, and in the shards of a job array.
	cmd.Flags().BoolFunc("optnone", "optimise functions marked optnone too", func(text string) error {
		choice := config.SkipOptnone
		if on, err := strconv.ParseBool(text); err != nil {
			return errors.New("it takes true or false")
		} else if on {
			choice = config.OptimizeOptnone
		}
		return os.Setenv("OPTBENCH_OPTNONE", string(choice))
	})
}

// withStore lends the database of a results folder, and never creates one.
func withStore(ctx context.Context, results string, use func(*store.Store) error) error {
	db, err := store.OpenExisting(ctx, filepath.Join(results, store.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s holds no results: measure with `optbench run`, or name another folder with --results", results)
	} else if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// jobsFlag leaves 0 if the flag is not given.
func jobsFlag(cmd *cobra.Command, into *int) {
	cmd.Flags().VarP((*jobCount)(into), "jobs", "j", "work on `N` things at once (default: one for each core)")
}

type jobCount int

func (j *jobCount) String() string { return strconv.Itoa(int(*j)) }

func (j *jobCount) Type() string { return "int" }

func (j *jobCount) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > config.MaxJobs {
		return fmt.Errorf("it takes a number from 1 to %d, or 0 for the default", config.MaxJobs)
	}
	*j = jobCount(n)
	return nil
}
