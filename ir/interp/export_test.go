package interp

import (
	"errors"

	"github.com/optbench/optbench/ir"
)

// A Process runs the functions of a module as a linked program would, one after
// another in one memory, so that tests can compare the machine with real ones.
// It records, so it also shows that a correct program is never found undefined.
type Process struct{ m machine }

// ErrFailed is a failed runtime check.
var ErrFailed = errors.New("a check failed")

func NewProcess(module *ir.Module) *Process {
	p, u := new(Process), newUnit(module)
	p.m.beginProcess([2]*unit{u, u})
	return p
}

// A Word is 64 bits of a value, and what they point at.
type Word struct{ cell cell }

func Number(bits uint64) Word { return Word{cell{bits: bits}} }

// Bits reports whether the word has one value, or is a NaN.
func (w Word) Bits() (uint64, bool) {
	return w.cell.bits, w.cell.defined() || isOpenNaN(ir.Double, w.cell) || isOpenNaN(ir.Float, w.cell)
}

func (w Word) IsPoison() bool { return w.cell.poison }

// A Call is a call of a function that the module does not define.
type Call struct {
	Callee string
	Args   []Word
}

// Run calls f, for at most limit steps.
func (p *Process) Run(f *ir.Func, limit int, args ...Word) (result []Word, calls []Call, err error) {
	m := &p.m
	m.limit, m.depth, m.events = m.steps+m.effort+limit, 1, 0
	m.trace.events, m.trace.choices = m.trace.events[:0], m.trace.choices[:1]
	var cells []cell
	for _, arg := range args {
		cells = append(cells, arg.cell)
	}
	end := m.attempt(func() { m.invoke(m.programOf(f), cells) })
	for _, e := range m.trace.events {
		switch values := cut(m.trace.values, e.values); e.kind {
		case eventCall:
			calls = append(calls, Call{m.symbols.info(original, values[0].object).Name, words(values[1:])})
		case eventFail:
			err = ErrFailed
		}
	}
	if end.kind != endComplete {
		err = errors.New(end.reason)
	}
	return words(m.result), calls, err
}

func words(cells []cell) (w []Word) {
	for _, c := range cells {
		w = append(w, Word{c})
	}
	return w
}

// Allocate returns a pointer to a copy of data.
func (p *Process) Allocate(data []byte) Word {
	pointer := p.m.newLocal(uint64(len(data)), 1, backedByZeros)
	for i, b := range data {
		p.m.store(advance(pointer, uint64(i)), p.m.unit.shape(ir.I8), 1, accessClass{}, []cell{{bits: uint64(b)}})
	}
	return Word{pointer}
}

func (p *Process) Read(pointer Word, n uint64) (data []byte) {
	for i := range n {
		data = append(data, byte(p.m.loadInteger(pointer.cell, i, 1).bits))
	}
	return data
}
