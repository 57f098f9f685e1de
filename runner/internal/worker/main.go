// Package worker is the process in which passes run.
//
// A request names some functions of a module. The worker reads them all, and
// then goes through phases: it times each pipeline on every
// function, with nothing else going on; it verifies, counts and hashes the
// outputs; and it times code generation. It survives a panic. Any other
// failure of a pass ends it, and the runner reads in the status where it was.
package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/runner/internal/protocol"
)

const (
	// maxStack is a quarter of Go's default, so that endless recursion ends soon.
	maxStack = 256 << 20
	// heapBackstop starts the collector, even in a timed phase, if a pass makes that much garbage.
	heapBackstop = 4 << 30
)

// Main serves requests from standard input until it ends.
func Main(registry *passes.Registry) error {
	if err := enterValgrind(); err != nil {
		return err
	}
	in, out, err := takeStandardStreams()
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(2) // one to work, and one to notice that the runner has gone
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(heapBackstop)
	process.AdoptOrphans()
	binary, err := host.Binary()
	if err != nil {
		return err
	}
	hello := protocol.Hello{
		Version: protocol.Version, Ops: ops, Go: runtime.Version(), Checker: interp.Version, Metrics: counted(),
		Counters: []string{protocol.Hardware, protocol.Callgrind},
		Binary:   protocol.Hash(binary.Hash), Revision: binary.Revision, Modified: binary.Modified,
	}
	fmt.Fprintln(out) // end any line that was printed as the program started
	if err := json.NewEncoder(out).Encode(hello); err != nil {
		return err
	}
	w := newWorker(registry)
	defer w.killCommand()
	return serve(w, in, out)
}

// takeStandardStreams keeps input and output for the protocol. What passes
// print goes to standard error from then on, and what they read is empty.
func takeStandardStreams() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	in, inErr := divert(unix.Stdin, int(null.Fd()))
	out, outErr := divert(unix.Stdout, unix.Stderr)
	return in, out, errors.Join(inErr, outErr, null.Close())
}

// divert points fd at target, and returns what it pointed at before.
func divert(fd, target int) (*os.File, error) {
	kept, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "runner"), unix.Dup2(target, fd)
}

// serve returns as soon as the input ends, even in the middle of a request.
// That is how a worker dies with its runner, however the runner died.
func serve(w *worker, in io.Reader, out io.Writer) error {
	requests, ended := make(chan protocol.Request, 1), make(chan error, 2)
	go func() {
		encoder := json.NewEncoder(out)
		for request := range requests {
			if err := encoder.Encode(w.handle(request)); err != nil {
				ended <- err
				return
			}
		}
	}()
	go func() {
		defer close(requests)
		decoder := json.NewDecoder(in)
		for {
			var request protocol.Request
			if err := decoder.Decode(&request); err != nil {
				ended <- err
				return
			}
			requests <- request
		}
	}()
	if err := <-ended; !errors.Is(err, io.EOF) {
		return fmt.Errorf("talking to the runner: %w", err)
	}
	return nil
}
