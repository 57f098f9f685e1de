package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const markedTail pass.Rewrite = 0

// TailCalls marks the calls that a code generator may turn into jumps.
var TailCalls = pass.Info{
	Name:     "tail-calls",
	Summary:  "Mark a call in tail position that cannot touch the caller's frame",
	Rewrites: []string{markedTail: "mark-tail"},
	New:      func() pass.Pass { return pass.Func(markTailCalls) },
}

func markTailCalls(c *pass.Context) {
	f := c.Func
	unmarked := func(f *ir.Func, call ir.Value) bool { return f.Flags(call)&(ir.Tail|ir.MustTail) == 0 }
	for _, call := range pass.Shared[frame](c).tailCalls(f, unmarked) {
		f.SetFlags(call, f.Flags(call)|ir.Tail)
		c.Count(markedTail)
	}
}
