package cli_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/testenv"
)

// taskClock is a software event, which the kernel counts just as it does instructions, on any machine.
var taskClock = counter.Event{Name: "task clock", Type: 1, Config: 1}

// chooseEvent makes a script mean the same on every machine: it has no counter, unless $COUNT_TASK_CLOCK is set.
func chooseEvent() {
	const noSuchType = 1 << 30
	counter.Retired = counter.Event{Type: noSuchType}
	if os.Getenv("COUNT_TASK_CLOCK") != "" {
		counter.Retired = taskClock
	}
}

func runCostScripts(t *testing.T, dir string) {
	testenv.Tool(t, "git")
	params := trackingParams(t, dir)
	params.Cmds["put"], params.Cmds["commit"], params.Cmds["paste"] = put, commit, paste
	testscript.Run(t, params)
}

func TestCountingWithTheKernel(t *testing.T) {
	defer func(event counter.Event) { counter.Retired = event }(counter.Retired)
	counter.Retired = taskClock
	if err := counter.CheckHardware(); err != nil {
		t.Skipf("the kernel lets this process count nothing: %v", err)
	}
	runCostScripts(t, "counter")
}

func TestCountingWithValgrind(t *testing.T) {
	testenv.Tool(t, "valgrind")
	runCostScripts(t, "valgrind")
}

func TestPrograms(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the built-in generator's programs run only on x86-64 Linux")
	}
	runCostScripts(t, "program")
}
