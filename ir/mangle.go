package ir

import "strconv"

// Mangle spells t as it stands in the name of an overloaded intrinsic.
func (m *Module) Mangle(t Type) string {
	switch t.Kind() {
	case KindPtr:
		return "p" + strconv.Itoa(int(t.AddrSpace()))
	case KindFloat:
		return map[Type]string{BFloat: "b", PPCFP128: "ppc"}[t] + "f" + strconv.Itoa(t.Bits())
	case KindVector, KindArray:
		info, prefix := m.TypeInfo(t), "a"
		if info.Scalable {
			prefix = "nxv"
		} else if t.IsVector() {
			prefix = "v"
		}
		return prefix + strconv.FormatUint(info.Len, 10) + m.Mangle(info.Elem)
	case KindStruct:
		info := m.TypeInfo(t)
		if info.Name != "" {
			return "s_" + DisplayName(info.Name) + "s"
		}
		name := "sl_"
		for _, field := range info.Fields {
			name += m.Mangle(field)
		}
		return name + "s"
	}
	return m.TypeString(t)
}
