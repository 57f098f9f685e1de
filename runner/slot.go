package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A slot is one of the run's jobs. It has a worker from when it first needs
// one, and a new one whenever that has died.
type slot struct {
	launcher *launcher
	process  *client.Process

	// inspector reads what commands write. It is this program whatever the
	// config's worker is, so that both sides of a gate are counted alike.
	inspector *slot
}

// A launcher starts workers that are all the same program.
type launcher struct {
	options client.Options
	first   protocol.Hello // set by the first launch, which overlaps no other
}

func (s *session) makeSlots(jobs int) error {
	if jobs < 1 || jobs > config.MaxJobs {
		return fmt.Errorf("the number of jobs must be from 1 to %d", config.MaxJobs)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := config.Expand(s.config.Worker, config.Repo, s.checkout.Root)
	if len(program) == 0 {
		program = []string{cmp.Or(s.options.Program, self)}
	}
	l := &launcher{options: client.Options{
		Command: append(program, "worker"), Dir: s.checkout.Root,
		Setup: passSetup(s.config), Timeout: time.Duration(s.config.Timeout), Output: s.output,
	}}
	inspecting := l.options
	inspecting.Command, inspecting.Setup.Pipelines = []string{self, "worker"}, []string{"O0"}
	inspecting.Timeout = max(inspecting.Timeout, time.Minute) // O0 is no pass of the user's
	for range jobs {
		s.slots = append(s.slots, &slot{launcher: l, inspector: &slot{launcher: &launcher{options: inspecting}}})
	}
	return nil
}

// onEverySlot runs work once on each slot, all at once. The first error cancels the others.
func (s *session) onEverySlot(ctx context.Context, work func(context.Context, *slot) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, sl := range s.slots {
		group.Go(func() error { return work(ctx, sl) })
	}
	return group.Wait()
}

func (s *session) stopWorkers() {
	for _, sl := range s.slots {
		sl.stop()
		sl.inspector.stop()
	}
}

func (l *launcher) launch(ctx context.Context) (*client.Process, error) {
	p, err := client.Start(ctx, l.options)
	switch {
	case err != nil:
		return nil, err
	case l.first.Version == 0:
		l.first = p.Hello
	case l.first.Binary != p.Hello.Binary:
		p.Close()
		return nil, errors.New("the worker's program was rebuilt during the run")
	}
	return p, nil
}

func (sl *slot) worker(ctx context.Context) (p *client.Process, err error) {
	if sl.process == nil || sl.process.Ended() {
		sl.stop()
		sl.process, err = sl.launcher.launch(ctx)
	}
	return sl.process, err
}

func (sl *slot) call(ctx context.Context, request protocol.Request) (protocol.Reply, error) {
	p, err := sl.worker(ctx)
	if err != nil {
		return protocol.Reply{}, err
	}
	return p.Call(ctx, request)
}

func (sl *slot) stop() {
	if sl.process != nil {
		sl.process.Close()
		sl.process = nil
	}
}
