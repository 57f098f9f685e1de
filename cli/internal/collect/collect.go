// Package collect makes a corpus of what a build compiles.
//
// Each source is compiled again, outside the build, to unoptimised IR or to preprocessed text.
// Paths are mapped to names that do not depend on where the project lies, so the bytes do
// not either. Nothing reaches the corpus's folder until every source has had its turn.
package collect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/runner/progress"
)

// A Form is what the files of a corpus hold.
type Form string

// The forms.
const (
	IR     Form = "ir"
	Source Form = "source"
)

// Options say what to make, and where.
type Options struct {
	Dir   string
	As    Form
	Clang string   // "" to look for one
	Root  string   // what names are relative to; "" to work it out
	Flags []string // added to those of each C and C++ source
	Jobs  int      // at least 1
	Log   *progress.Log
}

// Check finds what would stop a collection, so that no build is run in vain.
func (o Options) Check() error {
	if o.Root != "" {
		if info, err := os.Stat(o.Root); err != nil || !info.IsDir() {
			return fmt.Errorf("--root %s is not a folder", o.Root)
		}
	}
	if o.Clang != "" {
		if _, err := FindClang(o.Clang); err != nil {
			return err
		}
	}
	_, err := readManifest(o.Dir)
	return err
}

// A Result describes a corpus that was written.
type Result struct {
	Files, Skipped int
	Repeats        int    // compilations that gave the bytes of another of the same source
	Config         string // YAML that measures it
}

// A collector holds what the units of one collection share.
type collector struct {
	Options
	scratch string
	packer  *zstd.Encoder

	versions  memo[string]
	refusals  memo[[]invocation.Flag]
	rlibNeeds memo[bool]
	usual     map[invocation.Language]*unit // a unit that has the commonest flags
}

// Collect compiles the sources again, and replaces the corpus in o.Dir by the results.
func Collect(ctx context.Context, invocations []invocation.Invocation, o Options) (Result, error) {
	scratch, err := claim.TempDir()
	if err != nil {
		return Result{}, err
	}
	defer scratch.Remove()
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(o.Jobs))
	if err != nil {
		return Result{}, err
	}
	project, err := findProject(invocations, o.Root)
	if err != nil {
		return Result{}, err
	}
	units := plan(invocations, project, o.Flags)
	c := &collector{Options: o, scratch: scratch.Path(), packer: packer, usual: usualUnits(units)}
	if err := c.compileAll(ctx, units); err != nil {
		return Result{}, err
	}
	return c.finish(units)
}

// compileAll goes in the build's order, so a crate waits only for crates that have begun.
func (c *collector) compileAll(ctx context.Context, units []*unit) error {
	const stage = "collecting"
	c.Log.Begin(stage, len(units))
	hasCrates := c.usual[invocation.Rust] != nil && c.As == IR
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Jobs)
	for _, u := range units {
		group.Go(func() error {
			defer close(u.done)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			text, fault := c.compile(ctx, u)
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case errors.Is(fault, errNoClang) && !hasCrates: // every source would say the same
				return fault
			case fault != nil:
				u.Fault = fault
			default:
				if err := c.stage(u, text); err != nil {
					return err
				}
			}
			c.Log.Advance(stage, 1, len(units))
			return nil
		})
	}
	return group.Wait()
}

func (c *collector) compile(ctx context.Context, u *unit) ([]byte, error) {
	if u.Fault != nil {
		return nil, u.Fault
	}
	if _, err := os.Stat(u.Source); err != nil {
		return nil, fmt.Errorf("%w; if the build generates it, build first", errors.Unwrap(err))
	}
	switch {
	case u.Language == invocation.Rust && c.As == Source:
		return nil, errors.New("a crate has no preprocessed form; collect it with --as ir")
	case c.As == Source:
		return c.preprocess(ctx, u)
	}
	emit := c.emitC
	if u.Language == invocation.Rust {
		emit = c.emitRust
	}
	text, err := emit(ctx, u)
	if err != nil {
		return nil, err
	}
	return text, u.survey(text)
}

// stage keeps a unit's file in the scratch folder, so that memory does not follow the corpus.
func (c *collector) stage(u *unit, text []byte) error {
	packed := c.packer.EncodeAll(text, nil)
	u.digest = digestOf(packed)
	u.holdsPath = u.places.appearIn(text)
	u.staged = filepath.Join(c.scratch, strconv.Itoa(u.index)+".zst")
	return os.WriteFile(u.staged, packed, 0o600)
}

func (c *collector) finish(units []*unit) (Result, error) {
	good, skipped := sortOut(units)
	for _, s := range skipped {
		c.Log.Warnf("skipping %s: %s", s.Source, s.Cause)
	}
	if len(good) == 0 {
		return Result{}, fmt.Errorf("no source could be collected, so %s was left as it is", c.Dir)
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return Result{}, err
	}
	groups := groupUnits(good, c.As, filepath.Base(dir))
	config, err := configFor(groups, dir)
	if err != nil {
		return Result{}, err
	}
	if err := c.replaceCorpus(good, skipped); err != nil {
		return Result{}, err
	}
	c.review(good)
	c.warnOfStrangers(groups, good)
	return Result{Files: len(good), Skipped: len(skipped), Repeats: len(units) - len(good) - len(skipped), Config: config}, nil
}
