package ir

import (
	"slices"
	"strings"
)

// WithAttrs returns a list that has these attributes too, in place of any of the same names.
func (m *Module) WithAttrs(a Attrs, added ...Attr) Attrs {
	kept := m.WithoutAttrs(a, func(old Attr) bool {
		return slices.ContainsFunc(added, func(attr Attr) bool { return attr.Name == old.Name })
	})
	return m.InternAttrs(slices.Concat(m.AttrSet(kept).List, added)...)
}

// WithoutAttrs returns a list less the attributes that drop is true of. It looks into groups too.
func (m *Module) WithoutAttrs(a Attrs, drop func(Attr) bool) Attrs {
	all := m.AttrSet(a).expanded
	if !slices.ContainsFunc(all, drop) {
		return a
	}
	kept := slices.DeleteFunc(slices.Clone(all), drop)
	for i, attr := range kept {
		// Outside a group, these two are spelled otherwise.
		if number, inGroup := strings.CutPrefix(attr.Arg, "="); inGroup && attr.Name == "align" {
			kept[i].Arg = " " + number
		} else if inGroup && attr.Name == "alignstack" {
			kept[i].Arg = "(" + number + ")"
		}
	}
	return m.InternAttrs(kept...)
}

// WithParamAttrs returns a signature in which parameter i has other attributes.
func (m *Module) WithParamAttrs(id Sig, i int, attrs Attrs) Sig {
	sig := *m.Signature(id)
	if sig.Param(i) == attrs {
		return id
	}
	params := make([]Attrs, max(len(sig.Params), i+1))
	copy(params, sig.Params)
	params[i], sig.Params = attrs, params
	return m.InternSig(sig)
}

// All returns the attributes, with those of groups in their places. The slice must not be modified.
func (s *AttrSet) All() []Attr { return s.expanded }

// WithMemory returns the attributes of a function that makes only these accesses, in the dialect of the module.
func (m *Module) WithMemory(a Attrs, accesses Memory) Attrs {
	a = m.WithoutAttrs(a, isAboutMemory)
	if !m.hasMemoryKeywords() {
		return m.WithAttrs(a, Attr{Name: "memory", Arg: spellMemory(accesses)})
	}
	for _, choices := range [][]string{{"readnone", "readonly", "writeonly"}, {"argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"}} {
		fits := slices.IndexFunc(choices, func(name string) bool { return accesses&^memoryKeywords[name] == 0 })
		if fits >= 0 && m.AttrSet(a).Memory != NoMemory {
			a = m.WithAttrs(a, Attr{Name: choices[fits]})
		}
	}
	return a
}

// WithAccess returns the attributes of a parameter through which only these accesses are made.
func (m *Module) WithAccess(a Attrs, accesses Memory) Attrs {
	var keyword string
	switch {
	case accesses == NoMemory:
		keyword = "readnone"
	case accesses&AnyWrite == 0:
		keyword = "readonly"
	case accesses&AnyRead == 0:
		keyword = "writeonly"
	default:
		return a
	}
	return m.WithAttrs(m.WithoutAttrs(a, isAboutMemory), Attr{Name: keyword})
}

func isAboutMemory(a Attr) bool {
	_, isKeyword := memoryKeywords[a.Name]
	return isKeyword || a.Name == "memory"
}

// hasMemoryKeywords reports whether the module is from before LLVM 16, which brought memory(...).
func (m *Module) hasMemoryKeywords() bool {
	m.dialectOnce.Do(func() {
		for _, group := range m.AttrGroups {
			m.memoryKeywords = m.memoryKeywords || slices.ContainsFunc(group, func(a Attr) bool { return isAboutMemory(a) && a.Name != "memory" })
		}
	})
	return m.memoryKeywords
}

func spellMemory(accesses Memory) string {
	word := func(read, write Memory) string {
		switch accesses & (read | write) {
		case NoMemory:
			return "none"
		case read:
			return "read"
		case write:
			return "write"
		}
		return "readwrite"
	}
	other := word(ReadsOther, WritesOther)
	text := "(" + other
	if args := word(ReadsArgs, WritesArgs); args != other {
		text += ", argmem: " + args
	}
	if hidden := word(ReadsHidden, WritesHidden); hidden != other {
		text += ", inaccessiblemem: " + hidden
	}
	return text + ")"
}
