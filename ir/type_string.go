package ir

import "strconv"

var scalarNames = map[Type]string{
	Void: "void", Half: "half", BFloat: "bfloat", Float: "float", Double: "double",
	X86FP80: "x86_fp80", FP128: "fp128", PPCFP128: "ppc_fp128",
	Label: "label", Token: "token", Metadata: "metadata", X86AMX: "x86_amx", X86MMX: "x86_mmx",
}

// TypeString spells t as LLVM does.
func (m *Module) TypeString(t Type) string { return string(m.appendType(nil, t)) }

// appendType appends the spelling of t to dst.
func (m *Module) appendType(dst []byte, t Type) []byte {
	switch t.Kind() {
	case KindNone:
		return append(dst, "<no type>"...)
	case KindInt:
		return strconv.AppendInt(append(dst, 'i'), int64(t.Bits()), 10)
	case KindPtr:
		if t == Ptr {
			return append(dst, "ptr"...)
		}
		return append(strconv.AppendUint(append(dst, "ptr addrspace("...), uint64(t.AddrSpace()), 10), ')')
	case KindVoid, KindFloat, KindOpaque:
		return append(dst, scalarNames[t]...)
	}
	info := m.TypeInfo(t)
	switch t.Kind() {
	case KindArray:
		return append(m.appendElements(append(dst, '['), info), ']')
	case KindVector:
		dst = append(dst, '<')
		if info.Scalable {
			dst = append(dst, "vscale x "...)
		}
		return append(m.appendElements(dst, info), '>')
	case KindFunc:
		dst = m.appendTypes(append(m.appendType(dst, info.Elem), " ("...), info.Fields)
		if info.Variadic && len(info.Fields) > 0 {
			dst = append(dst, ", "...)
		}
		if info.Variadic {
			dst = append(dst, "..."...)
		}
		return append(dst, ')')
	case KindTarget:
		dst = AppendQuoted(append(dst, "target("...), info.Name)
		for _, param := range info.Fields {
			dst = m.appendType(append(dst, ", "...), param)
		}
		for _, n := range info.Ints {
			dst = strconv.AppendUint(append(dst, ", "...), n, 10)
		}
		return append(dst, ')')
	}
	if info.Name != "" {
		return AppendName(append(dst, '%'), info.Name)
	}
	return m.AppendStructBody(dst, t)
}

// AppendStructBody appends the fields of a struct, even of a named one.
func (m *Module) AppendStructBody(dst []byte, t Type) []byte {
	info := m.TypeInfo(t)
	if info.Opaque {
		return append(dst, "opaque"...)
	}
	if info.Packed {
		dst = append(dst, '<')
	}
	if len(info.Fields) == 0 {
		dst = append(dst, "{}"...)
	} else {
		dst = append(m.appendTypes(append(dst, "{ "...), info.Fields), " }"...)
	}
	if info.Packed {
		dst = append(dst, '>')
	}
	return dst
}

func (m *Module) appendElements(dst []byte, info *TypeInfo) []byte {
	return m.appendType(append(strconv.AppendUint(dst, info.Len, 10), " x "...), info.Elem)
}

func (m *Module) appendTypes(dst []byte, types []Type) []byte {
	for i, t := range types {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = m.appendType(dst, t)
	}
	return dst
}
