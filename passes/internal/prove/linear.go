package prove

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// A wide is a signed integer of 128 bits, which holds any sum that a proof makes.
type wide struct {
	hi int64
	lo uint64
}

func wideOf(n int64) wide { return wide{n >> 63, uint64(n)} }

func (a wide) plus(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return wide{a.hi + b.hi + int64(carry), lo}
}

func (a wide) minus(b wide) wide {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	return wide{a.hi - b.hi - int64(borrow), lo}
}

func (a wide) times(n int64) wide {
	hi, lo := bits.Mul64(a.lo, uint64(n))
	return wide{int64(hi) + a.hi*n + int64(a.lo)*(n>>63), lo}
}

func (a wide) less(b wide) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }

// over divides by a positive n, rounding down.
func (a wide) over(n int64) wide {
	hi, rest := a.hi/n, a.hi%n
	if rest < 0 {
		hi, rest = hi-1, rest+n
	}
	lo, _ := bits.Div64(uint64(rest), a.lo, uint64(n))
	return wide{hi, lo}
}

// The limits of an inequality, which also keep its arithmetic within a wide.
const (
	maxTerms    = 5
	maxFactor   = 1 << 20
	maxConstant = 1 << 32 // in the high word
)

// An atom is a value, read as a signed or an unsigned number.
type atom struct {
	value    ir.Value
	unsigned bool
}

type term struct {
	atom
	factor int64
}

// An inequality says that the sum of its terms and its constant is not negative.
type inequality struct {
	terms    [maxTerms]term
	n        int
	constant wide
	tooLarge bool // it met a limit, and says nothing
}

func (e *inequality) factorOf(a atom) int64 {
	for _, t := range e.terms[:e.n] {
		if t.atom == a {
			return t.factor
		}
	}
	return 0
}

func (e *inequality) add(a atom, factor int64) {
	i := 0
	for i < e.n && e.terms[i].atom != a {
		i++
	}
	if i == maxTerms {
		e.tooLarge = true
		return
	}
	if i == e.n {
		e.terms[i], e.n = term{atom: a}, e.n+1
	}
	switch e.terms[i].factor += factor; {
	case e.terms[i].factor == 0:
		e.n--
		e.terms[i] = e.terms[e.n]
	case abs(e.terms[i].factor) > maxFactor:
		e.tooLarge = true
	}
}

func (e *inequality) addConstant(n wide) {
	e.constant = e.constant.plus(n)
	e.tooLarge = e.tooLarge || abs(e.constant.hi) > maxConstant
}

func (e *inequality) addMultiple(other *inequality, factor int64) {
	for _, t := range other.terms[:other.n] {
		e.add(t.atom, t.factor*factor)
	}
	e.addConstant(other.constant.times(factor))
	e.tooLarge = e.tooLarge || other.tooLarge
}

// without returns what is left to prove of e, free of a, given a known
// inequality that has a on the same side.
func (e *inequality) without(a atom, known *inequality) (rest inequality) {
	mine, theirs := abs(e.factorOf(a)), abs(known.factorOf(a))
	common := gcd(mine, theirs)
	rest.addMultiple(e, theirs/common)
	// A sum of integers that is above -1 is not negative.
	rest.addConstant(wideOf(theirs/common - 1))
	rest.addMultiple(known, -mine/common)
	common = 0
	for _, t := range rest.terms[:rest.n] {
		common = gcd(common, abs(t.factor))
	}
	if common > 1 {
		for i := range rest.n {
			rest.terms[i].factor /= common
		}
		rest.constant = rest.constant.over(common)
	}
	return rest
}

func abs(n int64) int64 { return max(n, -n) }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
