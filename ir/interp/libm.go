package interp

import (
	"math"
	"strings"

	"github.com/optbench/optbench/ir"
)

// mathFuncs are the functions of math.h, by their names for double.
var mathFuncs = func() map[string]floatFunc {
	funcs := map[string]floatFunc{
		"fabs": exact(math.Abs), "copysign": {eval: math.Copysign, exact: true}, "fmod": {eval: math.Mod, exact: true},
		"ldexp": {eval: func(x, n float64) float64 { return math.Ldexp(x, int(n)) }, exact: true, rounds: true},
		"atan2": {eval: math.Atan2}, "pow": {eval: math.Pow}, "powi": {eval: math.Pow}, "hypot": {eval: math.Hypot},
		"fdim": {eval: math.Dim}, "remainder": {eval: math.Remainder},
		"fmin": floatIntrinsics[ir.MinNum], "fmax": floatIntrinsics[ir.MaxNum],
	}
	for _, id := range []ir.Intrinsic{ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven, ir.Rint, ir.NearbyInt} {
		funcs[strings.TrimPrefix(id.String(), "llvm.")] = floatIntrinsics[id]
	}
	for name, f := range map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"exp": math.Exp, "exp2": math.Exp2, "exp10": func(x float64) float64 { return math.Pow(10, x) }, "expm1": math.Expm1,
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "logb": math.Logb,
		"cbrt": math.Cbrt, "erf": math.Erf, "tgamma": math.Gamma,
	} {
		funcs[name] = floatFunc{eval: ofOne(f)}
	}
	return funcs
}()

// mathName returns the name for double of a function of math.h, or "".
func mathName(name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_finite")
	for _, suffix := range [...]string{"", "f", "l"} {
		if base, ok := strings.CutSuffix(name, suffix); ok && mathFuncs[base].eval != nil {
			return base
		}
	}
	return ""
}

// mathModel serves the functions of math.h, and their intrinsics, lane by lane. They leave errno alone.
func mathModel(u *unit, name string, fn *ir.TypeInfo) model {
	whole, name := fn.Elem, mathName(name)
	t := u.Scalar(whole)
	if name == "" || !t.IsFloat() || t == ir.PPCFP128 || len(fn.Fields) == 0 || len(fn.Fields) > 2 || fn.Fields[0] != whole {
		return nil
	}
	last := fn.Fields[len(fn.Fields)-1]
	if u.Scalar(last) != t && u.narrowWidth(u.Scalar(last)) == 0 {
		return nil
	}
	return func(m *library, z, args []cell) {
		flags, second := m.at.flags&ir.FastMath, args[len(args)-int(u.cells(last)):]
		for i := range u.lanes(whole) {
			out, x, y := u.lane(whole, z, i), u.lane(whole, args[:len(z)], i), u.lane(last, second, i)
			if u.Scalar(last) != t {
				converted := make([]cell, len(x))
				m.intToFloat(true, 0, u.Scalar(last), t, converted, y)
				y = converted
			}
			if id := exactIntrinsics[name]; id != 0 {
				m.floatIntrinsic(id, flags, t, out, x, y, nil)
			} else {
				m.applyFloat(mathFuncs[name], flags, t, out, x, y)
			}
		}
	}
}

// exactIntrinsics are those that optimisers put in the place of a function, and whose corner cases it must then share.
var exactIntrinsics = map[string]ir.Intrinsic{"fabs": ir.FAbs, "copysign": ir.CopySign, "fmin": ir.MinNum, "fmax": ir.MaxNum}
