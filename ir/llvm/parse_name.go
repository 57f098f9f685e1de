package llvm

import (
	"strconv"

	"github.com/optbench/optbench/ir"
)

// A name is how a value or block is called where it is defined or used.
type name struct {
	text             string
	number           uint64
	start            int
	numeric, written bool
}

func nameOf(t *token) name { return name{t.text, t.number, t.start, t.numeric, true} }

// noteDefinedName sets n to the name that the token at hand gives to a value or
// block, if it is of kind k. The next number stands for a missing or empty one.
func (r *Reader) noteDefinedName(n *name, k kind) {
	n.start, n.written = r.start, r.kind == k && r.text != ""
	if n.written {
		n.text, n.number, n.numeric = r.text, r.number, r.numeric
	} else {
		n.text, n.number, n.numeric = "", r.nextNumber, true
	}
}

// takeName is [Reader.noteDefinedName], and moves past the name if there is one.
func (r *Reader) takeName(k kind) (n name) {
	r.noteDefinedName(&n, k)
	r.accept(k)
	return n
}

func (r *Reader) lookup(n *name) *local {
	switch {
	case !n.numeric:
		return r.locals.byName(n.text)
	case n.number <= r.maxDense:
		return r.locals.byNumber(int(n.number))
	}
	return r.locals.byName(ir.NumberedName(strconv.FormatUint(n.number, 10)))
}

// define returns the entry of a name that is being defined, which may be awaited.
func (r *Reader) define(n *name) *local {
	l := r.lookup(n)
	if !l.awaited && (l.value != 0 || l.block != 0) {
		r.failAt(n.start, "%%%s is defined twice", n.text)
	}
	if n.numeric {
		if n.number < r.nextNumber || n.number > 1<<32-2 {
			r.failAt(n.start, "numbers must rise: expected %%%d here", r.nextNumber)
		}
		r.nextNumber = n.number + 1
	}
	if l.awaited {
		l.awaited = false
		r.awaited--
	}
	return l
}

func (r *Reader) defineValue(n *name, v ir.Value) {
	l, f := r.define(n), r.f
	if l.block != 0 {
		r.failAt(int(l.firstUse), "this is a value, not a label")
	}
	if placeholder := l.value; placeholder != 0 {
		if f.Type(placeholder) != f.Type(v) {
			r.failWrongType(int(l.firstUse), v, f.Type(placeholder))
		}
		f.Replace(placeholder, v)
	}
	if l.value = v; !n.numeric {
		f.SetValueName(v, n.text)
	}
}

func (r *Reader) defineBlock(n *name) ir.Block {
	l := r.define(n)
	if l.value != 0 {
		r.failAt(int(l.firstUse), "this is a label, not a value")
	}
	if l.block == 0 {
		l.block = r.f.ReserveBlock()
	}
	if r.f.MoveBlockToEnd(l.block); !n.numeric {
		r.f.SetBlockName(l.block, n.text)
	}
	return l.block
}

func (r *Reader) failWrongType(use int, v ir.Value, want ir.Type) {
	r.seek(use)
	r.fail("%s has type %s, but is used as %s", r.spelling(), r.typeName(r.f.Type(v)), r.typeName(want))
}

func (r *Reader) await(l *local, use *name) {
	l.awaited, l.firstUse = true, int32(use.start)
	r.awaited++
}

func (r *Reader) useBlock(n *name) ir.Block {
	l := r.lookup(n)
	if l.value != 0 {
		r.failAt(n.start, "this is a value, not a label")
	}
	if l.block == 0 {
		l.block = r.f.ReserveBlock()
		r.await(l, n)
	}
	return l.block
}

func (r *Reader) useValue(n *name, t ir.Type) ir.Value {
	l := r.lookup(n)
	if l.value == 0 {
		if l.block != 0 {
			r.failAt(n.start, "this is a label, not a value")
		}
		l.value = r.f.NewInst(ir.OpParam, t) // a placeholder, until the definition
		r.await(l, n)
	}
	if r.f.Type(l.value) != t {
		r.failWrongType(n.start, l.value, t)
	}
	return l.value
}

func (r *Reader) parseBlockRef() ir.Block {
	if r.kind != tLocal {
		r.failExpected("a label such as %entry")
	}
	return r.useBlock(new(r.takeUse()))
}

func (r *Reader) takeUse() name {
	r.lines.localUses = append(r.lines.localUses, r.start)
	n := nameOf(&r.token)
	r.next()
	return n
}
