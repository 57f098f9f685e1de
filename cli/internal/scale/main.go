// Scale measures how `optbench run` grows with its corpus: it runs a synthetic
// corpus under three pipelines, at a tenth of a size and at that size, and prints
// the rate and the memory of all processes together. It needs Linux's /proc.
//
//	go run ./cli/internal/scale
//
// Each run is the first in its database, which is the costly kind: every output
// is new, so it is traced and listed. The time includes the summary and the report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

var (
	functions = flag.Int("functions", 1_000_000, "the size of the larger corpus")
	perModule = flag.Int("module", 1000, "the functions in each file")
	check     = flag.Bool("check", false, "check the behaviour of each output too")
	again     = flag.Bool("again", false, "add a second run of the larger corpus, in which most outputs change")
	program   = flag.String("optbench", "", "the program to measure (default: build this checkout's)")
)

const config = `workloads:
  - {name: synthetic, files: ["corpus/*.ll"]}
pipelines:
  - {name: O0, passes: [O0]}
  - {name: O1, passes: [O1]}
  - {name: O2, passes: [O2]}
check: %t
`

const changedPipelines = `OPTBENCH_PIPELINES=[{name: O0, passes: [dce]}, {name: O1, passes: [O0]}, {name: O2, passes: [dce]}]`

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context) (err error) {
	if *functions < 10 || *perModule < 1 {
		return errors.New("-functions must be at least 10, and -module at least 1")
	}
	dir, err := os.MkdirTemp("", "optbench-scale-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if *program == "" {
		*program = filepath.Join(dir, "optbench")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", *program, "./cmd/optbench").CombinedOutput(); err != nil {
			return fmt.Errorf("building optbench: %w\n%s", err, out)
		}
	}
	fmt.Println("synthetic functions   seconds  CPU seconds  functions/s  peak MB  database MB")
	var costs [2]cost
	for i, n := range []int{*functions / 10, *functions} {
		work := filepath.Join(dir, strconv.Itoa(n))
		if err := errors.Join(writeCorpus(filepath.Join(work, "corpus"), n), os.WriteFile(filepath.Join(work, "config.yaml"), fmt.Appendf(nil, config, *check), 0o666)); err != nil {
			return err
		}
		if costs[i], err = measure(ctx, work, n); err != nil {
			return err
		}
	}
	fmt.Printf("The larger ran at %.0f%% of the rate of the smaller, or %.0f%% by CPU time.\n",
		1000*costs[0].wall.Seconds()/costs[1].wall.Seconds(), 1000*costs[0].cpu.Seconds()/costs[1].cpu.Seconds())
	if *again {
		_, err = measure(ctx, filepath.Join(dir, strconv.Itoa(*functions)), *functions, changedPipelines)
	}
	return err
}

type cost struct {
	wall, cpu time.Duration
	peakBytes int
}

func measure(ctx context.Context, dir string, n int, env ...string) (c cost, err error) {
	var output strings.Builder
	cmd := exec.CommandContext(ctx, *program, "run", "config.yaml")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &output, &output, append(os.Environ(), env...)
	start, done := time.Now(), make(chan error)
	if err := cmd.Start(); err != nil {
		return c, err
	}
	go func() { done <- cmd.Wait() }()
	for tick := time.Tick(50 * time.Millisecond); c.wall == 0; {
		select {
		case <-tick:
			c.peakBytes = max(c.peakBytes, resident(strconv.Itoa(cmd.Process.Pid)))
		case err = <-done:
			c.wall, c.cpu = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
		}
	}
	db, statErr := os.Stat(filepath.Join(dir, "results", "optbench.db"))
	if err = errors.Join(err, statErr); err != nil {
		return c, fmt.Errorf("optbench run: %w\n%s", err, &output)
	}
	fmt.Printf("%19d %9.1f %12.1f %12.0f %8d %12d\n", n, c.wall.Seconds(), c.cpu.Seconds(), float64(n)/c.wall.Seconds(), c.peakBytes/1e6, db.Size()/1e6)
	return c, nil
}

// resident adds up the memory of a process and its descendants. Pages that they share count for each.
func resident(pid string) (bytes int) {
	for queue := []string{pid}; len(queue) > 0; queue = queue[1:] {
		var size, pages int
		if statm, err := os.ReadFile("/proc/" + queue[0] + "/statm"); err == nil { // or it has just ended
			_, _ = fmt.Sscan(string(statm), &size, &pages)
		}
		bytes += pages * os.Getpagesize()
		lists, _ := filepath.Glob("/proc/" + queue[0] + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			queue = append(queue, strings.Fields(string(children))...)
		}
	}
	return bytes
}
