package amd64

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	objfile "github.com/optbench/optbench/ir/amd64/internal/elf"
)

// A dataField is a constant in a section that has to wait until every symbol is placed.
type dataField struct {
	section *objfile.Section
	offset  uint64
	value   ir.Const
	owner   *ir.GlobalInfo
}

const writable = elf.SHF_ALLOC | elf.SHF_WRITE

func (o *object) placeData() {
	for g, info := range o.m.Globals() {
		o.current = info
		switch {
		case !isDefinedHere(info) || info.Section == "llvm.metadata":
		case info.Kind == ir.GlobalFunc && info.Body == nil:
			unsupported("function whose body was not read")
		case info.Name == "llvm.global_ctors":
			o.placeCallbacks(info, ".init_array", elf.SHT_INIT_ARRAY)
		case info.Name == "llvm.global_dtors":
			o.placeCallbacks(info, ".fini_array", elf.SHT_FINI_ARRAY)
		case info.Name == "llvm.used" || info.Name == "llvm.compiler.used":
		case info.Linkage == ir.Appending:
			unsupported("appending linkage")
		case info.Kind == ir.GlobalVar:
			o.placeVariable(o.symbol(g), info)
		}
	}
	for g, info := range o.m.Globals() {
		if o.current = info; info.Kind == ir.GlobalAlias || info.Kind == ir.GlobalIFunc {
			o.placeAlias(o.symbol(g), info)
		}
	}
}

func (o *object) placeVariable(sym *objfile.Symbol, info *ir.GlobalInfo) {
	if !o.m.HasFixedSize(info.ValueType) {
		unsupported("variable without a size")
	}
	sym.Size = o.m.SizeOf(info.ValueType)
	align := info.Align
	if align == 0 {
		align = o.m.AlignOf(info.ValueType)
		if sym.Size >= 16 && info.Section == "" {
			align = max(align, 16) // as the ABI promises of arrays
		}
	}
	if info.Linkage == ir.Common && info.ThreadLocal == "" {
		sym.Common, sym.Value = true, align
		return
	}
	var im image
	if o.m.ConstInfo(info.Init).Kind != ir.ConstZero {
		im = imageOf(o.m, info.Init)
	}
	sym.Section = o.sectionFor(info, im)
	sym.Value = sym.Section.Reserve(max(sym.Size, 1), align)
	if sym.Section.Data != nil {
		copy(sym.Section.Data[sym.Value:], im.bytes)
	}
	for _, ref := range im.refs {
		o.fields = append(o.fields, dataField{sym.Section, sym.Value + ref.offset, ref.value, info})
	}
}

func (o *object) sectionFor(info *ir.GlobalInfo, im image) *objfile.Section {
	allZero := len(im.refs) == 0 && !slices.ContainsFunc(im.bytes, func(b byte) bool { return b != 0 })
	name, kind, flags := ".data", elf.SHT_PROGBITS, writable
	switch {
	case info.ThreadLocal != "" && allZero:
		name, kind, flags = ".tbss", elf.SHT_NOBITS, writable|elf.SHF_TLS
	case info.ThreadLocal != "":
		name, flags = ".tdata", writable|elf.SHF_TLS
	case info.Constant && len(im.refs) > 0:
		name = ".data.rel.ro"
	case info.Constant:
		name, flags = ".rodata", elf.SHF_ALLOC
	case allZero:
		name, kind = ".bss", elf.SHT_NOBITS
	}
	if info.Section != "" && info.Section != name {
		name, kind = info.Section, elf.SHT_PROGBITS
		switch {
		case strings.HasPrefix(name, ".init_array"):
			kind = elf.SHT_INIT_ARRAY
		case strings.HasPrefix(name, ".fini_array"):
			kind = elf.SHT_FINI_ARRAY
		case name == ".bss" || name == ".tbss":
			unsupported("initialised variable in " + name)
		}
	}
	return o.file.Section(name, kind, flags)
}

const defaultPriority = 65535

// placeCallbacks lists the functions that run before or after main.
func (o *object) placeCallbacks(list *ir.GlobalInfo, section string, kind elf.SectionType) {
	for i := range o.m.NumElems(list.ValueType) {
		entry, name := o.m.ConstElem(list.Init, i), section
		priority, function := evaluate(o.m, o.m.ConstElem(entry, 0)).offset, o.m.ConstElem(entry, 1)
		if priority != defaultPriority {
			name = fmt.Sprintf("%s.%05d", section, priority)
		}
		if evaluate(o.m, function).plus != 0 {
			array := o.file.Section(name, kind, writable)
			o.fields = append(o.fields, dataField{array, array.Reserve(8, 8), function, list})
		}
	}
}

func (o *object) placeAlias(sym *objfile.Symbol, info *ir.GlobalInfo) {
	for range o.m.NumGlobals() {
		g, offset, ok := o.m.ConstAddress(info.Init)
		if !ok {
			break
		}
		sym.Value += uint64(offset)
		if info = o.m.GlobalInfo(g); info.Kind == ir.GlobalAlias {
			continue
		}
		target := o.symbol(g)
		if target.Section == nil {
			break
		}
		sym.Section, sym.Value, sym.Size = target.Section, sym.Value+target.Value, target.Size
		return
	}
	unsupported("alias of something that is not defined here")
}

// anchor returns a global, or the address of a block, as a symbol and an offset.
func (o *object) anchor(c ir.Const) (*objfile.Symbol, int64) {
	info := o.m.ConstInfo(c)
	if info.Kind == ir.ConstBlock {
		return o.label(info.Global, info.Data)
	}
	return o.symbol(info.Global), 0
}

func (o *object) relocateField(field dataField) {
	e, size := evaluate(o.m, field.value), o.m.StoreSize(o.m.ConstInfo(field.value).Type)
	if e.plus == 0 {
		unsupported(oddExpression)
	}
	target, offset := o.anchor(e.plus)
	offset += e.offset
	if e.minus == 0 {
		if size != 8 {
			unsupported(oddExpression)
		}
		field.section.Relocate(field.offset, elf.R_X86_64_64, target, offset)
		return
	}
	origin, originOffset := o.anchor(e.minus)
	offset -= int64(origin.Value) + originOffset
	switch {
	case origin.Section != nil && origin.Section == target.Section && target.Bind != elf.STB_WEAK:
		copy(field.section.Data[field.offset:], le.AppendUint64(nil, target.Value+uint64(offset))[:size])
	case origin.Section == field.section && size == 4:
		field.section.Relocate(field.offset, elf.R_X86_64_PC32, target, offset+int64(field.offset))
	case origin.Section == field.section && size == 8:
		field.section.Relocate(field.offset, elf.R_X86_64_PC64, target, offset+int64(field.offset))
	default:
		unsupported(oddExpression)
	}
}
