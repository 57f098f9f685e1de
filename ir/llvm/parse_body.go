package llvm

import (
	"errors"
	"strconv"

	"github.com/optbench/optbench/ir"
)

// A Reader reads function bodies of one [File]. It belongs to one goroutine.
type Reader struct {
	parser
	f          *ir.Func
	block      ir.Block
	verifier   ir.Verifier
	locals     locals
	awaited    int    // names used and not defined yet
	nextNumber uint64 // for the next value or block without a name
	maxDense   uint64 // numbers above this go among the names
	starts     []instStart

	args        []ir.Value
	phis        phiLists
	calls       callScratch
	attached    []ir.Attachment
	attachCache map[ir.Attachment]ir.AttachmentSet
	pieces      []ir.DebugPiece
}

type instStart struct {
	inst   ir.Value
	offset int32
}

// NewReader returns a reader of the file's bodies.
func (file *File) NewReader() *Reader {
	return &Reader{
		parser: file.newParser(), locals: newLocals(),
		calls:       callScratch{sigs: map[string]ir.Sig{}},
		attachCache: map[ir.Attachment]ir.AttachmentSet{},
	}
}

// Read reads and verifies the body of File.Funcs[i], reusing the memory of into.
// An error is of type [*Error].
func (r *Reader) Read(i int, into *ir.Func) (err error) {
	defer catch(&err)
	place := r.file.bodies[i]
	into.Reset(r.m, r.file.Funcs[i])
	r.locals.reset()
	r.phis.reset()
	r.f, r.depth, r.awaited, r.nextNumber, r.starts = into, 0, 0, 0, r.starts[:0]
	r.maxDense = uint64(place.end - place.params)

	r.seek(place.params)
	param := 0
	r.parseParams(func(ir.Type, ir.Attrs) {
		r.defineValue(r.takeName(tLocal), into.Param(param))
		param++
	})
	r.seek(place.brace + 1)
	for first := true; first || r.kind != '}'; first = false {
		r.parseBlock()
	}
	if r.next(); r.start != place.end {
		r.fail("unexpected '%.40s' after the end of @%s", r.spelling(), into.Name())
	}
	r.finish()
	return nil
}

func (r *Reader) finish() {
	if r.awaited > 0 {
		r.seek(r.locals.firstAwaited())
		r.fail("%s is not defined in @%s", r.spelling(), r.f.Name())
	}
	r.placePhis()
	for _, use := range r.file.labels[r.m.GlobalInfo(r.f.Global).Name] {
		b := r.lookup(nameOf(&use.token)).block
		if b == 0 || b == r.f.Entry() {
			r.failAt(use.token.start, "@%s has no such block whose address can be taken", r.f.Name())
		}
		r.f.SetLabel(b, use.name)
	}
	if fault, ok := errors.AsType[*ir.VerifyError](r.verifier.Verify(r.f)); ok {
		r.failAt(r.startOf(fault.Value), "%s", fault.Reason)
	}
}

func (r *Reader) startOf(v ir.Value) int {
	for _, s := range r.starts {
		if s.inst == v {
			return int(s.offset)
		}
	}
	return r.previous
}

func (r *Reader) parseBlock() {
	r.block = r.defineBlock(r.takeName(tLabel))
	for {
		switch {
		case r.kind == tRecord:
			r.parseDebugRecord()
		case r.kind == tLabel || r.kind == '}':
			r.fail("the block before this does not end in a terminator")
		case r.parseStatement():
			for r.isWord("uselistorder") {
				for r.kind != '{' && r.kind != tEOF {
					r.next()
				}
				r.skipGroup()
			}
			return
		}
	}
}

// parseStatement reads one instruction, and reports whether it ends the block.
func (r *Reader) parseStatement() bool {
	name := r.takeName(tLocal)
	if name.written {
		r.expect('=')
	}
	v := r.parseInst()
	if v == 0 { // it was a debug record in the form of a call
		if name.written {
			r.failAt(name.start, "an instruction without a result cannot have a name")
		}
		return false
	}
	f := r.f
	r.starts = append(r.starts, instStart{v, int32(name.start)})
	if f.Type(v) != ir.Void {
		r.defineValue(name, v)
	} else if name.written {
		r.failAt(name.start, "an instruction without a result cannot have a name")
	}
	r.parseInstAttachments(v)
	if f.Op(v) != ir.OpPhi {
		f.Append(r.block, v)
	} else if f.First(r.block) != 0 {
		r.failAt(name.start, "only phis may stand before a phi")
	}
	return f.Op(v).IsTerminator()
}

