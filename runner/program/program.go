// Package program links the outputs of a workload into a program, and runs it.
//
// What the program prints is a check of behaviour that needs no IR, and what it
// costs says whether the code that comes out is faster.
package program

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// Options say what to link.
type Options struct {
	*Recipe
	Pipeline string
	Engine   engine.Engine // which must be an [engine.Emitter]
	Modules  []*engine.Module
	Host     *engine.Host

	// Keep is a folder that lasts as long as the program is needed. Without one, only [Program.Unit] may be used.
	Keep string
}

// A Program is that of one workload under one pipeline.
type Program struct {
	Options
	binary string // in Keep, once it has been linked
}

// New does nothing yet.
func New(o Options) *Program { return &Program{Options: o} }

// A failure is a finding against the pipeline.
type failure struct {
	status  store.Status
	message string
}

func (f *failure) Error() string { return f.message }

// Unit returns the work of linking, running and measuring. It compiles the modules again, so that it needs no other unit.
func (p *Program) Unit() engine.Unit {
	const weightFactor = 30 // for the compiler and the code generator
	return engine.Unit{Weight: weightFactor * engine.Weigh(p.Modules), Results: 1, Run: p.measure}
}

func (p *Program) measure(ctx context.Context, job engine.Job) ([]store.Batch, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	b := &build{Program: p, job: job, folder: folder}
	records := store.Batch{Workload: p.Workload, Pipeline: p.Pipeline}

	binary := p.placeFor(folder)
	var ended scratch.Result
	if err = b.make(ctx, binary); err == nil {
		ended, err = p.run(ctx, p.Host.Starter, binary, p.timeout(), p.Host.Counter.ByHardware())
	}
	if f, failed := errors.AsType[*failure](err); failed {
		r, err := b.blame(ctx, f)
		records.Results = []store.Result{r}
		return []store.Batch{records}, errors.Join(err, folder.CheckRoom(f.message))
	} else if err != nil {
		return nil, fmt.Errorf("the program of %s under %s: %w", p.Workload, p.Pipeline, err)
	}

	p.binary, records.Program = binary, p.digest(ctx, binary)
	records.Values = metric.Values{metric.RunTime: ended.CPUNS}
	executed, cause := ended.Executed, counter.ErrShared
	if p.Host.Counter.ByValgrind(metric.RunInstructions) {
		executed, cause = p.Count(ctx)
	}
	if executed != nil {
		records.Values[metric.RunInstructions] = *executed
	} else if ctx.Err() == nil && (p.Host.Counter.ByHardware() || p.Host.Counter.ByValgrind(metric.RunInstructions)) {
		p.Host.MissCount("the program of "+p.Workload, cause)
	}
	return []store.Batch{records}, ctx.Err()
}

func (p *Program) timeout() time.Duration { return time.Duration(p.config.Timeout) }

// placeFor returns a path of the same length each time, since that moves the program's stack.
func (p *Program) placeFor(folder scratch.Folder) string {
	name := fmt.Sprintf("program-%016x", rand.Uint64())
	if p.Keep != "" {
		return filepath.Join(p.Keep, name)
	}
	return folder.Path(name)
}

// Link makes the program, unless its unit has.
func (p *Program) Link(ctx context.Context) error {
	if p.binary != "" {
		return nil
	}
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	binary := p.placeFor(folder)
	if err := (&build{Program: p, folder: folder}).make(ctx, binary); err != nil {
		return fmt.Errorf("the program of %s under %s: %w", p.Workload, p.Pipeline, err)
	}
	p.binary = binary
	return nil
}

// digest covers what runs the binary too, such as a virtual machine that the commit has built. It is never 0.
func (p *Program) digest(ctx context.Context, binary string) uint64 {
	data, err := os.ReadFile(binary)
	runner := p.Host.Digest(ctx, []engine.Command{{Words: p.expand(p.RunWords())}})
	if err != nil || runner == "" {
		return rand.Uint64() | 1 // which is like no other
	}
	return max(xxhash.Sum64String(fmt.Sprint(xxhash.Sum64(data), runner)), 1)
}
