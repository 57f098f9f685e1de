package client

import (
	"context"
	"errors"
	"sync"

	"github.com/optbench/optbench/runner/internal/protocol"
)

// A Pool has a worker for each job that asks for one, all of the same program.
type Pool struct {
	options Options

	mu    sync.Mutex
	hello protocol.Hello // of the first worker
	slots map[int]*Slot
}

// NewPool starts nothing yet.
func NewPool(options Options) *Pool { return &Pool{options: options, slots: map[int]*Slot{}} }

// With returns a new pool of the very same program, with other options.
func (p *Pool) With(change func(*Options)) *Pool {
	other := NewPool(p.options)
	other.hello = p.Hello()
	change(&other.options)
	return other
}

// Hello returns what the workers say of themselves, once one has started.
func (p *Pool) Hello() protocol.Hello {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hello
}

// Slot returns the place of a job's worker.
func (p *Pool) Slot(job int) *Slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.slots[job] == nil {
		p.slots[job] = &Slot{pool: p}
	}
	return p.slots[job]
}

// Stop ends every worker. No job may be using one. The pool starts others if it is used again.
func (p *Pool) Stop() {
	for _, slot := range p.slots {
		slot.stop()
	}
}

func (p *Pool) start(ctx context.Context) (*Process, error) {
	worker, err := Start(ctx, p.options)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hello.Version == 0 {
		p.hello = worker.Hello
	}
	if p.hello.Binary != worker.Hello.Binary {
		worker.Close()
		return nil, ErrRebuilt
	}
	return worker, nil
}

// ErrRebuilt says that a new worker is another program than the first of its pool.
var ErrRebuilt = errors.New("the worker's program was rebuilt during the run")

// A Slot has a worker from when it first needs one, and a new one whenever that has died. It belongs to one goroutine.
type Slot struct {
	pool    *Pool
	process *Process
}

// Worker returns one that is alive.
func (s *Slot) Worker(ctx context.Context) (_ *Process, err error) {
	if s.process == nil || s.process.Ended() {
		s.stop()
		s.process, err = s.pool.start(ctx)
	}
	return s.process, err
}

// Call is like [Process.Call].
func (s *Slot) Call(ctx context.Context, request protocol.Request) (protocol.Reply, error) {
	worker, err := s.Worker(ctx)
	if err != nil {
		return protocol.Reply{}, err
	}
	return worker.Call(ctx, request)
}

// Hello is that of the slot's pool.
func (s *Slot) Hello() protocol.Hello { return s.pool.Hello() }

func (s *Slot) stop() {
	if s.process != nil {
		s.process.Close()
		s.process = nil
	}
}
