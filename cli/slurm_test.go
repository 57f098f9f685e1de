package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/testenv"
)

// TestSlurm runs its scripts against one real cluster.
func TestSlurm(t *testing.T) {
	conf := testenv.Slurm(t)
	params := scriptParams(t, "slurm")
	common := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SLURM_CONF", conf)
		return common(env)
	}
	testscript.Run(t, params)
}
