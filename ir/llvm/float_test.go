package llvm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optbench/optbench/ir"
)

func TestFloatsKeepEveryBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		encoding := random.Uint64()
		if i%2 == 0 { // the ends of the exponent's range: subnormals, infinities and NaNs
			encoding = encoding&0x800F_FFFF_807F_FFFF>>(i%3*11) | uint64(i/2%2)*0x7FF0_0000_7F80_0000
		}
		for _, typ := range []ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double} {
			want := ir.Truncate(encoding, typ.Bits())
			src := appendFloat([]byte("@g = global "+ir.NewModule().TypeString(typ)+" "), typ, want)
			m := mustParse(t, "t.ll", src)
			if got := m.ConstInfo(m.GlobalInfo(m.LookupGlobal("g")).Init).Bits; got != want {
				t.Fatalf("%s: got %#x, want %#x", src, got, want)
			}
		}
	}
}

func TestNarrowingIsExactOrRefused(t *testing.T) {
	half := narrowFormats[ir.Half]
	for x, want := range map[float64]uint64{65504: 0x7BFF, -2: 0xC000, 0x1p-14: 0x0400, 0x1p-24: 1, math.Inf(1): 0x7C00} {
		if got, exact := half.narrow(math.Float64bits(x)); !exact || got != want {
			t.Errorf("%g: got %#x (exact: %v), want %#x", x, got, exact, want)
		}
	}
	for _, x := range []float64{65536, 0x1p-25, 0x1.8p-24, 0.1, 5e-324} {
		if _, exact := half.narrow(math.Float64bits(x)); exact {
			t.Errorf("%g is no half", x)
		}
	}
}
