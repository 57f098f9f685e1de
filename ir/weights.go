package ir

// unlikelyShare is how many times lighter than another an edge is, if it is unlikely.
const unlikelyShare = 50

// Weights returns how often each edge of the two-way branch that ends b is expected to be taken, from its !prof.
func (f *Func) Weights(b Block) (weights [2]uint64, ok bool) {
	m, term := f.Module, f.Last(b)
	operands := m.MDInfo(f.Attachment(term, "prof")).Operands
	if f.Op(term) != OpCondBr || len(operands) < 3 || m.MDInfo(operands[0]).Text != "branch_weights" {
		return weights, false
	}
	for i, operand := range operands[len(operands)-2:] {
		weights[i] = m.ConstInfo(m.MDInfo(operand).Value).Bits
	}
	return weights, true
}

// SetWeights gives the two-way branch that ends b its !prof. Each weight must fit in 32 bits.
func (f *Func) SetWeights(b Block, weights [2]uint64) {
	m := f.Module
	operands := []MD{m.InternMD(MDInfo{Kind: MDString, Text: "branch_weights"})}
	for _, weight := range weights {
		operands = append(operands, m.InternMD(MDInfo{Kind: MDValue, Value: m.IntConst(I32, int64(weight))}))
	}
	f.SetAttachment(f.Last(b), "prof", m.InternMD(MDInfo{Kind: MDTuple, Operands: operands}))
}

// IsUnlikely reports whether the weights of b say that its successor i is seldom taken.
func (f *Func) IsUnlikely(b Block, i int) bool {
	weights, ok := f.Weights(b)
	return ok && weights[i]*unlikelyShare < weights[1-i]
}
