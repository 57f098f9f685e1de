package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/optbench/optbench/internal/process"
)

//go:embed planted
var sources embed.FS

// A repository is where one trial is run.
type repository struct {
	trial
	optbench, dir string
	env           []string
}

// run returns an error if more than 1 in 100 gates is a false alarm, or more than 1 in 20 a miss.
func (t trial) run(ctx context.Context, optbench string) (err error) {
	tools, err := os.MkdirTemp("", "optbench-calibrate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(tools)) }()
	r := &repository{trial: t, optbench: optbench, dir: filepath.Join(tools, "repo")}
	if err := r.create(ctx, tools); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	same, err := r.gates(ctx, 0, min(t.same, *most))
	if err != nil {
		return err
	}
	amount, err := r.amount(ctx)
	if err != nil {
		return err
	}
	slower, err := r.gates(ctx, amount, min(t.slower, *most))
	alarms, caught := same.failed+same.refused, slower.traced
	if t.mayRefuse {
		caught += slower.refused
	}
	if err == nil && (100*alarms > same.gates || 20*(slower.gates-caught) > slower.gates) {
		err = fmt.Errorf("%s: %d false alarms in %d gates, and %d of %d changes caught", t.name, alarms, same.gates, caught, slower.gates)
	}
	return err
}

func (r *repository) create(ctx context.Context, tools string) error {
	project, err := os.Getwd()
	if err != nil {
		return err
	}
	r.env = append(os.Environ(), "TOOLS="+tools, "PROJECT="+project, "GITHUB_STEP_SUMMARY=")
	files, _ := fs.Sub(sources, "planted") // the name is valid
	if err := os.CopyFS(r.dir, files); err != nil {
		return err
	}
	const start = `echo 4203 >primes.out; printf '%s\n' results cache built head >.gitignore; touch head; git init -q`
	if err := errors.Join(r.shell(ctx, tools, r.prepare), r.shell(ctx, r.dir, start)); err != nil {
		return err
	}
	return errors.Join(r.commit(ctx, 0), r.shell(ctx, r.dir, "git tag base"))
}

func (r *repository) shell(ctx context.Context, dir, script string) error {
	return process.Command{Words: []string{"sh", "-ec", script}, Dir: dir, Env: r.env}.Run(ctx)
}

func (r *repository) commit(ctx context.Context, amount int) error {
	config := fmt.Sprintf("%sgate: {%s: %s}\n", r.config(amount), r.metric, r.limit)
	if err := os.WriteFile(filepath.Join(r.dir, "config.yaml"), []byte(config), 0o666); err != nil {
		return err
	}
	return r.shell(ctx, r.dir, "git add -A; git -c user.name=calibrate -c user.email=calibrate@example.com commit -q --allow-empty --no-gpg-sign -m Calibrate")
}

// amount returns what makes the planted change.
func (r *repository) amount(ctx context.Context) (int, error) {
	if r.probe == 0 {
		return int(r.planted), nil
	}
	if err := r.commit(ctx, r.probe); err != nil {
		return 0, err
	}
	v, err := r.gate(ctx)
	return int(math.Ceil(float64(r.probe) * r.planted / v.change)), err
}

// A tally is how some gates ended.
type tally struct{ gates, failed, refused, traced, undecided int }

const rowFormat = "%-19s %8v %6v %7v %7v %7v %10v %12v %10v %15v %7v\n"

// gates prints one row.
func (r *repository) gates(ctx context.Context, amount, gates int) (t tally, err error) {
	if err := r.commit(ctx, amount); err != nil || gates == 0 {
		return t, err
	}
	started := time.Now()
	var changes, visible []float64
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for ; t.gates < gates; t.gates++ {
		v, err := r.gate(ctx)
		if err != nil {
			return t, fmt.Errorf("%s: %w", r.name, err)
		}
		count(&t.failed, v.Status == "fail")
		count(&t.refused, v.Status == "unjudged")
		count(&t.traced, v.Status == "fail" && strings.Contains(v.Verdict, r.trace))
		count(&t.undecided, v.undecided)
		changes, visible = append(changes, v.change), append(visible, v.visible)
	}
	slices.Sort(visible)
	mean, deviation := stat.MeanStdDev(changes, nil)
	fmt.Printf(rowFormat, r.name, fmt.Sprint(r.planted*float64(min(amount, 1)), "%"), gates, t.failed, t.refused, t.traced, t.undecided,
		fmt.Sprintf("%+.3f%%", mean), fmt.Sprintf("%.3f%%", deviation), fmt.Sprintf("%.1f%%", visible[gates/2]), time.Since(started).Round(time.Second))
	return t, nil
}

// A verdict is the gate's JSON, and what that says of the trial's metric.
type verdict struct {
	Status, Verdict string
	Checks          []struct {
		Status, Metric string
		Base, Head     float64
		Time           *struct {
			Change  float64 `json:"change_percent"`
			Visible float64 `json:"smallest_visible_percent"`
		}
	}

	change, visible float64
	undecided       bool
}

func (r *repository) gate(ctx context.Context) (v verdict, err error) {
	var out bytes.Buffer
	words := []string{r.optbench, "gate", "config.yaml", "--base", "base", "--fresh", "--format", "json"}
	failure := process.Command{Words: words, Dir: r.dir, Env: r.env, Stdout: &out}.Run(ctx)
	if err := json.Unmarshal(out.Bytes(), &v); err != nil || len(v.Checks) == 0 {
		return v, errors.Join(failure, err)
	}
	for _, c := range v.Checks {
		switch {
		case c.Metric != r.metric:
		case c.Time != nil:
			v.change, v.visible, v.undecided = c.Time.Change, c.Time.Visible, c.Status == "undecided"
		case c.Base > 0:
			v.change = 100 * (c.Head/c.Base - 1)
		}
	}
	return v, nil
}
