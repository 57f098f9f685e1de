package passes

import (
	"github.com/optbench/optbench/passes/internal/flow"
	"github.com/optbench/optbench/passes/internal/memory"
	"github.com/optbench/optbench/passes/internal/ssa"
	"github.com/optbench/optbench/passes/managed"
	"github.com/optbench/optbench/passes/pass"
)

// table lists the built-in passes, one a row. Each is described beside its code.
func table() []pass.Info {
	return []pass.Info{
		// Values.
		ssa.Mem2Reg,
		ssa.CopyProp,
		ssa.SCCP,
		ssa.GVN,
		ssa.PhiWebs,
		ssa.DCE,

		// Control flow.
		flow.Cleanup,
		flow.DeadBlocks,
		flow.FuseBlocks,

		// Memory.
		memory.SROA,

		// Managed languages.
		managed.LowerRuntime,
	}
}
