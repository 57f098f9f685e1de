package interp

import (
	"cmp"
	"strings"

	"github.com/optbench/optbench/ir"
)

// An x86Op is an integer instruction of SSE or AVX, which optimisers turn into plain vector code where they can.
// It gives one lane of the result from the two operands.
type x86Op func(v *x86Lanes, lane int) int64

// x86Lanes are the operands of such an instruction. They note which lanes a result has read.
type x86Lanes struct {
	operands [2][]cell
	widths   [2]uint8
	width    uint8 // of the result's lanes
	read     cell  // all that those pass on
}

func (v *x86Lanes) unsigned(operand, lane int) int64 {
	c := v.operands[operand][lane]
	v.read.open, v.read.poison, v.read.from = v.read.open|c.open, v.read.poison || c.poison, max(v.read.from, c.from)
	return int64(c.bits)
}

func (v *x86Lanes) signed(operand, lane int) int64 {
	return signed(uint64(v.unsigned(operand, lane)), v.widths[operand])
}

func (v *x86Lanes) saturate(n int64) int64 {
	return min(max(n, -1<<(v.width-1)), 1<<(v.width-1)-1)
}

// halves returns the operand and its first lane for a result that takes 128 bits from each in turn, with so many lanes to one.
func (v *x86Lanes) halves(lane, lanesToOne int) (operand, first int) {
	half := 64 / int(v.width)
	return lane / half % 2, (lane/(2*half)*half + lane%half) * lanesToOne
}

// count returns a shift that is the same for all lanes: the low 64 bits of the second operand.
func (v *x86Lanes) count() (n uint64) {
	for i := range min(len(v.operands[1]), 64/int(v.widths[1])) {
		n |= uint64(v.unsigned(1, i)) << (i * int(v.widths[1]))
	}
	return n
}

func x86Shift(shift func(v *x86Lanes, lane int, by uint64) int64, byLane bool) x86Op {
	return func(v *x86Lanes, lane int) int64 {
		if byLane {
			return shift(v, lane, uint64(v.unsigned(1, lane)))
		}
		return shift(v, lane, v.count())
	}
}

func x86Horizontal(sign int64, saturates bool) x86Op {
	return func(v *x86Lanes, lane int) int64 {
		operand, i := v.halves(lane, 2)
		sum := v.signed(operand, i) + sign*v.signed(operand, i+1)
		if saturates {
			return v.saturate(sum)
		}
		return sum
	}
}

var x86Ops = func() map[string]x86Op {
	ops := map[string]x86Op{
		"pmulh":   func(v *x86Lanes, i int) int64 { return v.signed(0, i) * v.signed(1, i) >> 16 },
		"pmulhu":  func(v *x86Lanes, i int) int64 { return v.unsigned(0, i) * v.unsigned(1, i) >> 16 },
		"pmul.hr": func(v *x86Lanes, i int) int64 { return (v.signed(0, i)*v.signed(1, i)>>14 + 1) >> 1 },
		"pavg":    func(v *x86Lanes, i int) int64 { return (v.unsigned(0, i) + v.unsigned(1, i) + 1) >> 1 },
		"psign":   func(v *x86Lanes, i int) int64 { return v.signed(0, i) * int64(cmp.Compare(v.signed(1, i), 0)) },
		"pmadd.wd": func(v *x86Lanes, i int) int64 {
			return v.signed(0, 2*i)*v.signed(1, 2*i) + v.signed(0, 2*i+1)*v.signed(1, 2*i+1)
		},
		"pmadd.ub": func(v *x86Lanes, i int) int64 {
			return v.saturate(v.unsigned(0, 2*i)*v.signed(1, 2*i) + v.unsigned(0, 2*i+1)*v.signed(1, 2*i+1))
		},
		"psad": func(v *x86Lanes, i int) (sum int64) {
			for j := 8 * i; j < 8*i+8; j++ {
				sum += int64(magnitude(v.unsigned(0, j) - v.unsigned(1, j)))
			}
			return sum
		},
		"pshuf.b": func(v *x86Lanes, i int) int64 {
			if index := v.signed(1, i); index >= 0 {
				return v.unsigned(0, i&^15|int(index&15))
			}
			return 0
		},
		"phadd": x86Horizontal(1, false), "phadd.sw": x86Horizontal(1, true), "phsub": x86Horizontal(-1, false), "phsub.sw": x86Horizontal(-1, true),
	}
	for _, sizes := range []string{"wb", "dw"} {
		ops["packss"+sizes] = func(v *x86Lanes, i int) int64 { return v.saturate(v.signed(v.halves(i, 1))) }
		ops["packus"+sizes] = func(v *x86Lanes, i int) int64 { return min(max(v.signed(v.halves(i, 1)), 0), 1<<v.width-1) }
	}
	for name, shift := range map[string]func(*x86Lanes, int, uint64) int64{
		"psll": func(v *x86Lanes, i int, by uint64) int64 { return v.unsigned(0, i) << by },
		"psrl": func(v *x86Lanes, i int, by uint64) int64 { return int64(uint64(v.unsigned(0, i)) >> by) },
		"psra": func(v *x86Lanes, i int, by uint64) int64 { return v.signed(0, i) >> by },
	} {
		ops[name], ops[name+"i"], ops[name+"v"] = x86Shift(shift, false), x86Shift(shift, false), x86Shift(shift, true)
	}
	return ops
}()

// x86Model takes a name such as sse2.psrl.w.
func x86Model(u *unit, name string, fn *ir.TypeInfo) model {
	parts := append(strings.Split(name, "."), "", "")
	op := x86Ops[parts[1]+"."+parts[2]]
	if op == nil {
		op = x86Ops[parts[1]]
	}
	if op == nil || parts[0] == "mmx" || len(fn.Fields) != 2 || !fn.Elem.IsVector() || u.BitSize(fn.Elem)%128 != 0 || u.BitSize(fn.Fields[0]) != u.BitSize(fn.Elem) {
		return nil
	}
	widthOf := func(t ir.Type) uint8 { return u.narrowWidth(u.Scalar(t)) }
	return func(m *library, z, args []cell) {
		first := u.cells(fn.Fields[0])
		v := x86Lanes{operands: [2][]cell{args[:first], args[first:]}, widths: [2]uint8{widthOf(fn.Fields[0]), widthOf(fn.Fields[1])}, width: widthOf(fn.Elem)}
		m.spend(len(z))
		for i := range z {
			v.read = cell{}
			bits := uint64(op(&v, i)) & ones(v.width)
			z[i] = cell{bits: bits, open: -min(v.read.open, 1) & ones(v.width), poison: v.read.poison, from: v.read.from}
		}
	}
}
