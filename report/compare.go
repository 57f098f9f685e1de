package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/store"
)

// ErrCannotJudge is the cause of an error when there is no baseline, or nothing comparable.
var ErrCannotJudge = errors.New("cannot judge")

// A Format is a way to print a comparison or a verdict.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown" // short enough for a comment on a pull request
	JSON     Format = "json"
	CSV      Format = "csv"
)

type (
	// A Tracer runs compilers of whole modules again, and stores their traces.
	Tracer = compare.Tracer
	// A TraceRequest is what it is asked for.
	TraceRequest = compare.TraceRequest
)

// CompareOptions say what [Compare] sets side by side, and how it prints them.
type CompareOptions struct {
	// Runs, each named as for [FindRun]. The default head is the latest run. The
	// default base is the run before the head, or the head itself given pipelines.
	Base, Head string
	Resolve    func(revision string) (sha string) // may be nil

	BasePipeline, HeadPipeline string // both or neither
	ByName                     bool   // compare functions even if their input changed
	ByModule                   bool   // add up each module that differs

	Trace Tracer // if set, it is asked for the passes that no stored trace names

	Format Format
	Top    int // rows in each list of functions; 0 for the default
}

// Compare prints how two stored runs differ. If nothing was comparable it
// prints why, and returns an error that matches [ErrCannotJudge].
func Compare(ctx context.Context, w io.Writer, db *store.Store, o CompareOptions) error {
	base, head, err := chooseRuns(ctx, db, o)
	if err != nil {
		return err
	}
	c, err := compare.Load(ctx, db, base, head, compare.Options{BasePipeline: o.BasePipeline, HeadPipeline: o.HeadPipeline, ByName: o.ByName, ByModule: o.ByModule})
	if errors.Is(err, store.ErrPruned) {
		return fmt.Errorf("%w: %w", ErrCannotJudge, err)
	} else if err != nil {
		return err
	}
	for _, series := range c.Series {
		if err := series.Trace(ctx, db, o.Trace, func(*compare.Function) bool { return true }); err != nil {
			return err
		}
	}
	if o.Format != CSV {
		if err := c.FindChanges(ctx, db); err != nil {
			return err
		}
	}
	if err := write(w, c, o.Format, o.Top); err != nil || c.Compared() > 0 {
		return err
	}
	advice := "measure both sides with the same config"
	if c.Count(compare.InputChanged) > 0 {
		advice = "--by-name compares functions whose input changed"
	}
	return fmt.Errorf("%w: no function has the same input and a result on both sides; %s", ErrCannotJudge, advice)
}

// A printable has a form for people, and two for programs.
type printable[Data any] interface {
	Page() *page.Page
	Data() Data
	CSV(io.Writer) error
}

func write[Data any](w io.Writer, p printable[Data], format Format, top int) (err error) {
	top = cmp.Or(top, 10)
	switch format {
	case Text, "":
		_, err = io.WriteString(w, p.Page().Text(top))
	case Markdown:
		_, err = io.WriteString(w, p.Page().Markdown(top))
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(p.Data())
	case CSV:
		err = p.CSV(w)
	default:
		err = fmt.Errorf("there is no format %q", format)
	}
	return err
}

func chooseRuns(ctx context.Context, db *store.Store, o CompareOptions) (base, head store.Run, err error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return base, head, err
	} else if len(runs) == 0 {
		return base, head, fmt.Errorf("%w: no runs are stored yet", ErrCannotJudge)
	}
	if o.HeadPipeline != "" {
		o.Head = cmp.Or(o.Head, o.Base)
	}
	latest := store.Latest(runs)
	head = runs[latest]
	if o.Head != "" {
		if head, err = FindRun(runs, o.Head, o.Resolve); err != nil {
			return base, head, err
		}
	}
	switch {
	case o.Base != "":
		base, err = FindRun(runs, o.Base, o.Resolve)
	case o.HeadPipeline != "":
		base = head
	case o.Head == "" && latest < len(runs)-1:
		base = runs[latest+1]
	default:
		base, err = runBefore(runs, head.ID)
	}
	for _, run := range []store.Run{base, head} {
		if err == nil && run.Pruned {
			err = fmt.Errorf("%w: run %d %w", ErrCannotJudge, run.ID, store.ErrPruned)
		}
	}
	return base, head, err
}

func runBefore(runs []store.Run, id int64) (store.Run, error) {
	h := history.Outline(runs)
	head := h.Runs[slices.IndexFunc(h.Runs, func(run *history.Run) bool { return run.ID == id })]
	for _, w := range head.Workloads {
		for _, p := range head.Pipelines {
			if base := h.Previous(head, w.Name, p.Name); base != nil {
				return base.Run, nil
			}
		}
	}
	return store.Run{}, fmt.Errorf("%w: no run before run %d has one of its workloads and pipelines; measure again, or name two runs", ErrCannotJudge, id)
}

// FindRun returns the run with an id, or else the latest with a label, or else
// the latest of a commit. Resolve turns a git revision into a commit, or into
// "". A commit that git no longer knows is found by the start of its hash.
func FindRun(runs []store.Run, name string, resolve func(revision string) (sha string)) (store.Run, error) {
	latest := func(matches func(store.Run) bool) (store.Run, bool) {
		for _, run := range slices.Backward(runs) {
			if matches(run) {
				return run, true
			}
		}
		return store.Run{}, false
	}
	if run, ok := latest(func(r store.Run) bool { return strconv.FormatInt(r.ID, 10) == name }); ok {
		return run, nil
	}
	if run, ok := latest(func(r store.Run) bool { return r.Label == name }); ok {
		return run, nil
	}
	sha, err := findCommit(runs, name, resolve)
	if err != nil {
		return store.Run{}, err
	}
	if run, ok := latest(func(r store.Run) bool { return r.Commit.SHA == sha && !r.Dirty }); ok {
		return run, nil
	}
	if run, ok := latest(func(r store.Run) bool { return r.Commit.SHA == sha }); ok {
		return store.Run{}, fmt.Errorf("%w: %s was measured only with local changes; to use such a run, name it by its id, %d", ErrCannotJudge, name, run.ID)
	}
	return store.Run{}, fmt.Errorf("%w: %s (%.7s) has no stored run; `optbench backfill --range %.7[3]s^!` measures it", ErrCannotJudge, name, sha)
}

func findCommit(runs []store.Run, name string, resolve func(string) string) (sha string, err error) {
	if resolve != nil {
		if sha = resolve(name); sha != "" {
			return sha, nil
		}
	}
	const shortest = 4 // as in git
	for _, run := range runs {
		if len(name) < shortest || !strings.HasPrefix(run.Commit.SHA, name) {
			continue
		}
		if sha != "" && sha != run.Commit.SHA {
			return "", fmt.Errorf("%q begins the hashes of several measured commits", name)
		}
		sha = run.Commit.SHA
	}
	if sha == "" {
		return "", fmt.Errorf("%q is no run's id or label, and no git revision; `optbench runs` lists the runs", name)
	}
	return sha, nil
}
