package interp

import (
	"maps"
	"strings"

	"github.com/optbench/optbench/ir"
)

// The library stands in for the functions whose meaning optimisers know. It works on memory and makes events, and runs no code.
type library struct {
	observer
	allocations int
	fallible    []fallible
	mayFail     bool // the call that is running may give null
}

// A libraryFunc is a function that optimisers know by name, and rewrite.
type libraryFunc struct {
	form  string // a letter for the result, then for each parameter: void, pointer, integer
	model model

	// It serves some calls, which an optimiser may turn into those of another function.
	partial partialModel
	// It is modelled even where it is marked nobuiltin, as C++ marks operator new.
	always bool
}

// libraryFuncs is filled in by init, because the models lead back to it.
var libraryFuncs map[string]libraryFunc

func init() {
	malloc := func(m *library, z, args []cell) { z[0] = m.tryAllocate(args[0], backedByUndef) }
	free := func(m *library, _, args []cell) { m.free(args[0]) }
	libraryFuncs = map[string]libraryFunc{
		"memcpy":  {form: "pppi", model: copyModel(false)},
		"memmove": {form: "pppi", model: copyModel(true)},
		"memset": {form: "ppii", model: func(m *library, z, args []cell) {
			m.setMemory(args[0], m.blur(args[1], 8), args[2], 1, noAnnotation)
			copy(z, args)
		}},
		"abs": {form: "ii", model: (*library).abs}, "labs": {form: "ii", model: (*library).abs}, "llabs": {form: "ii", model: (*library).abs},

		"malloc":  {form: "pi", always: true, model: malloc},
		"calloc":  {form: "pii", always: true, model: (*library).calloc},
		"realloc": {form: "ppi", always: true, model: func(m *library, z, args []cell) { z[0] = m.reallocate(args[0], args[1]) }},
		"free":    {form: "vp", always: true, model: free},

		ir.AllocSymbol: {form: "ppi", always: true, model: func(m *library, z, args []cell) { z[0] = m.newZeroed(args[0], args[1]) }},
		ir.FailSymbol:  {form: "vi", always: true, model: func(m *library, _, args []cell) { m.leave(eventFail, args[0]) }},
	}
	maps.Copy(libraryFuncs, stringFuncs())
	maps.Copy(libraryFuncs, outputFuncs())
	for form, names := range map[string]string{
		"pi": "_Znwm _Znam _Znwj _Znaj", "pip": "_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t",
		"pii": "_ZnwmSt11align_val_t _ZnamSt11align_val_t", "vpii": "_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t",
		"vp": "_ZdlPv _ZdaPv", "vpi": "_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t",
	} {
		for name := range strings.FieldsSeq(names) {
			libraryFuncs[name] = libraryFunc{form: form, always: true, model: map[byte]model{'p': malloc, 'v': free}[form[0]]}
		}
	}
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// hasForm reports whether a function has the type that a form spells. One that ends in a dot is variadic.
func hasForm(u *unit, fn *ir.TypeInfo, form string) bool {
	form, variadic := strings.CutSuffix(form, ".")
	fits := func(t ir.Type, letter byte) bool {
		switch letter {
		case 'v':
			return t == ir.Void
		case 'p':
			return t.IsPtr()
		}
		return t.IsInt() && u.narrowWidth(t) != 0
	}
	ok := len(fn.Fields) == len(form)-1 && fn.Variadic == variadic && fits(fn.Elem, form[0])
	for i := 0; ok && i < len(fn.Fields); i++ {
		ok = fits(fn.Fields[i], form[i+1])
	}
	return ok
}

// modelOf returns nil for a declared function that only the world can answer for.
func (u *unit) modelOf(g *ir.GlobalInfo, facts ir.Facts) model {
	fn := u.TypeInfo(g.ValueType)
	if strings.HasPrefix(g.Name, "llvm.") {
		return otherIntrinsic(g.Name, u, fn)
	}
	if kind, ok := u.AttrSet(u.Signature(g.Sig).Func).Find("allockind"); ok && libraryFuncs[g.Name].model == nil {
		size, _ := u.AttrSet(u.Signature(g.Sig).Func).Find("allocsize")
		return allocatorModel(u, fn, kind.Arg, size.Arg)
	}
	switch known := libraryFuncs[g.Name]; {
	case facts&ir.NoBuiltin != 0 && !known.always:
		return nil
	case known.model != nil && hasForm(u, fn, known.form):
		return known.model
	}
	return mathModel(u, g.Name, fn)
}

// allocatorModel serves the allocators that describe themselves, such as Rust's.
func allocatorModel(u *unit, fn *ir.TypeInfo, kind, sizeArg string) model {
	size := parseBits(strings.Trim(sizeArg, "()"))
	for _, t := range fn.Fields {
		if u.narrowWidth(t) == 0 {
			return nil
		}
	}
	takesPointer := len(fn.Fields) > 0 && fn.Fields[0].IsPtr()
	switch {
	case strings.Contains(kind, "free") && takesPointer && fn.Elem == ir.Void:
		return libraryFuncs["free"].model
	case !fn.Elem.IsPtr() || sizeArg == "" || strings.Contains(sizeArg, ",") || size >= uint64(len(fn.Fields)):
		return nil
	case strings.Contains(kind, "realloc") && takesPointer:
		return func(m *library, z, args []cell) { z[0] = m.reallocate(args[0], args[size]) }
	case strings.Contains(kind, "zeroed"):
		return func(m *library, z, args []cell) { z[0] = m.tryAllocate(args[size], backedByZeros) }
	}
	return func(m *library, z, args []cell) { z[0] = m.tryAllocate(args[size], backedByUndef) }
}

func advance(pointer cell, n uint64) cell {
	pointer.bits += n
	return pointer
}

func copyModel(mayOverlap bool) model {
	return func(m *library, z, args []cell) {
		m.copyMemory(args[0], args[1], args[2], 1, 1, mayOverlap, noAnnotation)
		copy(z, args)
	}
}

func (m *library) abs(z, args []cell) {
	z[0] = integerIntrinsic(ir.Abs, m.at.to, m.blur(args[0], m.at.to), cell{bits: 1}, cell{})
}

func (m *library) calloc(z, args []cell) {
	size := m.binary(ir.OpMul, ir.NUW, m.pointerBits(), args[0], args[1])
	z[0] = m.tryAllocate(size, backedByZeros)
}

// free is an event only for memory that others know of, since an allocation that nobody sees may be left out.
func (m *library) free(pointer cell) {
	if pointer.defined() && pointer.bits == 0 {
		return
	}
	o := m.locate(pointer, 0)
	inside := pointer.object.class() == classLocal && m.offset(pointer) != 0
	if o.dead || o.onStack || o.immutable || pointer.object.isSymbol() || inside {
		m.undefined("memory is freed that is not on the heap", pointer)
	}
	if o.escaped || !pointer.object.movable() {
		m.announce(event{kind: eventFree}, pointer)
	}
	m.object(pointer.object).dead = true
}

// maxReallocated bounds what is carried over from a block whose size is not known, in bytes.
const maxReallocated = 2048

func (m *library) reallocate(old, size cell) cell {
	pointer := m.tryAllocate(size, backedByUndef)
	if pointer.bits == 0 || (old.defined() && old.bits == 0) {
		return pointer
	}
	if o := m.locate(old, 0); old.object.movable() {
		size.bits = min(size.bits, uint64(o.high))
	} else if size.bits > maxReallocated {
		m.stop(ending{kind: endUnknown, reason: "a reallocation is too large", culprit: size.from})
	}
	m.copyMemory(pointer, old, size, 1, 1, true, noAnnotation)
	m.free(old)
	return pointer
}
