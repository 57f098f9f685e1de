package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Trace runs the command, and tells watch of every program that it starts, at any depth and
// however that is named. Of the [Exit], only Failure is set. What outlives the command runs on.
//
// It uses ptrace, and stops a process only where that forks, execs or gets a signal.
// The command stays in our process group, so it can read the terminal and gets Ctrl-C.
func (c Command) Trace(ctx context.Context, watch Watcher) (exit Exit, err error) {
	onDisposableThread(func() { exit, err = c.trace(ctx, watch) })
	return exit, err
}

// onDisposableThread runs work on a thread that ends with it.
// Tracees belong to a thread, and its end releases those that are left.
func onDisposableThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != os.Getpid() {
			work()
			return
		}
		// Go never ends the main thread. While it is held here, the next try gets another.
		onDisposableThread(work)
		runtime.UnlockOSThread()
	}()
	<-done
}

func (c Command) trace(ctx context.Context, watch Watcher) (Exit, error) {
	cmd := c.prepare(ctx)
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Pdeathsig: syscall.SIGTERM}
	// A build tool that is asked to stop deletes the file that it had half written.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	err := cmd.Start()
	if errors.Is(err, syscall.EPERM) {
		return Exit{}, fmt.Errorf("%w: ptrace is forbidden here, or this process is being traced itself", err)
	}
	if err != nil {
		return Exit{}, err
	}
	// The tracer takes the status, so this fails. It still frees what Start took.
	defer func() { _ = cmd.Wait() }()

	t := tracer{root: cmd.Process.Pid, watch: watch, living: map[int]bool{}}
	status, err := t.run()
	if err != nil {
		_ = cmd.Process.Kill() // it may have ended
		return Exit{}, fmt.Errorf("tracing %s: %w", c.Words[0], err)
	}
	if ctx.Err() != nil {
		t.terminateAll()
		return Exit{}, ctx.Err()
	}
	return Exit{Failure: failureOf(status)}, nil
}

func failureOf(status unix.WaitStatus) string {
	switch {
	case status.Signaled():
		return "signal: " + status.Signal().String()
	case status.ExitStatus() != 0:
		return fmt.Sprintf("exit status %d", status.ExitStatus())
	}
	return ""
}

// A tracer follows one process and its descendants. All its methods must run on one thread.
type tracer struct {
	root   int
	watch  Watcher
	living map[int]bool // the threads that are traced
}

// run returns how the root ended.
func (t *tracer) run() (unix.WaitStatus, error) {
	if err := t.seizeRoot(); err != nil {
		return 0, err
	}
	for {
		// WNOTHREAD leaves the children of other goroutines alone.
		pid, status, err := wait(-1, unix.WALL|unix.WNOTHREAD)
		switch {
		case err != nil:
			return 0, err
		case status.Stopped():
			t.living[pid] = true
			t.resume(pid, status)
		case pid == t.root:
			delete(t.living, pid)
			return status, nil
		default:
			delete(t.living, pid)
		}
	}
}

// seizeRoot trades the PTRACE_TRACEME with which Go starts a child for PTRACE_SEIZE.
// Only under that do stop signals work, and is a new process released without one pending.
func (t *tracer) seizeRoot() error {
	if _, _, err := wait(t.root, 0); err != nil {
		return err
	}
	if !t.follows(t.root) {
		return unix.PtraceDetach(t.root)
	}
	if err := errors.Join(unix.Kill(t.root, unix.SIGSTOP), unix.PtraceDetach(t.root)); err != nil {
		return err
	}
	if _, _, err := wait(t.root, unix.WUNTRACED); err != nil {
		return err
	}
	const events = unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEEXEC
	if err := ptrace(unix.PTRACE_SEIZE, t.root, events); err != nil {
		return err
	}
	return unix.Kill(t.root, unix.SIGCONT)
}

// resume lets a stopped thread go on as it would have. That fails only if it was killed meanwhile.
func (t *tracer) resume(pid int, status unix.WaitStatus) {
	event, signal := int(status>>16), status.StopSignal()
	switch {
	case event == 0: // a signal is on its way
		_ = unix.PtraceCont(pid, int(signal))
	case event == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP: // stay stopped until SIGCONT
		_ = ptrace(unix.PTRACE_LISTEN, pid, 0)
	case event == unix.PTRACE_EVENT_EXEC && !t.follows(pid):
		delete(t.living, pid)
		_ = unix.PtraceDetach(pid)
	default:
		_ = unix.PtraceCont(pid, 0)
	}
}

// follows tells the watcher of a process that has just called exec.
func (t *tracer) follows(pid int) bool {
	proc := fmt.Sprintf("/proc/%d/", pid)
	words, wordsErr := readStrings(proc + "cmdline")
	env, envErr := readStrings(proc + "environ")
	dir, dirErr := os.Readlink(proc + "cwd")
	if errors.Join(wordsErr, envErr, dirErr) != nil {
		return true // it was killed, or is not ours to read
	}
	return t.watch(Exec{Words: words, Dir: dir, Env: env}) && !checksForLeaks(proc+"exe")
}

// terminateAll ends what a root such as a shell left running when it was cancelled.
func (t *tracer) terminateAll() {
	for pid := range t.living {
		// The id of a thread that called exec is gone without notice, and may be another's by now.
		if _, err := unix.Wait4(pid, nil, unix.WALL|unix.WNOTHREAD|unix.WNOHANG, nil); err == nil {
			_ = unix.Kill(pid, unix.SIGTERM) // it may have just ended
		}
	}
}

func readStrings(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"), err
}

func wait(pid, options int) (int, unix.WaitStatus, error) {
	for {
		var status unix.WaitStatus
		changed, err := unix.Wait4(pid, &status, options, nil)
		if !errors.Is(err, unix.EINTR) {
			return changed, status, err
		}
	}
}

func ptrace(request, pid int, data uintptr) error {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(pid), 0, data, 0, 0)
	if errno != 0 {
		return os.NewSyscallError("ptrace", errno)
	}
	return nil
}
