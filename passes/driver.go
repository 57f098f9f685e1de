package passes

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// MaxRounds is how often a fixpoint runs its passes before it gives up on
// their settling. That is no error: the function is right after every round.
const MaxRounds = 16

// A Driver runs pipelines. It keeps the scratch memory of every pass, and
// belongs to one goroutine. Its fields may be set between runs.
type Driver struct {
	// Verify checks the function after each pass that changed it.
	Verify bool
	// OptNone runs passes on functions marked optnone too.
	OptNone bool
	// Limit, if it is above 0, is how many runs of passes [Driver.RunModule] makes. It skips the rest.
	Limit int
	// Enter, if set, is called before a function goes through some passes, and with nil before a module pass.
	Enter func(f *ir.Func)
	// Before, if set, is called before each pass. It must be cheap, since its
	// time counts as the pass's.
	Before func(step *Step)
	// After, if set, is called after each pass that ended well. After a module pass, f is nil.
	After func(step *Step, f *ir.Func, changed bool)

	registry *Registry
	passes   []passState
	stats    []Stats
	context  pass.Context
	verifier ir.Verifier
	bottomUp pass.BottomUp
	running  *Step
	runs     int
	epoch    time.Time
	clock    time.Duration // since epoch, when the running step began
}

type passState struct {
	instance pass.Pass
	// The last run in this pipeline that changed nothing. Until the function
	// changes, another would only repeat it.
	idleText  string
	idleEdits uint64
}

// Stats is what one pass has done since [Driver.ResetStats].
type Stats struct {
	Runs     int
	Changes  int // runs that changed the function
	Time     time.Duration
	Removed  int      // instructions; negative if it added some
	Rewrites []uint64 // indexed like [pass.Info.Rewrites]
}

// AddStats adds those of another driver for the same registry to sums.
func AddStats(sums, more []Stats) {
	for i, s := range more {
		sum := &sums[i]
		sum.Runs += s.Runs
		sum.Changes += s.Changes
		sum.Time += s.Time
		sum.Removed += s.Removed
		for j, count := range s.Rewrites {
			sum.Rewrites[j] += count
		}
	}
}

// A PanicError is a pass that panicked. The function is left half edited.
type PanicError struct {
	Step  Step
	Func  string // empty for a module pass
	Value string // what the pass panicked with
	Stack string
}

func (e *PanicError) Error() string {
	if e.Func == "" {
		return fmt.Sprintf("pass %s crashed: %s", e.Step.Name, e.Value)
	}
	return fmt.Sprintf("pass %s crashed on @%s: %s", e.Step.Name, e.Func, e.Value)
}

// An InvalidError is a pass that broke the IR.
type InvalidError struct {
	Step Step
	Err  error // from the verifier
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("pass %s broke the IR: %v", e.Step.Name, e.Err)
}

func (e *InvalidError) Unwrap() error { return e.Err }

// NewDriver returns a driver for the pipelines that r parses.
func NewDriver(r *Registry) *Driver {
	d := &Driver{registry: r, passes: make([]passState, len(r.passes)), stats: make([]Stats, len(r.passes)), epoch: time.Now()}
	for i, info := range r.passes {
		d.stats[i].Rewrites = make([]uint64, len(info.Rewrites))
	}
	d.dropScratch()
	return d
}

// Stats returns the totals of each pass, indexed like [Registry.Passes].
// The slice is the driver's own: later runs add to it.
func (d *Driver) Stats() []Stats { return d.stats }

// ResetStats sets all totals to zero.
func (d *Driver) ResetStats() {
	for i := range d.stats {
		if s := &d.stats[i]; s.Runs > 0 {
			clear(s.Rewrites)
			*s = Stats{Rewrites: s.Rewrites}
		}
	}
}

var errUnknownPasses = errors.New("the pipeline has passes that are not in the driver's registry")

// Run optimises f in place, with a pipeline that does not need its module. A pass that fails
// ends the run with a [*PanicError] or an [*InvalidError]; the driver stays fit for use.
func (d *Driver) Run(p *Pipeline, f *ir.Func) error {
	switch {
	case !d.knows(p):
		return errUnknownPasses
	case p.NeedsModule():
		return errors.New("the pipeline has passes that need the whole module")
	}
	d.runs = 0
	return d.runFunction(p.elements, f)
}

