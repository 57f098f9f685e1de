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
	"github.com/optbench/optbench/internal/suggest"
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
		Long: `optbench tells you whether a change to a compiler made its code larger, slower or
wrong, in which function, and because of which pass.

To begin, in your compiler's repository or an empty folder: optbench init && optbench run`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          knownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetVersionTemplate("optbench {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false // each group is in the order of use
	addGroup(root, "Set up:", a.initCommand(), a.collectCommand(), a.corpusCommand())
	addGroup(root, "Measure:", a.runCommand(), a.gateCommand(), a.backfillCommand(), a.mergeCommand())
	addGroup(root, "See the results:", a.compareCommand(), a.diffCommand(), a.reportCommand(), a.runsCommand(), a.exportCommand())
	addGroup(root, "Find the cause:", a.bisectCommand(), a.explainCommand(), a.reduceCommand(), a.ablateCommand())
	addGroup(root, "Work on passes:", a.passesCommand(), a.optCommand(), a.checkCommand())
	const other = "Other:"
	addGroup(root, other, a.pruneCommand(), a.versionCommand(), a.workerCommand())
	root.SetHelpCommandGroupID(other)
	root.SetCompletionCommandGroupID(other)
	return root
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// knownCommand refuses any argument that is left to the root, since it named no command.
func knownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	return fmt.Errorf("unknown command %q%s\nsee `%s --help`", args[0], suggest.Hint(args[0], names), root.Name())
}

// flagError blames a misspelt command, and not the flags that follow it.
func flagError(cmd *cobra.Command, err error) error {
	if !cmd.HasParent() && cmd.Flags().NArg() > 0 {
		return knownCommand(cmd, cmd.Flags().Args())
	}
	return usageError(cmd, err)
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
