package ir

import (
	"iter"
	"sync"
)

// A Module is one file of IR. Its exported fields are set while it is built,
// on one goroutine, and after that only a module pass may change them.
type Module struct {
	SourceFile string
	Triple     string

	// Verbatim holds the top-level lines that are only carried along: comdats
	// and module-level assembly.
	Verbatim   []string
	NamedTypes []NamedType
	AttrGroups map[uint32][]Attr
	NamedMD    []NamedMD
	NumberedMD []MD

	layout      dataLayout
	types       table[TypeInfo]
	consts      table[ConstInfo]
	globals     table[GlobalInfo]
	attrs       table[AttrSet]
	signatures  table[Signature]
	atomics     table[Atomic]
	metadata    table[MDInfo]
	attachments table[attachmentList]

	hashOnce sync.Once
	hashes   moduleHashes

	locationsOnce sync.Once
	locations     map[uint64]MD // by number

	highestOnce sync.Once
	highest     uint32 // of the numbers in NumberedMD

	dialectOnce    sync.Once
	memoryKeywords bool
}

// A NamedType is a line "%Name = type ...".
type NamedType struct {
	Name string
	Type Type
}

// A NamedMD is a line "!Name = !{...}".
type NamedMD struct {
	Name  string
	Nodes []MD
}

// NewModule returns an empty module with LLVM's default data layout.
func NewModule() *Module {
	m := &Module{AttrGroups: map[uint32][]Attr{}}
	m.layout, _ = parseDataLayout("") // the empty layout is valid
	m.types.init()
	m.consts.init()
	m.globals.init()
	m.attrs.init()
	m.signatures.init()
	m.atomics.init()
	m.metadata.init()
	m.attachments.init()
	m.attrs.at(0).Memory = AnyMemory
	return m
}

// A Global is a variable, function or alias of a [Module]. The zero Global is none.
type Global uint32

// A GlobalKind tells variables, functions and aliases apart.
type GlobalKind uint8

// The kinds of global.
const (
	GlobalVar GlobalKind = iota
	GlobalFunc
	GlobalAlias
	GlobalIFunc
)

// A Linkage is one of LLVM's linkage keywords. The empty one is external.
type Linkage string

// The linkages.
const (
	External            Linkage = ""
	Private             Linkage = "private"
	Internal            Linkage = "internal"
	AvailableExternally Linkage = "available_externally"
	LinkOnce            Linkage = "linkonce"
	LinkOnceODR         Linkage = "linkonce_odr"
	WeakAny             Linkage = "weak"
	WeakODR             Linkage = "weak_odr"
	Common              Linkage = "common"
	Appending           Linkage = "appending"
	ExternWeak          Linkage = "extern_weak"
)

// IsLocal reports whether no other module can name the global.
func (l Linkage) IsLocal() bool { return l == Private || l == Internal }

// GlobalInfo describes a global.
type GlobalInfo struct {
	Name      string
	Kind      GlobalKind
	Linkage   Linkage
	AddrSpace uint32
	ValueType Type   // of a variable's contents, or of a function
	Align     uint64 // 0 if not stated

	DSOLocal              bool
	Preemptible           bool   // the module's flag SemanticInterposition lets the dynamic linker replace this definition
	Visibility            string // "hidden" or "protected", if stated
	DLLStorage            string // "dllimport" or "dllexport", if stated
	ThreadLocal           string // "thread_local", with any model after it
	UnnamedAddr           string // "unnamed_addr" or "local_unnamed_addr", if stated
	ExternallyInitialized bool
	Section               string
	Comdat                string // the name of its comdat, if it has one
	Attachments           []Attachment

	// Extras holds the clauses that are only carried along, such as `gc "name"`.
	Extras []string

	Constant bool  // a variable that is never written
	Init     Const // a variable's initialiser or an alias's target; 0 in a declaration
	VarAttrs Attrs

	Sig         Sig
	Personality Const
	Prefix      Const
	Prologue    Const
	Defined     bool  // a function with a body, which may not have been read yet
	Body        *Func // setting it makes the function a definition too

	// OnDemand marks a global added by [Module.Declare], which is printed only if used.
	OnDemand bool

	op        Op
	intrinsic Intrinsic
	operator  Operator
	builtin   Builtin
	erased    bool
}

// IsDeclaration reports whether the global is defined in another module.
func (g *GlobalInfo) IsDeclaration() bool { return g.Init == 0 && g.Body == nil && !g.Defined }

// IsInterposable reports whether linking may put another definition in its place.
func (g *GlobalInfo) IsInterposable() bool {
	if g.Preemptible && !g.Linkage.IsLocal() {
		return true
	}
	return g.Linkage == WeakAny || g.Linkage == LinkOnce || g.Linkage == Common || g.Linkage == ExternWeak
}

// HasKnownContents reports whether a variable always holds its initialiser.
func (g *GlobalInfo) HasKnownContents() bool {
	return g.Kind == GlobalVar && g.Constant && g.Init != 0 &&
		!g.IsInterposable() && !g.ExternallyInitialized && g.Linkage != Appending
}

// GlobalInfo describes g. It may be modified only while the module is built, and by a module pass.
func (m *Module) GlobalInfo(g Global) *GlobalInfo { return m.globals.at(uint32(g)) }

// NumGlobals returns the length of a table indexed by Global.
func (m *Module) NumGlobals() int { return m.globals.len() }

// LookupGlobal returns the global with that name, or 0.
func (m *Module) LookupGlobal(name string) Global { return Global(m.globals.find([]byte(name))) }

// AddGlobal adds a global. If its name is taken, it returns the one that has it.
// For a function, ValueType follows from Sig.
func (m *Module) AddGlobal(info GlobalInfo) Global {
	return Global(m.globals.intern([]byte(info.Name), func() *GlobalInfo {
		g := new(info)
		if g.Sig != 0 {
			g.ValueType = m.Signature(g.Sig).Type
		}
		g.op, g.intrinsic, g.builtin = runtimeOpNamed(g.Name), intrinsicNamed(g.Name), builtinNamed(g.Name)
		if g.op == OpDynamic {
			g.operator = operatorOfSymbol(g.Name)
		}
		return g
	}))
}

// Declare returns the function with that name, and declares it if there is none.
// Passes may call it at any time.
func (m *Module) Declare(name string, sig Sig) Global {
	if g := m.LookupGlobal(name); g != 0 {
		return g
	}
	return m.AddGlobal(GlobalInfo{Name: name, Kind: GlobalFunc, AddrSpace: m.CodeAddrSpace(), Sig: sig, OnDemand: true})
}

// Globals yields the globals in the order in which they were added.
func (m *Module) Globals() iter.Seq2[Global, *GlobalInfo] {
	return func(yield func(Global, *GlobalInfo) bool) {
		for g := Global(1); int(g) < m.NumGlobals(); g++ {
			if info := m.GlobalInfo(g); !info.erased && !yield(g, info) {
				return
			}
		}
	}
}

// Funcs returns the function bodies, in order.
func (m *Module) Funcs() []*Func {
	var funcs []*Func
	for _, g := range m.Globals() {
		if g.Body != nil {
			funcs = append(funcs, g.Body)
		}
	}
	return funcs
}

// DefineFunc adds the function described by info, and returns its empty body.
func (m *Module) DefineFunc(info GlobalInfo) *Func {
	info.Kind = GlobalFunc
	g := m.AddGlobal(info)
	f := NewFunc(m, g)
	m.GlobalInfo(g).Body, m.GlobalInfo(g).OnDemand = f, false
	return f
}
