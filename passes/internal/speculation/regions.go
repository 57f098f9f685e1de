package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// regions pairs the markers of inlined bodies. They exist to tell how deep a
// frame state is, so those of a body without one serve nothing.
type regions struct {
	list    []region // region 0 is the function itself
	atStart []int32  // by block: one more than the innermost open region
	markers []marker
}

type region struct {
	parent int32
	needed bool
}

type marker struct {
	inst   ir.Value
	region int32
}

// dropEmpty erases the markers of the regions without a frame state, and returns the number of those.
func (rs *regions) dropEmpty(f *ir.Func, dom *analysis.Dominators) (dropped int) {
	rs.list, rs.markers = append(rs.list[:0], region{needed: true}), rs.markers[:0]
	rs.atStart = reuse.Zeroed(rs.atStart, f.NumBlocks())
	rs.atStart[f.Entry()] = 1
	for _, b := range dom.ReversePostorder() {
		open := rs.scan(f, b, rs.atStart[b]-1)
		for _, e := range f.Succs(b) {
			switch other := rs.atStart[e.Block] - 1; {
			case other < 0:
				rs.atStart[e.Block] = open + 1
			case other != open: // a later marker might close either
				rs.need(open)
				rs.need(other)
			}
		}
	}
	for _, m := range rs.markers {
		if rs.list[m.region].needed {
			continue
		}
		if f.Op(m.inst) == ir.OpInlineEnter {
			dropped++
		}
		f.Erase(m.inst)
	}
	return dropped
}

// scan returns the region that is open at the end of b.
func (rs *regions) scan(f *ir.Func, b ir.Block, open int32) int32 {
	for v := range f.Insts(b) {
		switch op := f.Op(v); {
		case op == ir.OpInlineEnter:
			rs.list = append(rs.list, region{parent: open})
			open = int32(len(rs.list) - 1)
			rs.markers = append(rs.markers, marker{v, open})
		case op == ir.OpInlineLeave:
			rs.markers = append(rs.markers, marker{v, open})
			open = rs.list[open].parent
		case op.IsCall() && len(f.FrameState(v)) > 0:
			rs.need(open)
		}
	}
	return open
}

func (rs *regions) need(r int32) {
	for ; !rs.list[r].needed; r = rs.list[r].parent {
		rs.list[r].needed = true
	}
}
