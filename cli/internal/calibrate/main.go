// Command calibrate measures how well the gate judges time on this machine:
//
//	go run ./cli/internal/calibrate
//
// In a temporary git repository, and while it loads the machine itself, it gates
// a commit against itself and counts the false alarms. Then it gates a commit
// that is slower by a known share, and counts how often that is caught. It does
// so for the built-in engine, and for a command.
//
// The program is also the optbench that it runs, and the optimiser under test.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/optbench/optbench/cli"
)

var (
	same        = flag.Int("same", 100, "gates of a commit against itself, with the built-in engine")
	slower      = flag.Int("slower", 20, "gates of the planted slowdown, with the built-in engine")
	commandSame = flag.Int("command-same", 10, "like -same, with a command")
	commandSlow = flag.Int("command-slower", 5, "like -slower, with a command")
	command     = flag.String("command", "", "the command's `words`, with {in} and {out} (default: optbench opt)")
	planted     = flag.Int("planted", 5, "the slowdown, in percent")
	limit       = flag.String("limit", "2%", "the gate's limit on compile time")
	functions   = flag.Int("functions", 100, "synthetic functions in the workload")
	loaders     = flag.Int("load", 1, "threads that load the machine meanwhile")
)

func main() {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		if os.Args[1] == "slowed" {
			os.Exit(slowed(os.Args[2], os.Args[3:]))
		}
		cli.Main(stopwatch, dawdle)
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
	for range *loaders {
		go load()
	}
	words := strings.Fields(*command)
	if len(words) == 0 {
		words = []string{self, "opt", "--jobs=1", "{in}", "-o", "{out}"}
	}
	builtin := engine{"built-in", self, *same, *slower, func(percent int) string {
		return fmt.Sprintf(`passes: [stopwatch, O2, "dawdle<percent=%d>"]`, percent)
	}}
	external := engine{"command", self, *commandSame, *commandSlow, func(percent int) string {
		list, _ := json.Marshal(append([]string{self, "slowed", strconv.Itoa(percent)}, words...)) // strings always encode
		return "command: " + string(list)
	}}
	fmt.Printf("%-9s %-8s %7s %7s %10s %14s %10s %14s %7s\n",
		"engine", "planted", "gates", "failed", "undecided", "mean change", "deviation", "median visible", "took")
	return errors.Join(builtin.calibrate(ctx), external.calibrate(ctx))
}

// An engine is one kind of pipeline under test.
type engine struct {
	name         string
	optbench     string
	same, slower int
	pipeline     func(percent int) string // as YAML
}

// calibrate returns an error if more than 1 in 100 gates is a false alarm, or more than 1 in 20 a miss.
func (e engine) calibrate(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "optbench-calibrate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	alarms, err := e.trials(ctx, dir, 0, e.same, "HEAD")
	if err != nil {
		return err
	}
	caught, err := e.trials(ctx, dir, *planted, e.slower, "HEAD~1")
	if err == nil && (100*alarms > e.same || 20*(e.slower-caught) > e.slower) {
		err = fmt.Errorf("%s: %d false alarms in %d gates, and %d of %d slowdowns caught", e.name, alarms, e.same, caught, e.slower)
	}
	return err
}

// commit makes a commit whose pipeline is slowed by so many percent.
func (e engine) commit(ctx context.Context, dir string, percent int) error {
	// The build does nothing, and tells the gate that the command is the repository's own.
	config := fmt.Sprintf(`workloads: [{name: scalar, generate: {kind: scalar, seed: 1, functions: %d}}]
pipelines: [{name: O2, %s}]
build: ["true"]
codegen: none
check: false
cache: cache
gate: {compile_time: %s}
`, *functions, e.pipeline(percent), *limit)
	if err := os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o666); err != nil {
		return err
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "config.yaml"}, {"commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Calibrate"}} {
		git := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "user.name=calibrate", "-c", "user.email=calibrate@example.com"}, args...)...)
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, out)
		}
	}
	return nil
}

// trials prints one row, and returns how many gates failed.
func (e engine) trials(ctx context.Context, dir string, percent, gates int, base string) (failed int, err error) {
	if err := e.commit(ctx, dir, percent); err != nil || gates == 0 {
		return 0, err
	}
	started, statuses := time.Now(), map[string]int{}
	var changes, visible []float64
	for range gates {
		c, err := e.gate(ctx, dir, base)
		if err != nil {
			return 0, err
		}
		statuses[c.Status]++
		changes, visible = append(changes, c.Time.Change), append(visible, c.Time.Visible)
	}
	slices.Sort(visible)
	mean, deviation := stat.MeanStdDev(changes, nil)
	fmt.Printf("%-9s %6d%% %8d %7d %10d %+13.2f%% %9.2f%% %13.1f%% %7s\n", e.name, percent, gates,
		statuses["fail"], statuses["undecided"], mean, deviation, visible[gates/2], time.Since(started).Round(time.Second))
	return statuses["fail"], nil
}

// A check is what the gate's JSON says of time.
type check struct {
	Status string
	Time   *struct {
		Change  float64 `json:"change_percent"`
		Visible float64 `json:"smallest_visible_percent"`
	}
}

func (e engine) gate(ctx context.Context, dir, base string) (check, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, e.optbench, "gate", "config.yaml", "--base", base, "--format", "json")
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GITHUB_STEP_SUMMARY=")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it tidies up
	out, err := cmd.Output()
	var verdict struct{ Checks []check }
	err = errors.Join(err, json.Unmarshal(out, &verdict))
	for _, c := range verdict.Checks {
		if c.Time != nil {
			return c, nil
		}
	}
	return check{}, errors.Join(fmt.Errorf("the gate judged no time:\n%s", &stderr), err)
}
