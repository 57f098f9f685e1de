package mach

import (
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// places is a set of the 32 registers, in its low half, and of 32 shared stack slots.
type places uint64

const (
	generalRegs places = 0xffff
	sseRegs     places = 0xffff << 16
	sharedSlots places = 0xffffffff << 32

	raxRDX      places = 1<<(x86.RAX-1) | 1<<(x86.RDX-1)
	calleeSaved places = 1<<(x86.RBX-1) | 1<<(x86.RBP-1) | 0xf<<(x86.R12-1)
	callerSaved        = (generalRegs | sseRegs) &^ calleeSaved

	// Spill code can always fall back on two registers of each class.
	reserved places = 1<<(x86.RSP-1) | 3<<(x86.R10-1) | 3<<(x86.XMM14-1)
)

func placeOf(r x86.Reg) places { return 1 << (r - 1) }

func (p places) first() x86.Reg { return x86.Reg(bits.TrailingZeros64(uint64(p)) + 1) }

// occupancy records which places are taken at each position. Each level above
// the first sums up runs of the one below, so one query of logarithmic cost
// finds every place that is free over a range. Taking a range costs its
// length, but each place is taken only once at each position.
type occupancy struct {
	levels [][]places
	memory [5][]places
}

const (
	fanOutLog = 4
	fanOut    = 1 << fanOutLog
)

func (o *occupancy) reset(positions int) {
	for i := range o.memory {
		o.memory[i] = reuse.Zeroed(o.memory[i], positions+1)
		if o.levels = o.memory[:i+1]; positions < 2*fanOut {
			break
		}
		positions >>= fanOutLog
	}
}

func (o *occupancy) at(position int32) places { return o.levels[0][position] }

// take marks p from one position to another, both included.
func (o *occupancy) take(from, to int32, p places) {
	if from > to {
		return
	}
	for l := range o.levels {
		level := o.levels[l][from : to+1]
		if len(level) == 1 && level[0]&p == p {
			return
		}
		for i := range level {
			level[i] |= p
		}
		from, to = from>>fanOutLog, to>>fanOutLog
	}
}

// taken returns the places that are in use anywhere from one position to another.
func (o *occupancy) taken(from, to int32) (p places) {
	end := to + 1
	for l := 0; ; l++ {
		level := o.levels[l]
		if end-from < 2*fanOut || l == len(o.levels)-1 {
			for ; from < end; from++ {
				p |= level[from]
			}
			return p
		}
		for ; from%fanOut != 0; from++ {
			p |= level[from]
		}
		for ; end%fanOut != 0; end-- {
			p |= level[end-1]
		}
		from, end = from>>fanOutLog, end>>fanOutLog
	}
}
