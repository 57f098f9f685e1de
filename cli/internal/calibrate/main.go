// Command calibrate measures how well the gate judges costs on this machine:
//
//	go run ./cli/internal/calibrate [-only REGEXP]
//
// In a temporary git repository, and while it loads the machine itself, it gates
// a commit against itself and counts the false alarms. Then it gates a commit
// that is slower by a known share, and counts how often that is caught.
//
// The program is also the optbench that it runs, and the optimiser under test.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/optbench/optbench/cli"
)

var (
	only      = flag.String("only", "", "run the trials whose names match a `regexp`")
	most      = flag.Int("most", 100, "gates of each kind in a trial, at most")
	command   = flag.String("command", "", "the `words` of the command that is timed, with {in} and {out} (default: optbench opt)")
	limit     = flag.String("limit", "2%", "the gate's limit on compile time")
	functions = flag.Int("functions", 100, "synthetic functions in the workload")
	loaders   = flag.Int("load", 1, "threads that load the machine meanwhile")
)

func main() {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		if os.Args[1] == "slowed" {
			os.Exit(slowed(os.Args[2], os.Args[3] == "2", os.Args[4:]))
		}
		cli.Main(stopwatch, dawdle, toiler)
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := calibrate(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

func calibrate(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	for range *loaders {
		go load()
	}
	fmt.Printf(rowFormat, "trial", "planted", "gates", "failed", "exit 3", "traced", "undecided", "mean change", "deviation", "median visible", "took")
	var errs []error
	for _, t := range trials(self) {
		if wanted.MatchString(t.name) && ctx.Err() == nil {
			errs = append(errs, t.run(ctx, self))
		}
	}
	return errors.Join(errs...)
}
