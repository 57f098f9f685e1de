package ir

import (
	"math"
	"slices"
)

// InlinedLoop returns the llvm.loop metadata for a loop that is copied to another function, or 0 for none.
// It has the loop's hints without its source locations, which LLVM allows only in the function that they name.
func (m *Module) InlinedLoop(loop MD) MD {
	info := m.MDInfo(loop)
	if !slices.ContainsFunc(info.Operands, m.IsLocation) {
		return loop
	}
	hints := slices.DeleteFunc(slices.Clone(info.Operands), func(md MD) bool { return !m.isPlainHint(md) })
	// It follows from the original's, since passes ask in no fixed order.
	number := uint64(m.highestMDNumber()) + 1 + uint64(info.Number)
	if len(hints) == 0 || !info.Numbered || number > math.MaxUint32 {
		return 0
	}
	return MD(m.metadata.intern(append(newKey(), byte(MDLoop)).u32(uint32(loop)), func() *MDInfo {
		return &MDInfo{Kind: MDLoop, Distinct: true, Numbered: true, Number: uint32(number), Operands: hints}
	}))
}

// isPlainHint is true for a name with constants. Other hints refer to further nodes, which may hold locations.
func (m *Module) isPlainHint(md MD) bool {
	words := m.MDInfo(md).Operands
	if len(words) == 0 || m.MDInfo(words[0]).Kind != MDString {
		return false
	}
	return !slices.ContainsFunc(words[1:], func(word MD) bool { return m.MDInfo(word).Kind != MDValue })
}

func (m *Module) highestMDNumber() uint32 {
	m.highestOnce.Do(func() {
		for _, md := range m.NumberedMD {
			m.highest = max(m.highest, m.MDInfo(md).Number)
		}
	})
	return m.highest
}