func (d *Driver) runFunction(elements []element, f *ir.Func) (err error) {
	if len(elements) == 0 || (f.Attrs().Has(ir.OptNone) && !d.OptNone) {
		return nil
	}
	defer d.catch(f, &err)
	if d.Enter != nil {
		d.Enter(f)
	}
	for i := range d.passes {
		d.passes[i].idleText = ""
	}
	d.context.Module, d.context.Func, d.clock = f.Module, f, time.Since(d.epoch)
	return d.runAll(elements)
}

// catch is deferred, and turns the panic of a pass into an error. A panic in a hook is the caller's own.
func (d *Driver) catch(f *ir.Func, err *error) {
	if d.running == nil {
		return
	}
	crash := &PanicError{Step: *d.running, Value: fmt.Sprint(recover()), Stack: string(debug.Stack())}
	if f != nil {
		crash.Func = f.Name()
	}
	*err = crash
	d.dropScratch()
}

func (d *Driver) knows(p *Pipeline) bool {
	if p.registry == d.registry {
		return true
	}
	for _, step := range p.steps {
		if step.Pass >= len(d.passes) || d.registry.passes[step.Pass].Name != step.Name {
			return false
		}
	}
	return true
}

// dropScratch forgets the state that a panic may have left half updated.
func (d *Driver) dropScratch() {
	clear(d.passes)
	d.context, d.running = pass.Context{Analyses: new(analysis.Cache)}, nil
}

func (d *Driver) runAll(elements []element) error {
	for i := range elements {
		var err error
		if e := &elements[i]; e.body != nil {
			err = d.runFixpoint(e.body)
		} else {
			err = d.runStep(&e.step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) runFixpoint(body []element) error {
	f := d.context.Func
	for range MaxRounds {
		edits := f.Edits()
		if err := d.runAll(body); err != nil || f.Edits() == edits {
			return err
		}
	}
	return nil
}

func (d *Driver) isOverLimit() bool { return d.Limit > 0 && d.runs >= d.Limit }

func (d *Driver) begin(step *Step) {
	if d.Before != nil {
		d.Before(step)
	}
	d.runs++
	d.stats[step.Pass].Runs++
}

func (d *Driver) runStep(step *Step) error {
	if d.isOverLimit() {
		return nil
	}
	f, state, stats := d.context.Func, &d.passes[step.Pass], &d.stats[step.Pass]
	d.begin(step)
	edits, insts, sig := f.Edits(), f.NumInsts(), d.bottomUp.Sig
	if state.idleEdits != edits || state.idleText != step.Text {
		d.invoke(step)
	}
	changed := f.Edits() != edits || d.bottomUp.Sig != sig
	if changed {
		stats.Changes++
		stats.Removed += insts - f.NumInsts()
	} else {
		state.idleText, state.idleEdits = step.Text, edits
	}
	return d.observe(step, changed)
}

func (d *Driver) invoke(step *Step) {
	state, stats := &d.passes[step.Pass], &d.stats[step.Pass]
	d.running = step
	if state.instance == nil {
		state.instance = d.registry.passes[step.Pass].New()
	}
	d.context.Options, d.context.Counts, d.context.OptNone = step.options, stats.Rewrites, d.OptNone
	if d.context.BottomUp = nil; step.Scope == pass.CalleeScope {
		d.context.BottomUp = &d.bottomUp
	}
	state.instance.Run(&d.context)
	d.running = nil
	now := time.Since(d.epoch)
	stats.Time, d.clock = stats.Time+now-d.clock, now
}

// observe verifies and calls the hook, off the clock.
func (d *Driver) observe(step *Step, changed bool) error {
	if !d.Verify && d.After == nil {
		return nil
	}
	if d.Verify && changed {
		d.running = step // IR broken badly enough can crash the verifier
		err := d.verifier.Verify(d.context.Func)
		if d.running = nil; err != nil {
			return &InvalidError{*step, err}
		}
	}
	if d.After != nil {
		d.After(step, d.context.Func, changed)
	}
	d.clock = time.Since(d.epoch)
	return nil
}
