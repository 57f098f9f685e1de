package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans keeps all that this process starts among its descendants, even a daemon.
func AdoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) } // or else only their group is killed

// Childless reports whether a process that adopts orphans has no descendant, alive or dead. It reaps one that is dead.
func Childless() bool {
	_, err := unix.Wait4(-1, nil, unix.WNOHANG|unix.WALL, nil)
	return errors.Is(err, unix.ECHILD)
}

// dieWithParent has the kernel kill a process when the one that started it ends.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// KillDescendants ends what a process has started. Killing its group would miss
// those that made one of their own, as timeout, ninja and shells with job control do.
func KillDescendants(pid int) {
	const tries = 200 // one that is stuck in the kernel dies when it returns
	for range tries {
		living := 0
		for queue := children(pid); len(queue) > 0; queue = queue[1:] {
			queue = append(queue, children(queue[0])...)
			if syscall.Kill(queue[0], syscall.SIGKILL) == nil && isAlive(queue[0]) {
				living++
			}
		}
		if living == 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func children(pid int) (pids []int) {
	tasks, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, task := range tasks {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, task.Name()))
		for word := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(word); err == nil && child > 0 {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

func isAlive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}
