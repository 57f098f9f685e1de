package client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/optbench/optbench/runner/internal/protocol"
)

// A short timeout is meant for passes, and must not cut the work around them.
const (
	functionPatience = time.Minute      // for verifying or encoding one function
	modulePatience   = 10 * time.Minute // starting may mean compiling, and a module may be a gigabyte
)

// A Death is a worker that ended or overran, and where it was.
type Death struct {
	TimedOut bool
	Message  string

	Phase protocol.Phase
	Pair  protocol.Pair // in any phase but PhaseOther
	Pass  string        // the latest to have begun on the pair, if any
	Runs  int           // how many runs of passes had begun on it

	knownPipeline bool
}

func (d *Death) Error() string { return d.Message }

// watch runs an exchange with the worker. If that fails, or stalls, or ctx is
// cancelled, the worker is ended.
func (p *Process) watch(ctx context.Context, exchange func() error) error {
	done := make(chan error, 1)
	go func() { done <- exchange() }()
	interval := min(max(p.options.Timeout/10, time.Millisecond), time.Second)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	// Counting ticks, and not reading a clock, forgives time spent suspended.
	serial, stalled := p.status.Serial.Load(), time.Duration(0)
	for {
		select {
		case err := <-done:
			return p.conclude(err)
		case <-ctx.Done():
			p.abandon(done)
			return ctx.Err()
		case <-ticker.C:
		}
		limit := p.limit()
		if now := p.status.Serial.Load(); now != serial {
			serial, stalled = now, 0
		} else if stalled += interval; stalled >= limit {
			death := p.locate(&Death{TimedOut: true, Message: fmt.Sprintf("still running after %v", limit)})
			if p.status.Serial.Load() != serial {
				continue // it moved on just now, and the place may be the next function's
			}
			p.abandon(done)
			return death
		}
	}
}

// abandon ends the worker, which closes its pipes and so ends the exchange.
func (p *Process) abandon(done <-chan error) {
	p.end()
	<-done //nolint:errcheck // it can only say that the pipes were closed
}

func (p *Process) limit() time.Duration {
	switch protocol.Phase(p.status.Phase.Load()) {
	case protocol.PhasePasses:
		return p.options.Timeout
	case protocol.PhaseOther:
		return max(p.options.Timeout, modulePatience)
	}
	return max(p.options.Timeout, functionPatience)
}

func (p *Process) conclude(err error) error {
	if err == nil {
		return nil
	}
	p.end()
	if errors.Is(err, ErrBadReply) {
		return err
	}
	return p.locate(&Death{Message: p.lastWords()})
}

func (p *Process) locate(d *Death) *Death {
	s := p.status
	d.Phase, d.Runs = protocol.Phase(s.Phase.Load()), int(s.Runs.Load())
	d.Pair = protocol.Pair{Function: int(s.Function.Load()), Pipeline: int(s.Pipeline.Load())}
	d.knownPipeline = d.Pair.Pipeline < len(p.Pipelines)
	if step := int(s.Step.Load()); step > 0 && d.knownPipeline {
		if steps := p.Pipelines[d.Pair.Pipeline].Steps; step <= len(steps) {
			d.Pass = steps[step-1]
		}
	}
	return d
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu      sync.Mutex
	text    []byte
	dropped int
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 256 << 10 // more than the runtime prints for a crash
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	if len(t.text) > 2*kept {
		t.dropped += len(t.text) - kept
		t.text = append(t.text[:0], t.text[len(t.text)-kept:]...)
	}
	return len(data), nil
}

func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	if t.dropped > 0 {
		text = fmt.Sprintf("[%d bytes left out]\n%s", t.dropped, text)
	}
	t.text, t.dropped = t.text[:0], 0
	return text
}
