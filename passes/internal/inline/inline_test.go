package inline_test

import (
	"testing"

	"github.com/optbench/optbench/passes/passtest"
)

func TestFiles(t *testing.T) { passtest.Run(t) }
