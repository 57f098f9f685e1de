package llvm

import (
	"errors"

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

	lines       lineCache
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
		r.defineValue(new(r.takeName(tLocal)), into.Param(param))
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
		b := r.lookup(new(nameOf(&use.token))).block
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
	r.block = r.defineBlock(new(r.takeName(tLabel)))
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
	var result name
	r.noteDefinedName(&result, tLocal)
	assigned := r.kind == tLocal
	v := r.readKnownLine(assigned)
	if v == 0 {
		v = r.readNewLine(assigned)
	}
	f := r.f
	if v != 0 && f.Type(v) != ir.Void {
		r.defineValue(&result, v)
	} else if result.written {
		r.failAt(result.start, "an instruction without a result cannot have a name")
	}
	if v == 0 { // it was a debug record in the form of a call
		return false
	}
	r.starts = append(r.starts, instStart{v, int32(result.start)})
	op := f.Op(v)
	if op != ir.OpPhi {
		f.Append(r.block, v)
	} else if f.First(r.block) != 0 {
		r.failAt(result.start, "only phis may stand before a phi")
	}
	return op.IsTerminator()
}

func (r *Reader) readNewLine(named bool) ir.Value {
	if named {
		r.next()
		r.expect('=')
	}
	r.lines.localUses = r.lines.localUses[:0]
	v := r.parseInst()
	if v != 0 {
		r.parseInstAttachments(v)
		r.rememberLine(v)
	}
	return v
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

func (r *Reader) parseTypedValue() ir.Value { return r.parseValue(r.parseValueType()) }

func (r *Reader) parseValue(t ir.Type) ir.Value {
	f := r.f
	switch r.kind {
	case tLocal:
		return r.useValue(new(r.takeUse()), t)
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
