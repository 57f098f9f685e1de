// Package client starts worker processes, talks to them and watches over them.
package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/internal/crash"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Options say how to start a worker.
type Options struct {
	Command []string // the whole command line
	Dir     string
	Env     []string // nil is that of this process
	Setup   protocol.Setup
	Timeout time.Duration     // for one pipeline on one function
	Output  func(text string) // hears what passes print
}

// A Process is a running worker. It belongs to one goroutine.
type Process struct {
	Hello     protocol.Hello
	Pipelines []protocol.Pipeline

	options Options
	child   *process.Child
	replies *bufio.Reader
	output  tail
	status  *protocol.Status
	unmap   func() error
	ended   bool
}

// Start returns a worker that has been set up. It must be closed.
func Start(ctx context.Context, options Options) (*Process, error) {
	p := &Process{options: options}
	err := p.start(ctx)
	if err == nil {
		return p, nil
	}
	p.Close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("starting the worker %q: %w", strings.Join(options.Command, " "), err)
}

func (p *Process) start(ctx context.Context) error {
	dir, err := claim.TempDir()
	if err != nil {
		return err
	}
	defer dir.Remove() // once both sides have mapped the file, it needs no name
	file, err := os.Create(filepath.Join(dir.Path(), "status"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it is only read through the mapping
	// Written, not truncated, so that a full disk is an error now and not a fault later.
	if _, err := file.Write(make([]byte, protocol.StatusBytes)); err != nil {
		return err
	}
	if p.status, p.unmap, err = protocol.MapStatus(file); err != nil {
		return err
	}
	if err := p.spawn(); err != nil {
		return err
	}
	if err := p.watch(ctx, p.readHello); err != nil {
		return err
	}
	if p.Hello.Version != protocol.Version {
		return fmt.Errorf("it speaks version %d of the protocol, and this optbench speaks %d", p.Hello.Version, protocol.Version)
	}
	setup := p.options.Setup
	setup.Status = file.Name()
	reply, err := p.Call(ctx, protocol.Request{Op: protocol.OpSetup, Setup: setup})
	p.Pipelines = reply.Pipelines
	if err == nil && len(p.Pipelines) != len(setup.Pipelines) {
		return ErrBadReply
	}
	return err
}

func (p *Process) spawn() (err error) {
	command := process.Command{Words: p.options.Command, Dir: p.options.Dir, Env: p.options.Env, Stderr: &p.output}
	if p.child, err = command.Start(); err == nil {
		p.replies = bufio.NewReaderSize(p.child.Out, 64<<10)
	}
	return err
}

func (p *Process) readHello() error {
	const patience = 1000 // lines
	for range patience {
		line, err := p.replies.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if strings.HasPrefix(string(line), protocol.HelloPrefix) {
			return decode(line, &p.Hello)
		}
		if len(line) > 1 {
			_, _ = p.output.Write(line)
		}
	}
	return fmt.Errorf("%w: it sent no hello", ErrBadReply)
}

// ErrBadReply is a message that breaks the protocol.
var ErrBadReply = errors.New("the worker does not follow the protocol")

func decode[T protocol.Hello | protocol.Reply](line []byte, into *T) error {
	if err := json.Unmarshal(line, into); err != nil {
		return fmt.Errorf("%w: %w", ErrBadReply, err)
	}
	return nil
}

// Call sends a request and waits for its reply. If the worker dies or overruns,
// the error is a [*Death].
func (p *Process) Call(ctx context.Context, request protocol.Request) (protocol.Reply, error) {
	var reply protocol.Reply
	if !slices.Contains(p.Hello.Ops, request.Op) {
		return reply, fmt.Errorf("the worker lacks the operation %q", request.Op)
	}
	err := p.watch(ctx, func() error {
		if err := json.NewEncoder(p.child.In).Encode(request); err != nil {
			return err
		}
		line, err := p.replies.ReadBytes('\n')
		if err != nil {
			return err
		}
		return decode(line, &reply)
	})
	if err != nil {
		return protocol.Reply{}, err
	}
	p.forwardOutput()
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

// Ended reports whether the process is gone, and takes no more calls.
func (p *Process) Ended() bool { return p.ended }

// Close ends the worker and all that it started. A worker keeps nothing worth waiting for.
func (p *Process) Close() {
	p.end()
	p.forwardOutput()
	if p.unmap != nil {
		_ = p.unmap() // fails only for what is not mapped
		p.unmap, p.status = nil, nil
	}
}

func (p *Process) end() {
	if p.child != nil {
		p.child.Kill()
	}
	p.ended = true
}

func (p *Process) forwardOutput() {
	if text := p.output.take(); text != "" && p.options.Output != nil {
		p.options.Output(text)
	}
}

// lastWords says why a worker that has ended did so.
func (p *Process) lastWords() string {
	return crash.Describe(p.child.Ending(), p.output.take())
}
