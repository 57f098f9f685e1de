package llvm

import (
	"math/big"
	"strings"

	"github.com/optbench/optbench/ir"
)

func (p *parser) parseTypedConst() ir.Const { return p.parseConst(p.parseValueType()) }

func (p *parser) parseConst(t ir.Type) ir.Const {
	if t.IsInt() && t.Bits() > hugeIntBits {
		p.countHugeInt(t)
	}
	switch p.kind {
	case tInt:
		return p.parseInt(t)
	case tNumber:
		return p.parseFloat(t)
	case tGlobal:
		return p.m.GlobalConst(p.parseGlobalRef(t))
	case '[', '{', '<':
		return p.parseAggregate(t)
	case tWord:
		return p.parseWordConst(t)
	case tLocal:
		p.fail("%s is not a constant", p.spelling())
	}
	p.failExpected("a value")
	return 0
}

func (p *parser) requireType(fits bool, t ir.Type) {
	if !fits {
		p.fail("'%.40s' cannot have type %s", p.spelling(), p.typeName(t))
	}
}

func (p *parser) parseGlobalRef(t ir.Type) ir.Global {
	g := p.file.globals[p.symbol()]
	if g == 0 {
		p.fail("%s is not defined or declared", p.spelling())
	}
	p.requireType(t == ir.PtrType(p.m.GlobalInfo(g).AddrSpace), t)
	p.next()
	return g
}

// smallInt returns the current integer token as a value of at most 64 bits,
// if it needs no arithmetic on big numbers.
func (p *parser) smallInt(t ir.Type) (n int64, ok bool) {
	p.requireType(t.IsInt(), t)
	if n = int64(p.number); p.text[0] == '-' {
		n = -n
	}
	return n, t.Bits() <= 64 && p.number != saturated
}

func (p *parser) parseInt(t ir.Type) ir.Const {
	defer p.next()
	if n, ok := p.smallInt(t); ok {
		return p.m.IntConst(t, n)
	}
	return p.m.BigConst(t, p.bigNumber(p.text, 10))
}

func (p *parser) bigNumber(digits string, base int) *big.Int {
	if len(digits) > maxDigits {
		p.fail("a number can have at most %d digits", maxDigits)
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		p.fail("'%.40s' is not a number", p.spelling())
	}
	return n
}

func (p *parser) parseAggregate(t ir.Type) ir.Const {
	p.enter()
	defer p.leave()
	start := p.start
	closing, want := kind(']'), ir.KindArray
	angled := p.accept('<')
	switch {
	case p.accept('{'):
		closing, want = '}', ir.KindStruct
	case angled:
		closing, want = '>', ir.KindVector
	default:
		p.expect('[')
	}
	if t.Kind() != want || want == ir.KindStruct && p.m.TypeInfo(t).Packed != angled {
		p.failAt(start, "these brackets do not fit type %s", p.typeName(t))
	}
	base := len(p.consts)
	for p.more(closing, len(p.consts) == base) {
		at, i := p.start, uint64(len(p.consts)-base)
		elem := p.parseTypedConst()
		if got, want := p.m.ConstInfo(elem).Type, p.m.ElemType(t, i); got != want && i < p.m.NumElems(t) {
			p.failAt(at, "this element has type %s, but must have type %s", p.typeName(got), p.typeName(want))
		}
		p.consts = append(p.consts, elem)
	}
	if angled && want == ir.KindStruct {
		p.expect('>')
	}
	elems := p.popConsts(base)
	if uint64(len(elems)) != p.m.NumElems(t) {
		p.failAt(start, "there are %d elements, but %s has %d", len(elems), p.typeName(t), p.m.NumElems(t))
	}
	return p.m.AggregateConst(t, elems...)
}

func (p *parser) popConsts(base int) []ir.Const {
	list := p.consts[base:]
	p.consts = p.consts[:base]
	return list
}

// plainConst returns the kind of constant that the current word is by itself, if any.
func (p *parser) plainConst(t ir.Type) ir.ConstKind {
	switch p.text {
	case "null":
		p.requireType(t.IsPtr(), t)
	case "none":
		p.requireType(t == ir.Token, t)
	case "zeroinitializer":
		p.requireType(t.Kind() != ir.KindOpaque, t)
	case "undef":
		return ir.ConstUndef
	case "poison":
		return ir.ConstPoison
	case "true", "false":
		p.requireType(t == ir.I1, t)
		return ir.ConstInt
	default:
		return ir.ConstNone
	}
	return ir.ConstZero
}

