package ir

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// An Attr is one attribute as it is written.
type Attr struct {
	Name string // a keyword, a string with its quotes, or a group such as #3
	Arg  string // all that follows the name: "(8)", " 16" or `="value"`
	Type Type   // in place of Arg, for byval(T) and its like
}

// Attrs is an interned list of attributes. The zero Attrs is empty.
type Attrs uint32

// Facts are the attributes that have no argument and that passes understand.
type Facts uint32

// The facts.
const (
	NoUnwind Facts = 1 << iota
	WillReturn
	NoReturn
	ReturnsTwice
	Speculatable
	Convergent
	NoDuplicate
	NoMerge
	NoBuiltin
	NoFree
	NoSync
	MustProgress
	OptNone
	Naked
	StrictFP
	NullIsValid
	NoAlias
	NoCapture
	NonNull
	NoUndef
	Returned
	ZeroExt
	SignExt
	InReg
	ImmArg
	ByVal
	StructRet
	SwiftErrorArg
	InAllocaArg
	Sanitized // by a sanitizer that watches loads or lifetimes
)

var factNames = map[string]Facts{
	"nounwind": NoUnwind, "willreturn": WillReturn, "noreturn": NoReturn, "returns_twice": ReturnsTwice,
	"speculatable": Speculatable, "convergent": Convergent, "noduplicate": NoDuplicate, "nomerge": NoMerge,
	"nobuiltin": NoBuiltin, "nofree": NoFree, "nosync": NoSync, "mustprogress": MustProgress, "optnone": OptNone,
	"naked": Naked, "strictfp": StrictFP, "null_pointer_is_valid": NullIsValid, "noalias": NoAlias,
	"nocapture": NoCapture, "nonnull": NonNull, "noundef": NoUndef, "returned": Returned, "zeroext": ZeroExt,
	"signext": SignExt, "inreg": InReg, "immarg": ImmArg, "byval": ByVal, "sret": StructRet,
	"swifterror": SwiftErrorArg, "inalloca": InAllocaArg, "preallocated": InAllocaArg,
	"sanitize_address": Sanitized, "sanitize_hwaddress": Sanitized, "sanitize_memory": Sanitized,
	"sanitize_memtag": Sanitized, "sanitize_thread": Sanitized,
}

// Memory is the set of accesses that an instruction or function may make.
type Memory uint8

// The accesses. Hidden memory is what the module has no way to address.
const (
	ReadsArgs Memory = 1 << iota
	WritesArgs
	ReadsHidden
	WritesHidden
	ReadsOther
	WritesOther

	NoMemory  Memory = 0
	AnyRead          = ReadsArgs | ReadsHidden | ReadsOther
	AnyWrite         = WritesArgs | WritesHidden | WritesOther
	AnyMemory        = AnyRead | AnyWrite

	argMemory    = ReadsArgs | WritesArgs
	hiddenMemory = ReadsHidden | WritesHidden
)

// memoryKeywords stand on parameters, and before LLVM 16 on functions too.
var memoryKeywords = map[string]Memory{
	"readnone": NoMemory, "readonly": AnyRead, "writeonly": AnyWrite, "argmemonly": argMemory,
	"inaccessiblememonly": hiddenMemory, "inaccessiblemem_or_argmemonly": argMemory | hiddenMemory,
}

// An AttrSet is a list of attributes and what follows from it. It must not be modified.
type AttrSet struct {
	List            []Attr // as written, with groups by number
	Facts           Facts
	Memory          Memory // for a parameter, the accesses through it
	Align           uint64
	Dereferenceable uint64
	Pointee         Type // of byval, sret and their like

	expanded []Attr
	hash     atomic.Uint64
}

// Has reports whether the set states all of the facts.
func (s *AttrSet) Has(facts Facts) bool { return s.Facts&facts == facts }

// Find returns the attribute with that name, looking into groups too.
func (s *AttrSet) Find(name string) (Attr, bool) {
	if i := slices.IndexFunc(s.expanded, func(a Attr) bool { return a.Name == name }); i >= 0 {
		return s.expanded[i], true
	}
	return Attr{}, false
}

// Lists reports whether the set has an attribute with that name, looking into groups too.
func (s *AttrSet) Lists(name string) bool {
	_, found := s.Find(name)
	return found
}

// Enables reports whether a string attribute, named with its quotes, has the value "true".
func (s *AttrSet) Enables(name string) bool {
	attr, _ := s.Find(name)
	return attr.Arg == `="true"`
}

// AttrSet describes a.
func (m *Module) AttrSet(a Attrs) *AttrSet { return m.attrs.at(uint32(a)) }

// InternAttrs returns a list of attributes. The groups that it names must be
// in [Module.AttrGroups] already.
func (m *Module) InternAttrs(list ...Attr) Attrs {
	if len(list) == 0 {
		return 0
	}
	k := newKey()
	for _, a := range list {
		k = k.str(a.Name).str(a.Arg).u32(uint32(a.Type))
	}
	return Attrs(m.attrs.intern(k, func() *AttrSet {
		s := &AttrSet{List: slices.Clone(list), Memory: AnyMemory}
		for _, a := range list {
			if digits, ok := strings.CutPrefix(a.Name, "#"); ok {
				s.expanded = append(s.expanded, m.AttrGroups[uint32(attrNumber(digits))]...)
			} else {
				s.expanded = append(s.expanded, a)
			}
		}
		for _, a := range s.expanded {
			s.learn(a)
		}
		return s
	}))
}

// Keywords returns the attributes written in text with spaces between them,
// such as "nounwind memory(none)". No argument may hold a space or a type.
func (m *Module) Keywords(text string) Attrs {
	var list []Attr
	for word := range strings.FieldsSeq(text) {
		name, _, _ := strings.Cut(word, "(")
		list = append(list, Attr{Name: name, Arg: word[len(name):]})
	}
	return m.InternAttrs(list...)
}

func (s *AttrSet) learn(a Attr) {
	s.Facts |= factNames[a.Name]
	if allowed, ok := memoryKeywords[a.Name]; ok {
		s.Memory &= allowed
	}
	if a.Type != 0 {
		s.Pointee = a.Type
	}
	switch a.Name {
	case "memory":
		s.Memory &= parseMemory(a.Arg)
	case "align":
		s.Align = attrNumber(a.Arg)
	case "dereferenceable":
		s.Dereferenceable = attrNumber(a.Arg)
	case "captures":
		if a.Arg == "(none)" {
			s.Facts |= NoCapture
		}
	}
}

// attrNumber returns 0, which promises nothing, for an argument that is no number.
func attrNumber(arg string) uint64 {
	n, err := strconv.ParseUint(strings.Trim(arg, "()= "), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// parseMemory reads the argument of memory(...). A location that it does not
// know counts as other memory.
func parseMemory(arg string) Memory {
	var result Memory
	for part := range strings.SplitSeq(strings.Trim(arg, "()"), ",") {
		location, access, named := strings.Cut(part, ":")
		if !named {
			access = location
		}
		allowed := AnyMemory
		switch strings.TrimSpace(access) {
		case "none":
			allowed = NoMemory
		case "read":
			allowed = AnyRead
		case "write":
			allowed = AnyWrite
		}
		switch location = strings.TrimSpace(location); {
		case !named:
			result = allowed
		case location == "argmem":
			result = result&^argMemory | allowed&argMemory
		case location == "inaccessiblemem":
			result = result&^hiddenMemory | allowed&hiddenMemory
		default:
			result |= allowed & (ReadsOther | WritesOther)
		}
	}
	return result
}
