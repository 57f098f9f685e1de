package interp

import (
	"math"
	"strings"

	"github.com/optbench/optbench/ir"
)

// The library stands in for the functions whose meaning optimisers know. It works on memory and makes events, and runs no code.
type library struct{ observer }

// A libraryFunc is a function that optimisers know by name, and rewrite.
type libraryFunc struct {
	form  string // a letter for the result, then for each parameter: void, pointer, integer
	model model

	// An optimiser may fold it to another answer that is just as right.
	loose bool
	// It is modelled even where it is marked nobuiltin, as C++ marks operator new.
	always bool
}

// libraryFuncs is filled in by init, because the models lead back to it.
var libraryFuncs map[string]libraryFunc

func init() {
	malloc := func(m *library, z, args []cell) { z[0] = m.allocate(args[0], backedByUndef) }
	free := func(m *library, _, args []cell) { m.free(args[0]) }
	libraryFuncs = map[string]libraryFunc{
		"strlen":  {form: "ip", model: func(m *library, z, args []cell) { z[0] = m.stringLength(args[0], math.MaxUint64) }},
		"strnlen": {form: "ipi", model: func(m *library, z, args []cell) { z[0] = m.stringLength(args[0], m.definite(args[1])) }},
		"strcmp":  {form: "ipp", loose: true, model: func(m *library, z, args []cell) { z[0] = m.compareBytes(args, math.MaxUint64, true) }},
		"strncmp": {form: "ippi", loose: true, model: func(m *library, z, args []cell) { z[0] = m.compareBytes(args, m.definite(args[2]), true) }},
		"memcmp":  {form: "ippi", loose: true, model: (*library).memcmp},
		"bcmp":    {form: "ippi", loose: true, model: (*library).memcmp},
		"memchr":  {form: "ppii", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, m.definite(args[2]), false, false) }},
		"strchr":  {form: "ppi", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, math.MaxUint64, true, false) }},
		"strrchr": {form: "ppi", model: func(m *library, z, args []cell) { z[0] = m.findByte(args, math.MaxUint64, true, true) }},
		"strspn":  {form: "ipp", model: func(m *library, z, args []cell) { z[0] = m.spanOf(args, true) }},
		"strcspn": {form: "ipp", model: func(m *library, z, args []cell) { z[0] = m.spanOf(args, false) }},
		"strcpy":  {form: "ppp", model: func(m *library, z, args []cell) { m.copyString(args[0], args[1]); z[0] = args[0] }},
		"stpcpy":  {form: "ppp", model: func(m *library, z, args []cell) { z[0] = m.copyString(args[0], args[1]) }},
		"strcat": {form: "ppp", model: func(m *library, z, args []cell) {
			m.copyString(advance(args[0], m.stringLength(args[0], math.MaxUint64).bits), args[1])
			z[0] = args[0]
		}},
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
	for form, names := range map[string]string{
		"pi": "_Znwm _Znam _Znwj _Znaj", "pip": "_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t",
		"vp": "_ZdlPv _ZdaPv", "vpi": "_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj",
	} {
		for name := range strings.FieldsSeq(names) {
			libraryFuncs[name] = libraryFunc{form: form, always: true, model: map[byte]model{'p': malloc, 'v': free}[form[0]]}
		}
	}
}

// rewritten lists the functions without a model that LLVM may turn into something else.
var rewritten = wordSet(`printf fprintf sprintf snprintf vsprintf vsnprintf iprintf puts putchar fputs fputc putc fwrite
	fputs_unlocked fputc_unlocked fwrite_unlocked strncpy stpncpy strncat strlcpy strlcat strstr strpbrk strdup strndup wcslen
	memrchr mempcpy memccpy bcopy bzero atoi atol atoll strtol strtoll strtoul strtoull strtod strtof strtold isdigit isascii toascii
	ffs ffsl ffsll fls flsl flsll frexp frexpf modf modff sincos sincosf nan nanf ilogb ilogbf remquo remquof cabs cabsf
	aligned_alloc memalign valloc reallocf _ZnwmSt11align_val_t _ZnamSt11align_val_t _ZdlPvSt11align_val_t _ZdlPvmSt11align_val_t
	__cxa_atexit atexit`)

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

func hasForm(u *unit, fn *ir.TypeInfo, form string) bool {
	fits := func(t ir.Type, letter byte) bool {
		return letter == 'v' && t == ir.Void || letter == 'p' && t.IsPtr() || letter == 'i' && t.IsInt() && u.narrowWidth(t) != 0
	}
	ok := len(fn.Fields) == len(form)-1 && !fn.Variadic && fits(fn.Elem, form[0])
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
		return func(m *library, z, args []cell) { z[0] = m.allocate(args[size], backedByZeros) }
	}
	return func(m *library, z, args []cell) { z[0] = m.allocate(args[size], backedByUndef) }
}

