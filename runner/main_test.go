package runner_test

import (
	"log"
	"os"
	"testing"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner"
)

func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "worker" {
		m.Run()
	} else if err := runner.Serve(passes.Builtin()); err != nil {
		log.Fatal(err)
	}
}
