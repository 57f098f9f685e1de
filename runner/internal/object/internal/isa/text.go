package isa

import (
	"encoding/hex"
	"slices"
	"strings"
	"sync"
)

// Symbolic says which operands of an instruction are to be printed as names.
type Symbolic [2]bool

// Holes stand in a text where the names of the two operands belong.
var Holes = [2]string{"\x01", "\x02"}

// A textCache serves the whole process. Compilers repeat themselves, and
// disassembling costs many times more than looking up.
type textCache struct {
	// The write lock also covers x/arch, whose decoders write to global tables.
	sync.RWMutex
	byCode map[textKey]string
}

// textCacheLimit holds the cache to about 15 MB.
const textCacheLimit = 1 << 17

type textKey struct {
	code     [maxLen]byte
	length   uint8
	symbolic Symbolic
}

// Text prints the instruction that starts the code, with a hole for each symbolic operand.
func (a *Arch) Text(code []byte, inst *Inst, symbolic Symbolic) string {
	key := textKey{length: uint8(inst.Len), symbolic: symbolic}
	copy(key.code[:], code[:inst.Len])
	for i := range inst.Operands {
		if symbolic[i] {
			inst.Operands[i].clear(key.code[:])
		}
	}
	a.texts.RLock()
	text, known := a.texts.byCode[key]
	a.texts.RUnlock()
	if known {
		return text
	}

	a.texts.Lock()
	defer a.texts.Unlock()
	if a.texts.byCode == nil || len(a.texts.byCode) >= textCacheLimit {
		a.texts.byCode = map[textKey]string{}
	}
	text = a.print(slices.Clone(key.code[:inst.Len]), *inst, symbolic)
	a.texts.byCode[key] = text
	return text
}

func (o *Operand) clear(code []byte) {
	for at, mask := o.Offset, o.mask; mask != 0; at, mask = at+1, mask>>8 {
		code[at] &^= byte(mask)
	}
}

func (a *Arch) print(code []byte, inst Inst, symbolic Symbolic) string {
	text := strings.TrimSpace(a.formatOrNothing(code, inst, symbolic))
	if text == "" {
		text = Bytes(code)
	}
	for i, hole := range Holes {
		if symbolic[i] && !strings.Contains(text, hole) {
			text += " # " + hole
		}
	}
	return text
}

// formatOrNothing survives x/arch, which panics on some encodings that no compiler writes.
func (a *Arch) formatOrNothing(code []byte, inst Inst, symbolic Symbolic) (text string) {
	defer func() {
		if recover() != nil {
			text = ""
		}
	}()
	return a.format(code, inst, symbolic)
}

// Bytes prints code that has no other text, in the order of memory.
func Bytes(code []byte) string {
	return ".bytes " + hex.EncodeToString(code)
}

// withTarget makes a hole of the last operand, which is where GNU's syntaxes have a target.
func withTarget(text string, symbolic Symbolic) string {
	for i, hole := range Holes {
		if symbolic[i] {
			text = strings.TrimSpace(text)
			return text[:strings.LastIndexAny(text, " ,")+1] + hole
		}
	}
	return text
}