// comma moves past a comma that leads to another operand, and not to metadata.
func (r *Reader) comma() bool {
	if r.kind != ',' || r.pos+1 < len(r.src) && r.src[r.pos+1] == '!' {
		return false
	}
	start := r.start
	if r.next(); r.kind == tMetaName {
		r.seek(start)
		return false
	}
	return true
}

func (r *Reader) parseInstAttachments(v ir.Value) {
	list := r.attached[:0]
	for r.accept(',') {
		if a := r.parseAttachment(); a.Kind == "dbg" {
			r.f.SetLocation(v, a.Node)
		} else {
			list = append(list, a)
		}
	}
	if len(list) == 1 {
		set, seen := r.attachCache[list[0]]
		if !seen {
			set = r.m.InternAttachments(list)
			r.attachCache[list[0]] = set
		}
		r.f.SetAttachmentSet(v, set)
	} else if len(list) > 1 {
		r.f.SetAttachments(v, list)
	}
	r.attached = list
}

// A name is how a value or block is called where it is defined or used.
type name struct {
	text             string
	number           uint64
	start            int
	numeric, written bool
}

func nameOf(t *token) name { return name{t.text, t.number, t.start, t.numeric, true} }

// takeName reads a name of kind k, or returns the number that stands for a missing one.
func (r *Reader) takeName(k kind) name {
	if r.kind != k {
		return name{number: r.nextNumber, start: r.start, numeric: true}
	}
	n := nameOf(&r.token)
	r.next()
	return n
}

func (r *Reader) lookup(n name) *local {
	switch {
	case !n.numeric:
		return r.locals.byName(n.text)
	case n.number <= r.maxDense:
		return r.locals.byNumber(int(n.number))
	}
	return r.locals.byName(ir.NumberedName(strconv.FormatUint(n.number, 10)))
}

// define returns the entry of a name that is being defined, which may be awaited.
func (r *Reader) define(n name) *local {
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

func (r *Reader) defineValue(n name, v ir.Value) {
	l, f := r.define(n), r.f
	if l.block != 0 {
		r.failAt(int(l.firstUse), "this is a value, not a label")
	}
	if placeholder := l.value; placeholder != 0 {
		r.checkUse(int(l.firstUse), v, f.Type(placeholder))
		f.Replace(placeholder, v)
	}
	if l.value = v; !n.numeric {
		f.SetValueName(v, n.text)
	}
}

func (r *Reader) defineBlock(n name) ir.Block {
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

func (r *Reader) checkUse(at int, v ir.Value, want ir.Type) {
	if got := r.f.Type(v); got != want {
		r.seek(at)
		r.fail("%s has type %s, but is used as %s", r.spelling(), r.typeName(got), r.typeName(want))
	}
}

func (r *Reader) await(l *local) {
	l.awaited, l.firstUse = true, int32(r.start)
	r.awaited++
}

func (r *Reader) parseBlockRef() ir.Block {
	if r.kind != tLocal {
		r.failExpected("a label such as %entry")
	}
	l := r.lookup(nameOf(&r.token))
	if l.value != 0 {
		r.fail("this is a value, not a label")
	}
	if l.block == 0 {
		l.block = r.f.ReserveBlock()
		r.await(l)
	}
	r.next()
	return l.block
}

func (r *Reader) parseTypedValue() ir.Value { return r.parseValue(r.parseValueType()) }

func (r *Reader) parseValue(t ir.Type) ir.Value {
	f := r.f
	switch r.kind {
	case tLocal:
		return r.parseLocal(t)
	case tInt:
		if n, ok := r.smallInt(t); ok {
			r.next()
			return f.Int(t, n)
		}
	case tGlobal:
		return f.Address(r.parseGlobalRef(t))
	case tWord:
		if v := r.plainValue(t); v != 0 {
			r.next()
			return v
		}
	}
	return f.Const(r.parseConst(t))
}

func (r *Reader) plainValue(t ir.Type) ir.Value {
	switch r.plainConst(t) {
	case ir.ConstZero:
		return r.f.Zero(t)
	case ir.ConstUndef:
		return r.f.Undef(t)
	case ir.ConstPoison:
		return r.f.Poison(t)
	case ir.ConstInt:
		return r.f.Bool(r.text == "true")
	}
	return 0
}

func (r *Reader) parseLocal(t ir.Type) ir.Value {
	l := r.lookup(nameOf(&r.token))
	if l.value == 0 {
		if l.block != 0 {
			r.fail("this is a label, not a value")
		}
		l.value = r.f.NewInst(ir.OpParam, t) // a placeholder, until the definition
		r.await(l)
	}
	r.checkUse(r.start, l.value, t)
	r.next()
	return l.value
}
