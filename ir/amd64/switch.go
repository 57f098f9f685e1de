package amd64

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A caseRange sends the values from low to high, both included, to one place.
type caseRange struct {
	low, high int64
	to        mach.Label
}

// A jumpTable is a run of 32-bit distances from its own start, in the pool.
type jumpTable struct {
	offset     int32
	first, end int // in the selector's targets
}

const (
	minTableCases = 4
	maxTableSpan  = 10 // entries for each case
	maxGapSplits  = 8  // before the search falls back on halving
)

// A dispatch is a switch that is being lowered.
type dispatch struct {
	x          part
	size       uint8
	otherwise  mach.Label
	exhaustive bool // the default is unreachable
}

func (s *selector) switchInst(v ir.Value) {
	f, succs := s.f, s.f.Succs(s.block)
	x, otherwise := s.value(f.Arg(v, 0)), s.edgeLabel(succs[0])
	if len(x.parts) > 1 {
		for i, e := range succs[1:] {
			s.leaveIf(s.compare(ir.EQ, x, s.value(f.Arg(v, i+1))), s.edgeLabel(e))
		}
		s.out.Jump(otherwise)
		return
	}
	s.cases = s.cases[:0]
	for i, e := range succs[1:] {
		if n, _ := f.IntValue(f.Arg(v, i+1)); e.Block != succs[0].Block {
			if x.bits() < 32 {
				n = int64(f.Bits(f.Arg(v, i+1)))
			}
			s.cases = append(s.cases, caseRange{n, n, s.edgeLabel(e)})
		}
	}
	size := sizeFor(x.bits())
	p := s.extend(x.one(), x.bits(), 8*int(size), x.bits() > 32)
	d := dispatch{inReg(s.gpr(p, size)), size, otherwise, f.Op(f.First(succs[0].Block)) == ir.OpUnreachable}
	d.x.zeroTo = p.zeroTo
	s.search(d, mergeCases(s.cases), 0)
}

func mergeCases(cases []caseRange) []caseRange {
	slices.SortFunc(cases, func(a, b caseRange) int { return cmp.Compare(a.low, b.low) })
	merged := cases[:0]
	for _, c := range cases {
		if n := len(merged) - 1; n >= 0 && merged[n].to == c.to && merged[n].high+1 == c.low {
			merged[n].high = c.high
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

func (s *selector) search(d dispatch, cases []caseRange, depth int) {
	n := len(cases)
	switch {
	case n < minTableCases:
		s.testEach(d, cases)
	case uint64(cases[n-1].high-cases[0].low) < uint64(maxTableSpan*n) && !s.f.Attrs().Enables(`"no-jump-tables"`):
		s.jumpThroughTable(d, cases)
	default:
		split := n / 2
		if depth < maxGapSplits {
			split = widestGap(cases)
		}
		upper := s.out.NewLabel()
		s.setFlags(x86.Cmp, d.size, d.x, immediate(cases[split-1].high))
		s.leaveIf(x86.Greater, upper)
		s.search(d, cases[:split], depth+1)
		s.out.Start(upper)
		s.search(d, cases[split:], depth+1)
	}
}

func widestGap(cases []caseRange) int {
	gap := func(i int) uint64 { return uint64(cases[i].low - cases[i-1].high) }
	widest := len(cases) / 2
	for i := 1; i < len(cases); i++ {
		if gap(i) > gap(widest) {
			widest = i
		}
	}
	return widest
}

func (s *selector) testEach(d dispatch, cases []caseRange) {
	for i, c := range cases {
		switch {
		case d.exhaustive && i == len(cases)-1:
			s.out.Jump(c.to)
			return
		case c.low == c.high:
			s.setFlags(x86.Cmp, d.size, d.x, immediate(c.low))
			s.leaveIf(x86.Equal, c.to)
		default:
			s.setFlags(x86.Cmp, d.size, s.rebase(d, c.low), immediate(c.high-c.low))
			s.leaveIf(x86.BelowEqual, c.to)
		}
	}
	s.out.Jump(d.otherwise)
}

// rebase returns the value less low.
func (s *selector) rebase(d dispatch, low int64) part {
	if low == 0 {
		return d.x
	}
	return s.subtract(d.size, d.x, immediate(low)).zeroedTo(64)
}

func (s *selector) jumpThroughTable(d dispatch, cases []caseRange) {
	low, high := cases[0].low, cases[len(cases)-1].high
	if 0 < low && low < maxTableSpan {
		low = 0
	}
	index := s.zeroExtend(s.rebase(d, low), 8*int(d.size), 64)
	if !d.exhaustive {
		s.setFlags(x86.Cmp, d.size, index, immediate(high-low))
		s.leaveIf(x86.Above, d.otherwise)
	}
	first := len(s.targets)
	for _, c := range cases {
		for int64(len(s.targets)-first) < c.low-low {
			s.targets = append(s.targets, d.otherwise)
		}
		for range c.high - c.low + 1 {
			s.targets = append(s.targets, c.to)
		}
		s.out.MayEnter(c.to)
	}
	s.out.MayEnter(d.otherwise)
	table := s.pooled(nil, 4).Operand
	s.pool = append(s.pool, make([]byte, 4*(len(s.targets)-first))...)
	s.tables = append(s.tables, jumpTable{table.Disp, first, len(s.targets)})

	base := inReg(s.gpr(addressOf(table), 8))
	distance := s.unary(mach.General, x86.Movsx32, 8, s.indexBy(base, index, 4).Operand)
	s.emit(x86.Inst{Op: x86.Jump, Size: 8, RM: s.alu(x86.Add, 8, distance, base).Operand})
}
