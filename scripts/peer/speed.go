package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A cost is what one process took.
type cost struct {
	cpu, wall float64 // seconds
	memory    float64 // peak resident megabytes
}

// A speed holds the median costs of one file.
type speed struct {
	file                string
	ours, twoJobs, peer cost
}

func compareSpeeds(o options, paths []string) ([]speed, error) {
	dir, err := os.MkdirTemp("", "peer")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	optbench, out := filepath.Join(dir, "optbench"), filepath.Join(dir, "out.ll")
	if _, err := execute(exec.Command("go", "build", "-o", optbench, "./cmd/optbench")); err != nil {
		return nil, err
	}
	var speeds []speed
	for _, path := range paths {
		costs, err := inTurns(o.turns, dir, [][]string{
			{optbench, "opt", "--jobs", "1", "-p", o.passes, path, "-o", out},
			{optbench, "opt", "--jobs", "2", "-p", o.passes, path, "-o", out},
			append([]string{"opt-22", path, "-o", out}, o.peerFlags...),
		})
		if err != nil {
			return nil, err
		}
		speeds = append(speeds, speed{filepath.Base(path), costs[0], costs[1], costs[2]})
	}
	return speeds, nil
}

// inTurns runs each command once a turn, starting with another each time, and
// returns their median costs. So a drift in the machine's speed hits all alike.
func inTurns(turns int, dir string, commands [][]string) ([]cost, error) {
	samples := make([][]cost, len(commands))
	for turn := range turns {
		for j := range commands {
			i := (turn + j) % len(commands)
			c, err := timeCommand(dir, commands[i])
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	medians := make([]cost, len(commands))
	for i, s := range samples {
		medians[i] = cost{
			cpu:    median(s, func(c cost) float64 { return c.cpu }),
			wall:   median(s, func(c cost) float64 { return c.wall }),
			memory: median(s, func(c cost) float64 { return c.memory }),
		}
	}
	return medians, nil
}

// timeCommand asks GNU time for the peak memory. The kernel starts a child's
// peak at its parent's, and this process has had the whole corpus in memory.
func timeCommand(dir string, command []string) (cost, error) {
	report := filepath.Join(dir, "kilobytes")
	cmd := exec.Command("time", append([]string{"-f", "%M", "-o", report}, command...)...)
	start := time.Now()
	if _, err := execute(cmd); err != nil {
		return cost{}, err
	}
	wall := time.Since(start)
	text, err := os.ReadFile(report)
	if err != nil {
		return cost{}, err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil {
		return cost{}, fmt.Errorf("reading the output of GNU time: %w", err)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{cpu.Seconds(), wall.Seconds(), kilobytes * 1024 / 1e6}, nil
}

func median(samples []cost, of func(cost) float64) float64 {
	var xs []float64
	for _, c := range samples {
		xs = append(xs, of(c))
	}
	slices.Sort(xs)
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}