var mathFuncs = func() map[string]floatFunc {
	funcs := map[string]floatFunc{
		"fabs": exact(math.Abs), "copysign": {math.Copysign, true}, "fmod": {math.Mod, true},
		"ldexp": {func(x, n float64) float64 { return math.Ldexp(x, int(n)) }, true},
	}
	for _, id := range []ir.Intrinsic{ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven, ir.Rint, ir.NearbyInt} {
		funcs[strings.TrimPrefix(id.String(), "llvm.")] = floatIntrinsics[id]
	}
	for name := range wordSet(`sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1
		log log2 log10 log1p logb pow powi cbrt hypot erf fmin fmax fdim remainder`) {
		funcs[name] = floatFunc{eval: func(x, _ float64) float64 { return x }}
	}
	return funcs
}()

// mathModel serves the functions of math.h for float and double, and their intrinsics. They leave errno alone.
func mathModel(u *unit, name string, fn *ir.TypeInfo) model {
	t := fn.Elem
	f, known := mathFuncs[name]
	if !known && t == ir.Float {
		f, known = mathFuncs[strings.TrimSuffix(name, "f")]
	}
	if !known || !isNative(t) || len(fn.Fields) == 0 || len(fn.Fields) > 2 || fn.Fields[0] != t {
		return nil
	}
	second := fn.Fields[len(fn.Fields)-1]
	if second != t && u.narrowWidth(second) == 0 {
		return nil
	}
	return func(m *library, z, args []cell) {
		y := [1]cell{args[len(args)-1]}
		if second != t {
			m.intToFloat(true, 0, second, t, y[:], args[1:])
		}
		m.applyFloat(f, m.at.flags&ir.FastMath, t, z, args[:1], y[:])
	}
}

func advance(pointer cell, n uint64) cell {
	pointer.bits += n
	return pointer
}

func (m *library) byteAt(pointer cell, i uint64) cell {
	c := m.loadInteger(pointer, i, 1)
	m.definite(c)
	return c
}

func (m *library) stringLength(s cell, limit uint64) cell {
	var n uint64
	for n < limit && m.byteAt(s, n).bits != 0 {
		n++
	}
	return cell{bits: n}
}

func (m *library) compareBytes(args []cell, limit uint64, endAtZero bool) cell {
	for i := range limit {
		x, y := m.byteAt(args[0], i), m.byteAt(args[1], i)
		if x.bits != y.bits {
			return cell{bits: (x.bits - y.bits) & ones(m.at.to), from: max(x.from, y.from)}
		}
		if endAtZero && x.bits == 0 {
			break
		}
	}
	return cell{}
}

// memcmp may read every byte, whatever the first ones hold.
func (m *library) memcmp(z, args []cell) {
	n := m.length(args[2])
	for i := range n {
		m.byteAt(args[0], i)
		m.byteAt(args[1], i)
	}
	z[0] = m.compareBytes(args, n, false)
}

func (m *library) findByte(args []cell, limit uint64, endAtZero, last bool) (found cell) {
	wanted := m.definite(args[1]) & 0xFF
	for i := range limit {
		c := m.byteAt(args[0], i)
		if c.bits == wanted {
			found = advance(args[0], i)
		}
		if c.bits == wanted && !last || c.bits == 0 && endAtZero {
			break
		}
	}
	return found
}

func (m *library) spanOf(args []cell, inSet bool) cell {
	var set [256]bool
	for i := range m.stringLength(args[1], math.MaxUint64).bits {
		set[m.byteAt(args[1], i).bits] = true
	}
	n, length := uint64(0), m.stringLength(args[0], math.MaxUint64).bits
	for n < length && set[m.byteAt(args[0], n).bits] == inSet {
		n++
	}
	return cell{bits: n}
}

// copyString returns the end of the copy.
func (m *library) copyString(to, from cell) cell {
	n := m.stringLength(from, math.MaxUint64).bits
	m.copyMemory(to, from, cell{bits: n + 1}, 1, 1, false, noAnnotation)
	return advance(to, n)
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
	z[0] = m.allocate(size, backedByZeros)
}

// free is an event only for memory that others know of, since an allocation that nobody sees may be left out.
func (m *library) free(pointer cell) {
	if pointer.defined() && pointer.bits == 0 {
		return
	}
	o := m.locate(pointer, 0)
	if o.dead || o.onStack || o.immutable || pointer.object.isSymbol() {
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
	pointer := m.allocate(size, backedByUndef)
	if old.defined() && old.bits == 0 {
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
