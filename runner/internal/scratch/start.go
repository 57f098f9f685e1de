package scratch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// A Result is how a command ended.
type Result struct {
	protocol.Exit        // with the costs zero if it was stopped
	TimedOut      bool   // then Failure says so
	Output        string // the end of what it printed
}

// Message returns the failure, followed by what the command printed.
func (r Result) Message() string {
	switch {
	case r.Output == "":
		return r.Failure
	case strings.Contains(r.Failure, "\n"):
		return r.Failure + "\n" + r.Output
	}
	return r.Failure + ": " + r.Output
}

// A Starter runs commands in one folder. A worker costs more than a small compile does, so it keeps those that are idle.
type Starter struct {
	Dir string
	Env []string // nil is that of this process

	mu   sync.Mutex
	idle map[time.Duration][]*client.Process // by their timeout
}

// Run runs a command whose files are in a folder. It returns an error if that could not be started.
func (s *Starter) Run(ctx context.Context, folder Folder, timeout time.Duration, e protocol.Exec) (Result, error) {
	worker, err := s.take(ctx, timeout)
	if err != nil {
		return Result{}, err
	}
	e.Env = append(e.Env, "TMPDIR="+folder.dir.Path())
	e.Log = folder.Path(".optbench-log")
	e.Limited = append(e.Limited, e.Log)
	reply, err := worker.Call(ctx, protocol.Request{Op: protocol.OpExec, Exec: e})
	if reply.Exit.Alone {
		s.put(worker, timeout)
	} else {
		worker.Close() // and with it all that the command started
	}

	result := Result{Exit: reply.Exit, Output: folder.Hide(readEnds(e.Log))}
	if death, died := errors.AsType[*client.Death](err); died {
		result.Failure, result.TimedOut, err = folder.Hide(death.Message), death.TimedOut, nil
	}
	if result.Overflow {
		result.Failure = fmt.Sprintf("its output is over the limit of %d MiB", workloads.MaxModuleBytes>>20)
	}
	return result, err
}

func (s *Starter) take(ctx context.Context, timeout time.Duration) (*client.Process, error) {
	s.mu.Lock()
	if idle := s.idle[timeout]; len(idle) > 0 {
		defer s.mu.Unlock()
		s.idle[timeout] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}
	s.mu.Unlock()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return client.Start(ctx, client.Options{Command: []string{self, "worker"}, Dir: s.Dir, Env: s.Env, Timeout: timeout})
}

func (s *Starter) put(worker *client.Process, timeout time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle == nil {
		s.idle = map[time.Duration][]*client.Process{}
	}
	s.idle[timeout] = append(s.idle[timeout], worker)
}

// Stop ends the idle workers. The starter gets others if it is used again.
func (s *Starter) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, idle := range s.idle {
		for _, worker := range idle {
			worker.Close()
		}
	}
	s.idle = nil
}

// readEnds keeps the start of a log, where compilers give the cause, and its end, where others do.
func readEnds(path string) string {
	const half = 8 << 10
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // nothing was written
	read := func(offset, size int64) string {
		data, _ := io.ReadAll(io.NewSectionReader(file, offset, size)) // a part of it still helps
		return string(data)
	}
	var text string
	if info.Size() > 2*half {
		text = read(0, half) + "\n[...]\n" + read(info.Size()-half, half)
	} else {
		text = read(0, 2*half)
	}
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimSpace(text), "\x00", "?"), "?")
}
