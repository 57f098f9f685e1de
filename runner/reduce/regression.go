package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/runner/reduce/internal/shrink"
)

// A Side is a pipeline, and the started engine that runs it.
type Side struct {
	Engine   engine.Engine
	Pipeline string
}

// RegressionOptions say which regression to reduce.
type RegressionOptions struct {
	Name     string // what errors call the module
	Text     []byte
	Function string     // the default is the one that grew most
	Metric   metric.Key // a static one
	Sides    [2]Side    // the base, and the head

	Progress func(stage string, done, total int)
}

// A Regression is a small module of which the head leaves more than the base.
type Regression struct {
	Function    string
	WholeModule bool     // the function itself is no larger, but with its callees it is
	Found, Left [2]int64 // the metric by side, at first and in Text
	Pass        string   // to blame in Text, if the engines can tell

	Text         []byte
	Instructions [2]int // in the module as it was given, and in Text
}

// ErrNoRegression is the cause of an error if the head does no worse.
var ErrNoRegression = errors.New("the head leaves no more than the base")

// A contest is the reduction of a regression.
type contest struct {
	RegressionOptions
	trials  trials
	stop    context.CancelCauseFunc
	refused map[uint64]bool // the hashes of modules that lack the regression
	standing
}

// A standing is that of the smallest module so far.
type standing struct {
	// What must stay worse. To hold the module's total too keeps a regression from turning into mere inlining.
	inFunction, inModule bool
	undefined            int // see [shrink.Undefined]
	latest               outcome
}

// Worse shrinks a module for as long as the head leaves more of a function than the base.
// If ctx is cancelled once a regression is known, it returns the smallest case so far, with the error.
func Worse(ctx context.Context, options RegressionOptions) (Regression, error) {
	folder, err := scratch.New()
	if err != nil {
		return Regression{}, err
	}
	defer folder.Remove()
	c := &contest{RegressionOptions: options, trials: trials{folder: folder, sides: options.Sides, key: options.Metric}}
	c.refused = map[uint64]bool{}
	ctx, c.stop = context.WithCancelCause(ctx)
	defer c.stop(nil)
	if err := c.find(ctx); err != nil {
		return Regression{}, err
	}
	reduced := Regression{Function: c.Function, WholeModule: !c.inFunction, Found: c.values()}

	c.Progress("reducing @"+c.Function, 0, 0)
	c.undefined = shrink.Undefined(c.Text)
	test := func(text []byte) bool { return c.holds(ctx, text) }
	c.Text = shrink.Isolate(c.Text, slices.Index(definitions(c.Text), c.Function), test)
	c.advance(ctx)
	for again := true; again; again = c.advance(ctx) {
		c.Text = shrink.Module(ctx, c.Text, test)
	}

	reduced.Text, reduced.Left = c.Text, c.values()
	reduced.Instructions = [2]int{shrink.Instructions(options.Text), shrink.Instructions(c.Text)}
	if ctx.Err() == nil {
		reduced.Pass = c.trials.blame(ctx, c.Text, c.Function)
	}
	return reduced, context.Cause(ctx)
}

// find chooses the function, and cuts the module down to it and its callees if that keeps the regression.
func (c *contest) find(ctx context.Context) error {
	if _, err := llvm.Parse(c.Name, c.Text, 1); err != nil {
		return err
	}
	names := definitions(c.Text)
	if c.Function != "" && !slices.Contains(names, c.Function) {
		return fmt.Errorf("%s: no function %q is defined%s", c.Name, c.Function, suggest.Hint(c.Function, names))
	}
	c.Progress("looking for a regression", 0, 0)
	if c.Function == "" {
		whole, err := c.trials.run(ctx, c.Text)
		if err != nil {
			return err
		}
		c.Function = whole.worst(names)
		if c.Function == "" {
			return fmt.Errorf("%w, in any function", ErrNoRegression)
		}
	}

	// Cutting may change what is inlined, so the function's own growth is looked for in all of these before that of its callees.
	function := slices.Index(names, c.Function)
	candidates := [][]byte{shrink.WithCallees(c.Text, function), shrink.WithCallers(c.Text, function), c.Text}
	var first outcome
	for i, text := range candidates {
		found, err := c.trials.run(ctx, text)
		isWhole := i == len(candidates)-1
		if err != nil && (isWhole || !errors.Is(err, errFailed)) {
			return err
		}
		if err == nil && worse(found.of(c.Function)) {
			c.Text, c.latest, c.inFunction, c.inModule = text, found, true, worse(found.total())
			return nil
		}
		if i == 0 {
			first = found
		}
	}
	if !worse(first.total()) {
		return fmt.Errorf("%w, in @%s or its callees", ErrNoRegression, c.Function)
	}
	c.Text, c.latest, c.inModule = candidates[0], first, true
	return nil
}

func worse(values [2]int64) bool { return values[1] > values[0] }

func (c *contest) values() [2]int64 {
	if c.inFunction {
		return c.latest.of(c.Function)
	}
	return c.latest.total()
}

// holds reports whether a module still has the regression, and if so takes that as the latest account of it.
func (c *contest) holds(ctx context.Context, text []byte) bool {
	undefined, hash := shrink.Undefined(text), xxhash.Sum64(text)
	if ctx.Err() != nil || c.refused[hash] || undefined > c.undefined || !slices.Contains(definitions(text), c.Function) {
		return false
	}
	found, err := c.trials.run(ctx, text)
	if err != nil && !errors.Is(err, errFailed) {
		c.stop(err)
	}
	if err != nil || (c.inFunction && !worse(found.of(c.Function))) || (c.inModule && !worse(found.total())) {
		c.refused[hash] = true
		return false
	}
	c.latest, c.undefined = found, undefined
	c.inModule = c.inModule || worse(found.total())
	return true
}
