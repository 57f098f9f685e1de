package passes

import (
	"github.com/optbench/optbench/passes/internal/branch"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/internal/dispatch"
	"github.com/optbench/optbench/passes/internal/flow"
	"github.com/optbench/optbench/passes/internal/global"
	"github.com/optbench/optbench/passes/internal/inline"
	"github.com/optbench/optbench/passes/internal/loop"
	"github.com/optbench/optbench/passes/internal/memory"
	"github.com/optbench/optbench/passes/internal/order"
	"github.com/optbench/optbench/passes/internal/ownership"
	"github.com/optbench/optbench/passes/internal/safety"
	"github.com/optbench/optbench/passes/internal/simplify"
	"github.com/optbench/optbench/passes/internal/speculation"
	"github.com/optbench/optbench/passes/internal/ssa"
	"github.com/optbench/optbench/passes/internal/switches"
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
		combine.Combine,
		ssa.PhiWebs,
		ssa.DCE,
		ssa.DropAssumes,
		order.Reassociate,
		order.Reorder,
		order.ForwardRegisters,

		// Control flow.
		flow.Cleanup,
		flow.DeadBlocks,
		flow.FuseBlocks,
		flow.MergeReturns,
		branch.Expect,
		branch.DeadPaths,
		branch.JumpThread,
		branch.IfConvert,
		branch.MergeBranches,
		branch.HoistCommon,
		branch.HoistAddresses,
		branch.SinkCommon,
		branch.MergeBlocks,
		branch.DupReturn,
		branch.TailCalls,
		branch.TailRecursion,
		switches.Simplify,
		switches.ThreeWay,
		switches.Values,
		switches.Lower,

		// Memory.
		memory.SROA,
		memory.PartialSROA,
		memory.MemoryOpt,
		memory.DeadStore,
		memory.Memop,
		memory.ArrayInit,

		// Loops.
		loop.Form,
		loop.Rotate,
		loop.LICM,
		loop.IndVars,
		loop.Peel,
		loop.Unroll,
		loop.PartialUnroll,

		// Across functions.
		inline.Inline,
		global.FunctionAttrs,
		global.LibraryAttrs,
		global.ConstArgs,
		global.DeadGlobals,

		// Managed languages.
		simplify.ReflowTypes,
		simplify.Simplify,
		speculation.TrimDeopt,
		speculation.DeadGuards,
		speculation.IntUsage,
		speculation.MarkTemp,
		speculation.SinkTransitions,
		speculation.FoldCmpBool,
		dispatch.Devirtualize,
		dispatch.Closures,
		dispatch.BoxToAlloca,
		ownership.Enums,
		ownership.Refcount,
		ownership.Delegates,
		safety.Checks,
		managed.LowerRuntime,
	}
}
