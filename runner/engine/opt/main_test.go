package opt

import (
	"log"
	"os"
	"testing"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/worker"
)

func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "worker" {
		m.Run()
	} else if err := worker.Main(passes.Builtin()); err != nil {
		log.Fatal(err)
	}
}
