package llvm

import "github.com/optbench/optbench/ir"

// parseSucc reads "label %x" as the next successor of the current block.
func (r *Reader) parseSucc() {
	r.expectWord("label")
	r.f.AddEdge(r.block, r.parseBlockRef())
}

func (r *Reader) parseSuccList() {
	r.expect('[')
	for first := true; r.more(']', first); first = false {
		r.parseSucc()
	}
}

// parseUnwind reads where a pad unwinds to, and reports whether that is a block.
func (r *Reader) parseUnwind() bool {
	r.expectWord("unwind")
	if r.acceptWord("to") {
		r.expectWord("caller")
		return false
	}
	r.parseSucc()
	return true
}

func (r *Reader) parsePadRef(preposition string) ir.Value {
	r.expectWord(preposition)
	return r.parseValue(ir.Token)
}

func (r *Reader) parseTerminator(op ir.Op) ir.Value {
	f := r.f
	r.args = r.args[:0]
	switch op {
	case ir.OpRet:
		if t := r.parseType(); t != ir.Void {
			r.args = append(r.args, r.parseValue(t))
		}
	case ir.OpBr:
		if r.word.typ != ir.Label {
			op = ir.OpCondBr
			r.parseOperands(1)
			r.expect(',')
			r.parseSucc()
			r.expect(',')
		}
		r.parseSucc()
	case ir.OpSwitch:
		r.parseOperands(1)
		r.expect(',')
		r.parseSucc()
		for r.expect('['); !r.accept(']'); r.parseSucc() {
			r.args = append(r.args, r.parseTypedValue())
			r.expect(',')
		}
	case ir.OpIndirectBr:
		r.parseOperands(1)
		r.expect(',')
		r.parseSuccList()
	case ir.OpResume:
		r.parseOperands(1)
	case ir.OpCatchSwitch:
		v := f.NewInst(op, ir.Token, r.parsePadRef("within"))
		if r.parseSuccList(); r.parseUnwind() {
			f.SetFlags(v, ir.Unwinds)
		}
		return v
	case ir.OpCatchRet:
		r.args = append(r.args, r.parsePadRef("from"))
		r.expectWord("to")
		r.parseSucc()
	case ir.OpCleanupRet:
		r.args = append(r.args, r.parsePadRef("from"))
		r.parseUnwind()
	}
	return f.NewInst(op, ir.Void, r.args...)
}

func (r *Reader) parsePad(op ir.Op) ir.Value {
	f := r.f
	if op != ir.OpLandingPad {
		r.args = append(r.args[:0], r.parsePadRef("within"))
		for r.expect('['); r.more(']', len(r.args) == 1); {
			r.args = append(r.args, r.parseArgument(r.parseValueType()))
		}
		return f.NewInst(op, ir.Token, r.args...)
	}
	t := r.parseValueType()
	flags := r.parseFlags(ir.Cleanup)
	r.args = r.args[:0]
	for r.isWord("catch") || r.isWord("filter") {
		start := r.start
		filter := r.take(tWord, "") == "filter"
		clause := r.parseTypedValue()
		if filter != (f.Type(clause).Kind() == ir.KindArray) {
			r.failAt(start, "a filter takes an array, and a catch does not")
		}
		r.args = append(r.args, clause)
	}
	v := f.NewInst(op, t, r.args...)
	f.SetFlags(v, flags)
	return v
}
