package interp

import (
	"fmt"
	"math"
	"strings"

	"github.com/optbench/optbench/ir"
)

// Optimisers turn the functions of stdio.h into each other. So a call with a
// simple format is an event of the bytes that it writes, whichever function it is.

// longestOutput bounds such an event, in bytes.
const longestOutput = 4096

func outputFuncs() map[string]libraryFunc {
	var stdout cell
	funcs := map[string]libraryFunc{
		"printf":  {form: "ip.", partial: func(m *library, z, args []cell) bool { return m.print(z, stdout, args) }},
		"fprintf": {form: "ipp.", partial: func(m *library, z, args []cell) bool { return m.print(z, args[0], args[1:]) }},
		"putchar": {form: "ii", partial: func(m *library, z, args []cell) bool { return m.output(z, stdout, []cell{lowByte(args[0])}) }},
		"fputc":   {form: "iip", partial: func(m *library, z, args []cell) bool { return m.output(z, args[1], []cell{lowByte(args[0])}) }},
		"fputs":   {form: "ipp", partial: func(m *library, z, args []cell) bool { return m.output(z, args[1], m.stringBytes(args[0])) }},
		"puts": {form: "ip", partial: func(m *library, z, args []cell) bool {
			return m.output(z, stdout, append(m.stringBytes(args[0]), cell{bits: '\n'}))
		}},
		"fwrite":  {form: "ipiip", partial: (*library).fwrite},
		"sprintf": {form: "ipp.", partial: func(m *library, z, args []cell) bool { return m.printTo(z, args[0], math.MaxUint64, args[1:]) }},
		"snprintf": {form: "ipip.", partial: func(m *library, z, args []cell) bool {
			return args[1].plain() && m.printTo(z, args[0], args[1].bits, args[2:])
		}},
	}
	funcs["putc"] = funcs["fputc"]
	for _, name := range [...]string{"putchar", "putc", "fputc", "fputs", "fwrite"} {
		funcs[name+"_unlocked"] = funcs[name]
	}
	return funcs
}

func lowByte(c cell) cell {
	return cell{bits: c.bits & 0xFF, open: c.open & 0xFF, poison: c.poison, from: c.from}
}

func (m *library) stringBytes(s cell) []cell {
	return m.bytesAt(s, m.stringLength(s, math.MaxUint64).bits)
}

func (m *library) bytesAt(pointer cell, n uint64) (text []cell) {
	if n > longestOutput {
		m.giveUp("too much is printed at once")
	}
	for i := range n {
		text = append(text, m.loadInteger(pointer, i, 1))
	}
	return text
}

// formatted returns what a constant format prints, if it has no conversion but %s and %c.
func (m *library) formatted(args []cell) (text []cell, simple bool) {
	if o := m.referent(args[0]); o == nil || !o.immutable || o.backing.kind != backedByInitialiser {
		return nil, false
	}
	format, args := m.textAt(args[0], longestOutput), args[1:]
	plain := strings.ReplaceAll(format, "%%", "")
	if conversions := strings.Count(plain, "%s") + strings.Count(plain, "%c"); conversions != strings.Count(plain, "%") || conversions > min(len(args), 1) {
		return nil, false
	}
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			text = append(text, cell{bits: uint64(format[i])})
			continue
		}
		switch i++; format[i] {
		case 's':
			text = append(text, m.stringBytes(args[0])...)
		case 'c':
			text = append(text, lowByte(args[0]))
		default:
			text = append(text, cell{bits: '%'})
		}
	}
	return text, true
}

func (m *library) print(z []cell, stream cell, args []cell) bool {
	text, simple := m.formatted(args)
	return simple && m.output(z, stream, text)
}

func (m *library) printTo(z []cell, buffer cell, room uint64, args []cell) bool {
	text, simple := m.formatted(args)
	if !simple {
		return false
	}
	z[0] = cell{bits: uint64(len(text))}
	if room == 0 {
		return true
	}
	for i, c := range append(text[:min(uint64(len(text)), room-1)], cell{}) {
		m.store(advance(buffer, uint64(i)), m.unit.shape(ir.I8), 1, accessClass{}, []cell{c})
	}
	return true
}

func (m *library) fwrite(z, args []cell) bool {
	size, count := args[1], args[2]
	if !size.plain() || !count.plain() || max(size.bits, count.bits, size.bits*count.bits) > longestOutput {
		return false
	}
	return m.output(z, args[3], m.bytesAt(args[0], size.bits*count.bits))
}

// output always reports that it has served the call.
func (m *library) output(z []cell, stream cell, text []cell) bool {
	if z[0] = (cell{}); len(text) == 0 {
		return true
	}
	m.values, m.references = append(append(m.values[:0], stream), text...), m.references[:0]
	e := m.interact(event{kind: eventOutput, memory: ir.AnyMemory, barrier: true})
	m.answer(e, m.unit.shape(ir.I32), wellDefined, z)
	return true
}

func (m *observer) describeOutput(s side, values []cell) string {
	var text []byte
	for _, c := range values[1:] {
		text = append(text, byte(c.bits))
	}
	if values[0].bits == 0 {
		return fmt.Sprintf("prints %.80q", text)
	}
	return fmt.Sprintf("prints %.80q to %s", text, m.describeWord(s, values[0]))
}
