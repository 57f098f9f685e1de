// Package scratch runs other people's programs in a temporary folder: without a
// shell, under a timeout, and leaving no process or file behind.
//
// Each is started by a fresh worker, and not by the runner. Linux counts the
// memory of a parent in the peak of its child, and a fresh worker has little.
// It also notices when the runner is killed, and takes the program with it.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// A Folder is a temporary folder for the files of a command, and its TMPDIR.
type Folder struct{ dir *claim.Claim }

// New makes a folder, which must be removed.
func New() (Folder, error) {
	dir, err := claim.TempDir()
	return Folder{dir}, err
}

// Path returns the path of a file in the folder.
func (s Folder) Path(name string) string { return filepath.Join(s.dir.Path(), name) }

// Hide takes the folder's name out of a message, so that equal failures read alike.
func (s Folder) Hide(message string) string {
	return strings.ReplaceAll(message, s.dir.Path()+string(filepath.Separator), "")
}

// Remove deletes the folder.
func (s Folder) Remove() { s.dir.Remove() }

// CheckRoom returns an error if a failure with that message may be the fault of
// a full disk, and so is no finding. The message counts too, because a program
// that fails often deletes what it had written.
func (s Folder) CheckRoom(message string) error {
	const probeBytes = 16 << 10
	err := os.WriteFile(s.Path(".optbench-probe"), make([]byte, probeBytes), 0o600)
	for _, full := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} {
		if errors.Is(err, full) || strings.Contains(strings.ToLower(message), full.Error()) {
			return fmt.Errorf("a command failed for want of disk space; its files are in %s, or wherever TMPDIR says: %w", filepath.Dir(s.dir.Path()), full)
		}
	}
	return nil
}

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

// Run runs a command in dir, with env unless that is nil. It returns an error if that could not be started.
func (s Folder) Run(ctx context.Context, dir string, env []string, timeout time.Duration, e protocol.Exec) (Result, error) {
	self, err := os.Executable()
	if err != nil {
		return Result{}, err
	}
	var output strings.Builder
	starter, err := client.Start(ctx, client.Options{
		Command: []string{self, "worker"}, Dir: dir, Env: env, Timeout: timeout, Output: func(text string) { output.WriteString(text) },
	})
	if err != nil {
		return Result{}, err
	}
	output.Reset() // of what this program prints as it starts
	e.Env = append(e.Env, "TMPDIR="+s.dir.Path())
	reply, err := starter.Call(ctx, protocol.Request{Op: protocol.OpExec, Exec: e})
	starter.Close() // and with it all that the command started
	result := Result{Exit: reply.Exit, Output: shorten(s.Hide(output.String()))}
	if death, died := errors.AsType[*client.Death](err); died {
		result.Failure, result.TimedOut, err = s.Hide(death.Message), death.TimedOut, nil
	}
	if result.Overflow {
		result.Failure = fmt.Sprintf("its output is over the limit of %d MiB", workloads.MaxModuleBytes>>20)
	}
	return result, err
}

// shorten keeps the start of a text, where compilers give the cause, and its end, where others do.
func shorten(text string) string {
	const half = 8 << 10
	if text = strings.TrimSpace(text); len(text) > 2*half {
		text = text[:half] + "\n[...]\n" + text[len(text)-half:]
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
}