func (p *parser) parseWordConst(t ir.Type) ir.Const {
	p.enter()
	defer p.leave()
	start, word := p.start, p.text
	info := ir.ConstInfo{Kind: p.plainConst(t), Type: t}
	switch {
	case info.Kind != ir.ConstNone:
		if p.next(); info.Kind == ir.ConstZero {
			return p.m.ZeroConst(t)
		} else if word == "true" {
			info.Bits = 1
		}
	case isConstOp(p.word.op):
		info = p.parseConstExpr()
	case strings.HasPrefix(word, "u0x"), strings.HasPrefix(word, "s0x"):
		return p.parseHexInt(t)
	default:
		p.parseNamedConst(&info)
	}
	if info.Type != t {
		p.failAt(start, "this constant has type %s, not %s", p.typeName(info.Type), p.typeName(t))
	}
	return p.m.InternConst(info)
}

func (p *parser) parseHexInt(t ir.Type) ir.Const {
	p.requireType(t.IsInt(), t)
	n := p.bigNumber(p.text[3:], 16)
	if p.text[0] == 's' && n.Sign() > 0 { // the top bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	p.next()
	return p.m.BigConst(t, n)
}

func (p *parser) parseNamedConst(info *ir.ConstInfo) {
	word := p.text
	switch word {
	case "c":
		p.next()
		info.Kind, info.Data = ir.ConstBytes, p.take(tString, "a string")
		info.Type = p.m.ArrayType(ir.I8, uint64(len(info.Data)))
	case "splat":
		p.requireType(info.Type.IsVector(), info.Type)
		p.next()
		info.Kind, info.Elems = ir.ConstSplat, p.parseConstOperands(1, 1)
		info.Type = p.m.WithScalar(info.Type, p.m.ConstInfo(info.Elems[0]).Type)
	case "blockaddress":
		p.parseBlockAddress(info)
	case "dso_local_equivalent", "no_cfi":
		p.next()
		info.Kind, info.Data, info.Elems = ir.ConstWrapped, word, []ir.Const{p.parseConst(info.Type)}
	case "ptrauth":
		p.next()
		info.Kind, info.Data, info.Elems = ir.ConstWrapped, word, p.parseConstOperands(2, 5)
	case "asm":
		p.requireType(info.Type.IsPtr(), info.Type)
		p.next()
		info.Kind, info.Data = ir.ConstAsm, p.parseAsm()
	default:
		p.failExpected("a value")
	}
}

func (p *parser) parseAsm() string {
	var text []byte
	for _, option := range [...]string{"sideeffect", "alignstack", "inteldialect", "unwind"} {
		if p.acceptWord(option) {
			text = append(append(text, option...), ' ')
		}
	}
	text = ir.AppendQuoted(text, p.take(tString, "the assembly"))
	p.expect(',')
	return string(ir.AppendQuoted(append(text, ", "...), p.take(tString, "the constraints")))
}

func (p *parser) parseBlockAddress(info *ir.ConstInfo) {
	p.next()
	p.expect('(')
	if p.kind != tGlobal {
		p.failExpected("a function")
	}
	at, function := p.start, p.symbol()
	info.Kind, info.Global = ir.ConstBlock, p.parseGlobalRef(info.Type)
	if !p.m.GlobalInfo(info.Global).Defined {
		p.failAt(at, "blockaddress needs a function with a body")
	}
	p.expect(',')
	info.Data = p.symbol()
	p.take(tLocal, "a label")
	p.expect(')')
	info.Bits = p.file.labelNumbers[[2]string{function, info.Data}]
}

// parseConstOperands reads (typed constants), into a slice that is valid until the next constant is read.
func (p *parser) parseConstOperands(least, most int) []ir.Const {
	start, base := p.start, len(p.consts)
	for p.expect('('); p.more(')', len(p.consts) == base); {
		operand := p.parseTypedConst()
		p.consts = append(p.consts, operand)
	}
	if n := len(p.consts) - base; n < least || n > most {
		p.failAt(start, "this expression cannot have %d operands", n)
	}
	return p.popConsts(base)
}

// parseFlags reads the flags among allowed that follow.
func (p *parser) parseFlags(allowed ir.Flags) (flags ir.Flags) {
	for p.word.flags&allowed != 0 {
		flags |= p.word.flags
		p.next()
	}
	return flags
}

func (p *parser) parsePred(op ir.Op) ir.Pred {
	pred := p.word.intPred
	if op == ir.OpFCmp {
		pred = p.word.floatPred
	}
	if op == ir.OpICmp && pred == 0 || op == ir.OpFCmp && p.word.roles&isFloatPred == 0 {
		p.failExpected("a predicate of " + op.String())
	}
	p.next()
	return pred
}

func isConstOp(op ir.Op) bool {
	return op.IsPure() && op != ir.OpFreeze && op != ir.OpExtractValue && op != ir.OpInsertValue
}

// parseConstExpr reads every expression of LLVM 14, though later ones have dropped most.
func (p *parser) parseConstExpr() ir.ConstInfo {
	start, op := p.start, p.word.op
	p.next()
	c := ir.ConstInfo{Kind: ir.ConstExpr, Op: op, Flags: p.parseFlags(op.ValidFlags())}
	typeOf := func(i int) ir.Type { return p.m.ConstInfo(c.Elems[i]).Type }
	valid := true
	switch {
	case op == ir.OpGEP:
		p.parseConstGEP(&c)
	case op.IsCast():
		p.expect('(')
		c.Elems = []ir.Const{p.parseTypedConst()}
		p.expectWord("to")
		c.Type = p.parseValueType()
		p.expect(')')
		valid = p.m.ValidCast(op, typeOf(0), c.Type)
	case op.IsBinary():
		c.Elems = p.parseConstOperands(2, 2)
		c.Type = typeOf(0)
		valid = typeOf(1) == c.Type && (op.IsIntBinary() && p.m.Scalar(c.Type).IsInt() || !op.IsIntBinary() && p.m.Scalar(c.Type).IsFloat())
	case op == ir.OpFNeg:
		c.Elems = p.parseConstOperands(1, 1)
		c.Type = typeOf(0)
		valid = p.m.Scalar(c.Type).IsFloat()
	case op == ir.OpICmp, op == ir.OpFCmp:
		c.Pred = p.parsePred(op)
		c.Elems = p.parseConstOperands(2, 2)
		c.Type, valid = p.m.WithScalar(typeOf(0), ir.I1), typeOf(0) == typeOf(1)
	case op == ir.OpSelect:
		c.Elems = p.parseConstOperands(3, 3)
		c.Type, valid = typeOf(1), typeOf(1) == typeOf(2) && p.m.Scalar(typeOf(0)) == ir.I1
	case op == ir.OpExtractElement:
		c.Elems = p.parseConstOperands(2, 2)
		c.Type, valid = p.m.Scalar(typeOf(0)), typeOf(0).IsVector() && typeOf(1).IsInt()
	case op == ir.OpInsertElement:
		c.Elems = p.parseConstOperands(3, 3)
		c.Type, valid = typeOf(0), typeOf(0).IsVector() && typeOf(1) == p.m.Scalar(typeOf(0)) && typeOf(2).IsInt()
	default:
		c.Elems = p.parseConstOperands(3, 3)
		valid = typeOf(0).IsVector() && typeOf(0) == typeOf(1) && typeOf(2).IsVector()
		c.Type = p.m.WithScalar(typeOf(2), p.m.Scalar(typeOf(0)))
	}
	if !valid {
		p.failAt(start, "%s cannot take constants of these types", op)
	}
	return c
}

func (p *parser) parseConstGEP(c *ir.ConstInfo) {
	if start := p.pos; p.acceptWord("inrange") && p.kind == '(' {
		p.skipGroup()
		c.Data = p.tidySince(start)
	}
	p.expect('(')
	c.ElemType = p.parseElemType()
	base, indexed := len(p.consts), c.ElemType
	for p.more(')', false) {
		at, i := p.start, len(p.consts)-base
		if p.acceptWord("inrange") { // until LLVM 19 it stood on an index
			c.Bits = uint64(i)
		}
		id := p.parseTypedConst()
		operand := p.m.ConstInfo(id)
		if i == 0 {
			c.Type = operand.Type
		} else if operand.Type.IsVector() {
			c.Type = p.m.WithScalar(operand.Type, p.m.Scalar(c.Type))
		}
		if i > 1 {
			indexed = p.m.ElemType(indexed, operand.Bits)
		}
		if !p.m.Scalar(c.Type).IsPtr() || i > 0 && !p.m.Scalar(operand.Type).IsInt() || indexed == 0 {
			p.failAt(at, "getelementptr needs a pointer, and integers that select parts of its type")
		}
		p.consts = append(p.consts, id)
	}
	if c.Elems = p.popConsts(base); len(c.Elems) == 0 {
		p.fail("getelementptr needs a pointer")
	}
}
