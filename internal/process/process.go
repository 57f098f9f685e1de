// Package process starts every child process of optbench.
//
// There are five ways to run a [Command]. [Command.Output] is for a tool that
// answers a question. [Command.RunTethered] is for a build, none of whose
// processes may outlive it. [Command.Start] is for a worker, which is talked to
// over pipes. [Command.Measure] is for a compiler, whose costs are wanted.
// [Command.Trace] is for a build whose commands are wanted.
package process

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// A Command is a program and its arguments. No shell reads them.
type Command struct {
	Words []string
	Dir   string   // "" is the current folder
	Env   []string // the whole environment; nil is that of this process

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Detached gives the process a group of its own, which Ctrl-C does not reach.
	Detached bool
}

// ErrNotFound is the cause of an error for a program that is not on PATH.
var ErrNotFound = exec.ErrNotFound

func (c Command) prepare(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Words[0], c.Words[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: c.Detached}
	return cmd
}

// An Error is a program that failed, or could not be started.
type Error struct {
	Cause  error
	Stderr string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return e.Cause.Error()
	}
	return e.Cause.Error() + ": " + e.Stderr
}

func (e *Error) Unwrap() error { return e.Cause }

// Run waits for the command. If that fails, the error is an [*Error], or else that of ctx.
func (c Command) Run(ctx context.Context) error {
	var stderr strings.Builder
	c.Stderr = &stderr
	err := c.prepare(ctx).Run()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &Error{err, strings.TrimSpace(stderr.String())}
}

// Output is like [Command.Run], and returns the standard output, even that of a program that failed.
func (c Command) Output(ctx context.Context) ([]byte, error) {
	var stdout bytes.Buffer
	c.Stdout = &stdout
	err := c.Run(ctx)
	return stdout.Bytes(), err
}

// Find returns the path of a program, as a process in dir would find it.
func Find(dir, program string) (string, error) {
	if strings.ContainsRune(program, filepath.Separator) && !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
		// Join cleans ./x to x, which would be looked for on PATH.
		if !strings.ContainsRune(program, filepath.Separator) {
			program = "." + string(filepath.Separator) + program
		}
	}
	return exec.LookPath(program)
}
