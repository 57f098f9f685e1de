package llvm

import (
	"cmp"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/optbench/optbench/ir"
)

// appendUint is several times faster than strconv on the short numbers that most of IR is made of.
func appendUint(dst []byte, n uint64) []byte {
	digit := func(n uint64) byte { return '0' + byte(uint32(n)%10) }
	switch {
	case n < 10:
		return append(dst, '0'+byte(n))
	case n < 100:
		return append(dst, digit(n/10), digit(n))
	case n < 1000:
		return append(dst, digit(n/100), digit(n/10), digit(n))
	case n < 10000:
		return append(dst, digit(n/1000), digit(n/100), digit(n/10), digit(n))
	}
	return strconv.AppendUint(dst, n, 10)
}

func (p *Printer) integer(t ir.Type, encoding uint64) {
	switch n := ir.SignExtend(encoding, t.Bits()); {
	case t == ir.I1:
		p.buf = strconv.AppendBool(p.buf, encoding != 0)
	case n >= 0:
		p.uint(uint64(n))
	default:
		p.buf = strconv.AppendInt(p.buf, n, 10)
	}
}

func (p *Printer) zero(t ir.Type) {
	switch {
	case t.IsPtr():
		p.str("null")
	case t == ir.Token:
		p.str("none")
	default:
		p.str("zeroinitializer")
	}
}

// flags writes each flag after a space.
func (p *Printer) flags(flags ir.Flags) {
	if flags&ir.InBounds != 0 {
		flags &^= ir.NUSW
	}
	if flags&ir.FastMath == ir.FastMath {
		p.str(" fast")
		flags &^= ir.FastMath
	}
	for ; flags != 0; flags &= flags - 1 {
		p.char(' ')
		p.str(flagNames[bits.TrailingZeros32(uint32(flags))])
	}
}

func (p *Printer) typedConstant(c ir.Const) {
	p.typ(p.m.ConstInfo(c).Type)
	p.char(' ')
	p.constant(c)
}

func (p *Printer) constants(open string, list []ir.Const, closing string) {
	p.str(open)
	for i, c := range list {
		p.comma(i)
		p.typedConstant(c)
	}
	p.str(closing)
}

func (p *Printer) constant(id ir.Const) {
	switch c := p.m.ConstInfo(id); c.Kind {
	case ir.ConstInt:
		p.integer(c.Type, c.Bits)
	case ir.ConstFloat:
		p.buf = appendFloat(p.buf, c.Type, c.Bits)
	case ir.ConstWide:
		p.wide(c.Type, c.Big())
	case ir.ConstZero:
		p.zero(c.Type)
	case ir.ConstUndef:
		p.str("undef")
	case ir.ConstPoison:
		p.str("poison")
	case ir.ConstGlobal:
		p.globalRef(c.Global)
	case ir.ConstBytes:
		p.char('c')
		p.quoted(c.Data)
	case ir.ConstAggregate:
		p.aggregate(c)
	case ir.ConstSplat:
		p.constants("splat (", c.Elems, ")")
	case ir.ConstExpr:
		p.expression(c)
	case ir.ConstBlock:
		p.blockAddress(c)
	case ir.ConstWrapped:
		if p.word(c.Data); len(c.Elems) == 1 {
			p.constant(c.Elems[0])
		} else {
			p.constants("(", c.Elems, ")")
		}
	case ir.ConstAsm:
		p.str("asm " + c.Data)
	case ir.ConstMetadata:
		p.metadata(ir.MD(c.Bits))
	}
}

func (p *Printer) wide(t ir.Type, n *big.Int) {
	if t.IsFloat() {
		p.buf = appendWideFloat(p.buf, t, n)
		return
	}
	if n.BitLen() == t.Bits() {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits())))
	}
	p.buf = n.Append(p.buf, 10)
}

func (p *Printer) aggregate(c *ir.ConstInfo) {
	switch {
	case len(c.Elems) == 0:
		p.zero(c.Type)
	case c.Type.IsVector():
		p.constants("<", c.Elems, ">")
	case c.Type.Kind() == ir.KindArray:
		p.constants("[", c.Elems, "]")
	case p.m.TypeInfo(c.Type).Packed:
		p.constants("<{ ", c.Elems, " }>")
	default:
		p.constants("{ ", c.Elems, " }")
	}
}

func (p *Printer) expression(c *ir.ConstInfo) {
	p.str(c.Op.String())
	p.flags(c.Flags)
	switch {
	case c.Op == ir.OpGEP:
		if c.Data != "" {
			p.str(" inrange" + c.Data)
		}
		p.str(" (")
		p.typ(c.ElemType)
		for i, operand := range c.Elems {
			if p.str(", "); i > 0 && uint64(i) == c.Bits {
				p.word("inrange")
			}
			p.typedConstant(operand)
		}
		p.char(')')
	case c.Op.IsCast():
		p.constants(" (", c.Elems, " to ")
		p.typ(c.Type)
		p.char(')')
	case c.Op == ir.OpICmp || c.Op == ir.OpFCmp:
		p.constants(" "+c.Pred.String()+" (", c.Elems, ")")
	default:
		p.constants(" (", c.Elems, ")")
	}
}

// blockAddress names the block as the printed body does, which may have renumbered it.
func (p *Printer) blockAddress(c *ir.ConstInfo) {
	p.str("blockaddress(")
	p.globalRef(c.Global)
	p.str(", %")
	body := cmp.Or(p.bodies[c.Global], p.m.GlobalInfo(c.Global).Body)
	switch {
	case p.f != nil && p.f.Global == c.Global:
		p.buf = p.numbers.appendBlock(p.buf, p.f, p.f.LabelBlock(c.Data))
	case body == nil:
		p.buf = ir.AppendName(p.buf, c.Data)
	default:
		if p.foreign[body] == nil {
			p.foreign[body] = new(numbering)
			p.foreign[body].compute(body)
		}
		p.buf = p.foreign[body].appendBlock(p.buf, body, body.LabelBlock(c.Data))
	}
	p.char(')')
}
