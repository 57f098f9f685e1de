package slurm

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/optbench/optbench/internal/process"
)

// fakeSlurm puts commands on PATH that log their arguments, and returns the log's path.
func fakeSlurm(t *testing.T, sbatch string) string {
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	for name, body := range map[string]string{"sbatch": sbatch, "squeue": "", "scancel": ""} {
		script := fmt.Sprintf("#!/bin/sh\necho %s \"$@\" >>%s\n%s\n", name, Quote(log), body)
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	return log
}

func TestALaterProcessCancelsOnTheRightCluster(t *testing.T) {
	for _, c := range []struct {
		options      []string
		sbatch, want string
	}{
		{[]string{"--clusters=near,far"}, "echo '7;far'", "far"},
		{[]string{"-M", "near,far"}, "exit 1", "near,far"},
		{[]string{"-Mfar"}, "exit 1", "far"},
	} {
		log, dir := fakeSlurm(t, c.sbatch), t.TempDir()
		q := queueOf(dir)
		if _, err := q.submit(t.Context(), c.options, []int{0}, ""); (err != nil) != (c.sbatch == "exit 1") {
			t.Fatalf("%v: %v", c.options, err)
		}
		if err := Cancel(t.Context(), dir); err != nil {
			t.Fatal(err)
		}
		calls, _ := os.ReadFile(log)
		if !regexp.MustCompile(`(?m)^scancel .* --clusters=` + c.want + `$`).Match(calls) {
			t.Errorf("%v: the calls were\n%s", c.options, calls)
		}
	}
}

// A dynamic loader that finds too old a library exits with 1, before the program begins.
func TestOnlyStatusZeroMarksATaskDone(t *testing.T) {
	for command, want := range map[string]bool{"true": true, "false": false} {
		a := Array{Dir: t.TempDir(), WorkDir: ".", Command: command}
		script := process.Command{Words: []string{"/bin/sh", "-c", a.script()}, Env: []string{"SLURM_ARRAY_TASK_ID=0"}}
		if err := script.Run(t.Context()); (err == nil) != want || a.markedDone(0) != want {
			t.Errorf("%s: the script gave %v, and the task is done: %t", command, err, a.markedDone(0))
		}
	}
}
