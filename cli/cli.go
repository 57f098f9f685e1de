// Package cli is the optbench command line. A program with passes of its own
// gets the whole tool, worker included, from one call:
//
//	func main() { cli.Main(myPass) }
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/console"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

// The exit codes.
const (
	exitOK          = 0
	exitFinding     = 1
	exitTrouble     = 2 // bad usage, config or input, or the environment failed
	exitUnjudged    = 3 // there was nothing to compare
	exitInterrupted = 130
)

// An exitError ends the program with another code than exitTrouble.
type exitError struct {
	code int
	error
}

// An app is what the commands share.
type app struct {
	registry *passes.Registry
	console  *console.Console
}

// Main runs the command that the program's arguments name, and exits.
// The extra passes can be used wherever the built-in ones can.
func Main(extra ...pass.Info) { MainWith(extra) }

// MainWith is like [Main], with presets too. Each may use the passes, and the presets before it.
func MainWith(extra []pass.Info, presets ...passes.Preset) {
	registry, err := passes.Builtin().With(extra...)
	for _, preset := range presets {
		if err == nil {
			registry, err = registry.WithPreset(preset)
		}
	}
	a := &app{registry: registry, console: console.New(os.Stderr)}
	if err == nil {
		err = a.root().Execute()
	}
	if err == nil {
		os.Exit(exitOK)
	}
	a.console.Error(err)
	if exit, ok := errors.AsType[exitError](err); ok {
		os.Exit(exit.code)
	}
	os.Exit(exitTrouble)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "optbench",
		Short: "Benchmark compiler optimisers, and track their regressions",
		Long: `optbench optimises large corpora of real functions under several pipelines, and
records instruction counts, compile times and code sizes from commit to commit.

To begin: optbench init && optbench run`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("optbench {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		a.backfillCommand(),
		a.bisectCommand(),
		a.ablateCommand(),
		a.checkCommand(),
		a.collectCommand(),
		a.compareCommand(),
		a.corpusCommand(),
		a.diffCommand(),
		a.explainCommand(),
		a.exportCommand(),
		a.gateCommand(),
		a.initCommand(),
		a.mergeCommand(),
		a.optCommand(),
		a.passesCommand(),
		a.pruneCommand(),
		a.reduceCommand(),
		a.reportCommand(),
		a.runCommand(),
		a.runsCommand(),
		a.versionCommand(),
		a.workerCommand(),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee `%s --help`", err, cmd.UseLine(), cmd.CommandPath())
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("an argument is missing"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected %q", strings.Join(args[most:], " ")))
		}
		return nil
	}
}

// interruptible gives a command a context that Ctrl-C cancels, so that it can
// tidy up. A second Ctrl-C ends the program at once.
func interruptible(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signals = append(signals, syscall.SIGHUP)
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), signals...)
		defer stop()
		context.AfterFunc(ctx, stop)
		err := run(ctx, args)
		if err != nil && ctx.Err() != nil {
			return exitError{exitInterrupted, errors.New("interrupted")}
		}
		return err
	}
}
