// Package slurm runs the tasks of a job array until each has succeeded.
//
// Slurm does the scheduling. It is asked only through sbatch, squeue and
// scancel, since many clusters keep no accounting. A job that has ended soon
// leaves the queue, so each task also marks its success in a folder that all
// nodes share. The jobs are named after that folder, which finds them again
// when sbatch was interrupted, or the process that submitted them was killed.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// An Array is a command that is to succeed once for each task.
type Array struct {
	Dir     string // absolute, and on a file system that the nodes share
	Tasks   int
	Retries int      // for each task
	Options []string // for sbatch

	// Command is a line of POSIX shell, in which $task is the task's number and $dir is Dir.
	// Its exit status is 0 if the task is done, whatever it found.
	Command string
	WorkDir string

	Progress func(stage string, done, total int)
	Warn     func(message string)
}

// The queue is polled often at first, and then seldom, to spare the controller.
const (
	firstPause   = 200 * time.Millisecond
	longestPause = 15 * time.Second
	longestGap   = 5 * time.Minute // for which squeue may fail, as it does while the controller restarts
)

// A task is one element of the array, over all its tries.
type task struct {
	number int
	job    string // of the current try; "" if it has yet to be submitted
	tries  int
	done   bool
}

type watcher struct {
	*Array
	queue queue
	tasks []task
}

// Run submits the tasks that Dir does not mark as done, and waits for them.
// If it fails, or ctx ends, it cancels all that are left.
func (a *Array) Run(ctx context.Context) error {
	w := &watcher{Array: a, queue: queueOf(a.Dir)}
	for number := range a.Tasks {
		w.tasks = append(w.tasks, task{number: number, done: a.markedDone(number)})
	}
	err := w.watch(ctx)
	if err != nil && w.queue.used {
		if cancelErr := w.queue.cancel(context.WithoutCancel(ctx)); cancelErr != nil {
			a.Warn(cancelErr.Error())
		}
	}
	return err
}

// Cancel ends whatever jobs an earlier process left working in dir.
func Cancel(ctx context.Context, dir string) error { return queueOf(dir).cancel(ctx) }

func (w *watcher) watch(ctx context.Context) error {
	if err := w.submit(ctx); err != nil {
		return err
	}
	answered := time.Now()
	for pause := firstPause; ; pause = min(pause*5/4, longestPause) {
		entries, err := w.queue.list(ctx)
		switch {
		case err == nil:
			answered = time.Now()
			if left, err := w.review(entries); err != nil || left == 0 {
				return err
			}
			if err := w.submit(ctx); err != nil {
				return err
			}
		case ctx.Err() != nil || time.Since(answered) > longestGap:
			return err
		default:
			w.Warn(err.Error() + "; asking again")
			pause = min(2*pause, longestPause)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// submit makes one job array of the tasks that need a try.
func (w *watcher) submit(ctx context.Context) error {
	var numbers []int
	for _, t := range w.tasks {
		if !t.done && t.job == "" {
			numbers = append(numbers, t.number)
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	job, err := w.queue.submit(ctx, w.Options, numbers, w.script())
	if err != nil {
		return err
	}
	for _, number := range numbers {
		w.tasks[number].job = job
		w.tasks[number].tries++
	}
	return nil
}

// review notes the tasks that have ended, shows the progress, and returns how many are not done.
func (w *watcher) review(entries map[element]entry) (left int, err error) {
	running, reason := 0, ""
	for i := range w.tasks {
		t := &w.tasks[i]
		switch e, listed := entries[element{t.job, t.number}]; {
		case t.done:
			continue
		case e.state == stateCompleted || w.markedDone(t.number):
			t.done = true
			continue
		case !listed || e.ended():
			if err := w.failed(t, e); err != nil {
				return 0, err
			}
		case e.state == stateRunning:
			running++
		case e.reason != "None":
			reason = e.reason
		}
		left++
	}
	stage := fmt.Sprintf("shards on Slurm (%d running, %d waiting)", running, left-running)
	if running == 0 && reason != "" {
		stage = fmt.Sprintf("shards on Slurm (%d waiting: %s)", left, reason)
	}
	w.Progress(stage, w.Tasks-left, w.Tasks)
	return left, nil
}

// failed has a task tried again, or else returns why it is given up.
func (w *watcher) failed(t *task, e entry) error {
	how := "left the queue unfinished"
	if e.state != "" {
		how = "ended as " + e.state
	}
	log := filepath.Join(w.Dir, fmt.Sprintf("%s_%d.log", t.job, t.number))
	message := fmt.Sprintf("shard %d/%d (job %s_%[1]d) %[4]s, on try %d of %d", t.number, w.Tasks, t.job, how, t.tries, w.Retries+1)
	if t.tries > w.Retries {
		return errors.New(message + "; " + tail(log, 20))
	}
	w.Warn(message + ", and is tried again; " + tail(log, 5))
	t.job = ""
	return nil
}

func (a *Array) markedDone(number int) bool {
	_, err := os.Stat(filepath.Join(a.Dir, strconv.Itoa(number)+".done"))
	return err == nil
}

// script returns the batch script.
func (a *Array) script() string {
	return fmt.Sprintf(`#!/bin/sh
task=$SLURM_ARRAY_TASK_ID dir=%s
exec >>"$dir/${SLURM_ARRAY_JOB_ID}_$task.log" 2>&1
test -e "$dir/$task.done" && exit 0
cd %s || exit 2
%s
status=$?
test $status -eq 0 || { echo "exit status $status"; exit $status; }
: >"$dir/$task.done"
`, Quote(a.Dir), Quote(a.WorkDir), a.Command)
}

// Quote returns text as one word of POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// tail shows the last lines of a log.
func tail(path string, lines int) string {
	const most = 8 << 10
	file, err := os.Open(path)
	if err != nil {
		return fmt.Sprintf("it wrote no log, so make sure that the nodes share %s", filepath.Dir(path))
	}
	defer func() { _ = file.Close() }() // nothing was written
	size, _ := file.Seek(0, io.SeekEnd)
	text := make([]byte, min(size, most))
	n, _ := file.ReadAt(text, size-int64(len(text))) // what could be read will do
	all := strings.Split(strings.TrimSpace(string(text[:n])), "\n")
	return path + " ends:\n  " + strings.Join(all[max(0, len(all)-lines):], "\n  ")
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
