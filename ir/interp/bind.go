package interp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/optbench/optbench/ir"
)

// bind looks a callee up. It is done as the call runs, so that an indirect call
// behaves as the direct one that an optimiser may make of it.
func (m *machine) bind(p *program, in *inst, site *callSite, callee cell) {
	u, sig := p.unit, site.signature(p, in)
	site.target = target{builtin: in.op.IsRuntime() || hasModel(p.f.Intrinsic(in.value))}
	info, declared := m.declarationOf(site, sig, callee), u.Signature(0)
	if info != nil {
		declared = u.Signature(info.Sig)
		site.mismatch, site.owned = sig.CallConv != declared.CallConv, u.isOwned(info)
		site.body = m.bodyOf(u.LookupGlobal(info.Name), sig)
	}
	site.bound = callee.bits
	site.takeAttributes(p, in, sig, declared, m.recording)
	if info == nil || site.builtin {
		return
	}
	if site.memory == ir.NoMemory {
		site.inverse = u.inverseOf(info)
	}
	leftToLibrary := info.Linkage == ir.AvailableExternally && site.body == nil
	if u.AttrSet(sig.Func).Lists("builtin") && libraryFuncs[info.Name].always {
		site.body = nil
	} else if !info.IsDeclaration() && !leftToLibrary {
		m.trustInferences(p, site, info)
		return
	}
	m.bindLibrary(p, site, info)
}

// declarationOf returns the function that a call goes to, if the module has it with the call's type.
func (m *machine) declarationOf(site *callSite, sig *ir.Signature, callee cell) *ir.GlobalInfo {
	if !callee.object.isSymbol() {
		return nil
	}
	s, g := m.symbols.resolve(m.side, callee.object)
	u := m.symbols.units[s]
	info := u.GlobalInfo(g)
	site.stub = stubOf(info)
	switch {
	case s != m.side || info.Kind != ir.GlobalFunc:
		return nil
	case info.ValueType == sig.Type:
		return info
	case m.recording && !m.symbols.oneModule() && !sameTypes(u, u, info.ValueType, sig.Type) && !u.TypeInfo(info.ValueType).Variadic:
		m.giveUp("a call has another type than its callee, and an optimiser may convert its arguments")
	}
	return nil
}

// blockIntrinsics are held to their length alone. Where LLVM up to 20 trims the start of one, it leaves its
// dereferenceable as it was, and nothing relies on that. An alarm would hide any other fault in many functions.
var blockIntrinsics = []ir.Intrinsic{ir.Memcpy, ir.Memmove, ir.Memset}

func (site *callSite) takeAttributes(p *program, in *inst, sig, declared *ir.Signature, recording bool) {
	f, u := p.f, p.unit
	whole := u.promise(sig.Func, declared.Func)
	site.facts, site.memory, site.result = whole.Facts, whole.Memory, u.promise(sig.Result, declared.Result)
	if len(sig.Bundles) > 0 {
		site.memory = ir.AnyMemory
	}
	if site.promises(ir.Speculatable) {
		site.facts, site.memory = site.facts|ir.NoUnwind|ir.WillReturn, site.memory&ir.AnyRead
	}
	if v := f.Callee(in.value); f.Op(v) == ir.OpConst {
		site.learnAssembly(u.ConstInfo(f.ConstOf(v)))
	}
	if id := f.Intrinsic(in.value); id == ir.VAStart || id == ir.VACopy {
		site.facts, site.memory = site.facts|ir.NoUnwind|ir.WillReturn, ir.ReadsArgs|ir.WritesArgs
	}
	size, _ := u.AttrSet(declared.Func).Find("allocsize")
	for _, word := range strings.FieldsFunc(size.Arg, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if i := int(parseBits(word)); i < len(cut(p.args, site.args)) {
			site.sizeArgs = append(site.sizeArgs, i)
		}
	}
	site.hints = u.AttrSet(sig.Func).Memory != ir.AnyMemory
	for i := range cut(p.args, site.args) {
		arg := &p.args[int(site.args.start)+i]
		arg.promise = u.promise(sig.Param(i), declared.Param(i))
		if !recording && slices.Contains(blockIntrinsics, f.Intrinsic(in.value)) {
			arg.promise = arg.promise.withoutSize()
		}
		own := u.promise(0, sig.Param(i))
		site.hints = site.hints || own.Memory != ir.AnyMemory || own.Has(ir.NoCapture)
	}
}

// trustInferences makes the world keep what the optimised module says of a callee that is not run.
// If that has a body, its own check tests those claims.
func (m *machine) trustInferences(p *program, site *callSite, callee *ir.GlobalInfo) {
	u := m.symbols.units[optimised]
	info := u.named(callee.Name)
	if m.symbols.oneModule() || site.body != nil || info.Kind != ir.GlobalFunc {
		return
	}
	called, defined := p.unit.TypeInfo(callee.ValueType), u.TypeInfo(info.ValueType)
	if !sameParams(p.unit, u, called, defined) {
		return
	}
	inferred := u.Signature(info.Sig)
	whole := u.promise(0, inferred.Func)
	site.facts, site.memory = site.facts|whole.Facts, site.memory&whole.Memory
	if sameCells(p.unit, u, called.Elem, defined.Elem) { // one that no caller uses may be dropped
		site.result = site.result.and(u.promise(0, inferred.Result))
	}
	for i := range cut(p.args, site.args) {
		arg := &p.args[int(site.args.start)+i]
		arg.promise = arg.promise.and(u.promise(0, inferred.Param(i)))
		if ignores(info, i) && !arg.promise.Has(ir.ByVal) {
			arg.promise = arg.promise.and(ignoredPromise)
		}
	}
}

var onlyRead = &promise{Promises: ir.Promises{Memory: ir.AnyRead, Facts: ir.NoCapture}}

var ignoredPromise = &promise{Promises: ir.Promises{Memory: ir.AnyMemory}, ignored: true}

// ignores reports whether a caller may pass anything for a parameter, since no other body can take the place of one that does not use it.
func ignores(callee *ir.GlobalInfo, param int) bool {
	f := callee.Body
	exact := callee.Linkage == ir.External || callee.Linkage.IsLocal()
	return f != nil && exact && param < f.NumParams() && !f.IsUsed(f.Param(param)) && !f.Attrs().Has(ir.Naked)
}

// bindLibrary serves a function that the module only declares.
func (m *machine) bindLibrary(p *program, site *callSite, info *ir.GlobalInfo) {
	site.model = p.unit.modelOf(info, site.facts)
	if site.promises(ir.NoBuiltin) && !libraryFuncs[info.Name].always {
		return
	}
	if site.known = knownFuncOf(info.Name); site.known == nil || m.symbols.oneModule() {
		return
	}
	if partial := libraryFuncs[info.Name]; partial.partial != nil && hasForm(p.unit, p.unit.TypeInfo(info.ValueType), partial.form) {
		site.partial = partial.partial
	}
	before := p.unit.promise(0, m.symbols.units[original].Signature(m.symbols.units[original].named(info.Name).Sig).Func).Memory
	m.trustInferences(p, site, info)
	site.result = site.result.and(wellDefined) // the optimised module may no longer declare it
	for i := range cut(p.args, site.args) {
		if arg := &p.args[int(site.args.start)+i]; site.known.reads>>i&1 != 0 {
			arg.promise = arg.promise.and(onlyRead)
		}
	}
	switch {
	case site.known.pure:
		site.facts, site.memory = site.facts|ir.NoUnwind|ir.WillReturn, site.memory&ir.AnyRead
	case site.memory&ir.AnyWrite == 0 && m.recording && before&ir.AnyWrite != 0:
		site.memory |= ir.WritesHidden // whatever the optimiser says, the call must stay
	}
}

func (site *callSite) learnAssembly(callee *ir.ConstInfo) {
	if callee.Kind != ir.ConstAsm {
		return
	}
	keywords, _, _ := strings.Cut(callee.Data, `"`)
	if strings.Contains(keywords, "sideeffect") {
		site.memory |= ir.WritesHidden
	}
	if !strings.Contains(keywords, "unwind") {
		site.facts |= ir.NoUnwind
	}
}

func hasModel(id ir.Intrinsic) bool {
	return id != ir.NotIntrinsic && id != ir.VAStart && id != ir.VACopy
}
