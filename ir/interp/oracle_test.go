package interp_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
)

var csmithPrograms = flag.Int("csmith", 2, "how many Csmith programs to run")

// TestAgreesWithCsmith runs each program as clang emits it, and as LLVM optimises it.
func TestAgreesWithCsmith(t *testing.T) {
	compared := 0
	for seed := 1; seed <= *csmithPrograms; seed++ {
		program := testenv.NewCsmith(t, seed)
		want, ended := program.Output(t)
		if !ended {
			continue
		}
		for form, text := range map[string][]byte{"unoptimised": program.IR(t), "-O2": program.Clang(t, "-O2", "-S", "-emit-llvm", "-o", "-")} {
			m := parse(t, "csmith", text)
			_, calls, err := interp.NewProcess(m).Run(m.GlobalInfo(m.LookupGlobal("main")).Body, 20_000_000)
			if err != nil && strings.Contains(err.Error(), "too long") {
				continue
			}
			if err != nil || len(calls) != 1 {
				t.Errorf("seed %d, %s: %d calls, and %v", seed, form, len(calls), err)
				continue
			}
			compared++
			if sum, ok := calls[0].Args[1].Bits(); !ok || fmt.Sprintf("checksum = %X\n", sum) != string(want) {
				t.Errorf("seed %d, %s: got %X, want %s", seed, form, sum, want)
			}
		}
	}
	if t.Logf("%d runs compared", compared); compared < *csmithPrograms {
		t.Error("too few programs ended")
	}
}

// pureFunctions need nothing outside their own package.
var pureFunctions = map[string][]any{
	"math/bits": {
		bits.LeadingZeros64, bits.LeadingZeros16, bits.TrailingZeros32, bits.TrailingZeros64, bits.OnesCount64, bits.OnesCount8,
		bits.RotateLeft64, bits.RotateLeft8, bits.Reverse64, bits.Reverse16, bits.ReverseBytes32, bits.Len64, bits.Mul64, bits.Mul32,
	},
	"math": {
		math.Abs, math.Copysign, math.Cbrt, math.Frexp, math.Ldexp, math.Ilogb, math.Logb, math.Mod, math.Remainder, math.Nextafter,
		math.Nextafter32, math.Round, math.RoundToEven, math.Atan, math.Atan2, math.Expm1, math.Log1p, math.IsInf, math.Signbit,
		math.Dim, math.Pow10, math.Float32frombits,
	},
	"unicode/utf8": {
		utf8.DecodeRuneInString, utf8.DecodeLastRuneInString, utf8.DecodeRune, utf8.DecodeLastRune, utf8.FullRune, utf8.RuneLen,
		utf8.ValidString, utf8.Valid, utf8.ValidRune, utf8.EncodeRune, utf8.RuneStart,
	},
	"unicode/utf16": {utf16.DecodeRune, utf16.EncodeRune, utf16.IsSurrogate, utf16.RuneLen},
	"unicode":       {unicode.IsLetter, unicode.IsUpper, unicode.IsDigit, unicode.IsSpace, unicode.IsPunct, unicode.ToUpper, unicode.ToLower, unicode.SimpleFold},
}

func TestAgreesWithGo(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("packages are lowered for amd64")
	}
	for pkg, funcs := range pureFunctions {
		t.Run(pkg, func(t *testing.T) {
			path := lowerGo(t, pkg)[0]
			m := parse(t, path, read(t, path))
			process := interp.NewProcess(m)
			if _, _, err := process.Run(m.GlobalInfo(m.LookupGlobal(pkg+".init")).Body, 10_000_000); err != nil {
				t.Fatal(err)
			}
			random := rand.New(rand.NewPCG(1, 2))
			for _, fn := range funcs {
				name := runtime.FuncForPC(reflect.ValueOf(fn).Pointer()).Name()
				for range 200 {
					if err := compareWithGo(process, m.GlobalInfo(m.LookupGlobal(name)).Body, reflect.ValueOf(fn), random); err != nil {
						t.Errorf("%s%v", name, err)
						break
					}
				}
			}
		})
	}
}

func randomArgument(process *interp.Process, t reflect.Type, random *rand.Rand) (reflect.Value, []interp.Word) {
	v, n := reflect.New(t).Elem(), random.Uint64()>>random.IntN(64)
	if random.IntN(4) == 0 {
		n = -n
	}
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		v.SetFloat([]float64{math.Float64frombits(random.Uint64()), random.NormFloat64() * 10, float64(int8(n)) / 2, math.Inf(int(n)), math.NaN()}[random.IntN(13)%5])
		return v, []interp.Word{interp.Number(bitsOf(v))}
	case reflect.String, reflect.Slice:
		var data []byte
		for range random.IntN(6) {
			data = utf8.AppendRune(data, rune(random.Uint32()>>(11+random.IntN(20))))
		}
		data = data[min(len(data), random.IntN(8)/6):]
		words := []interp.Word{process.Allocate(data), interp.Number(uint64(len(data))), interp.Number(uint64(len(data)))}
		if t.Kind() == reflect.String {
			return reflect.ValueOf(string(data)), words[:2]
		}
		return reflect.ValueOf(bytes.Clone(data)[:len(data):len(data)]), words
	}
	v.Set(reflect.ValueOf(n).Convert(t))
	return v, []interp.Word{interp.Number(bitsOf(v))}
}

func bitsOf(v reflect.Value) uint64 {
	switch {
	case v.Kind() == reflect.Float32:
		return uint64(math.Float32bits(float32(v.Float())))
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case v.CanInt():
		return ir.Truncate(uint64(v.Int()), v.Type().Bits())
	case v.CanUint():
		return v.Uint()
	case v.Bool():
		return 1
	}
	return 0
}

func compareWithGo(process *interp.Process, f *ir.Func, fn reflect.Value, random *rand.Rand) error {
	var args, want []reflect.Value
	var words []interp.Word
	for t := range fn.Type().Ins() {
		arg, w := randomArgument(process, t, random)
		args, words = append(args, arg), append(words, w...)
	}
	got, calls, err := process.Run(f, 10_000_000, words...)
	panicked := func() (panicked bool) {
		defer func() { panicked = recover() != nil }()
		want = fn.Call(args)
		return false
	}()
	if panicked != errors.Is(err, interp.ErrFailed) || !panicked && (err != nil || len(calls) > 0) {
		return fmt.Errorf("%v: calls %v, error %w; Go panics: %t", args, calls, err, panicked)
	}
	for i, v := range want {
		x, ok := got[i].Bits()
		bothNaN := v.CanFloat() && math.IsNaN(v.Float()) &&
			(v.Kind() == reflect.Float32 && math.IsNaN(float64(math.Float32frombits(uint32(x)))) || math.IsNaN(math.Float64frombits(x)))
		if !ok || x != bitsOf(v) && !bothNaN {
			return fmt.Errorf("%v: result %d is %#x, want %#x", args, i, x, bitsOf(v))
		}
	}
	for i, arg := range args {
		if i == 0 && arg.Kind() == reflect.Slice && !panicked && !bytes.Equal(process.Read(words[0], uint64(arg.Len())), arg.Bytes()) {
			return fmt.Errorf("%v: the slice holds other bytes", args)
		}
	}
	return nil
}

var arithmeticCases = flag.Int("arithmetic", 6000, "how many constant operations to compare with LLVM's folding")

// TestArithmeticAgreesWithLLVM has LLVM fold random operations. Its folder
// overlooks flags, so those are left to the pairs in testdata.
func TestArithmeticAgreesWithLLVM(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var src bytes.Buffer
	for i := range *arithmeticCases {
		result, body := randomOperation(random)
		fmt.Fprintf(&src, "define %s @f%d() {\n%s\n  ret %s %%z\n}\n", result, i, body, result)
	}
	path := filepath.Join(t.TempDir(), "operations.ll")
	if err := os.WriteFile(path, testenv.Run(t, src.Bytes(), testenv.LLVM(t, "opt"), "-S"), 0o666); err != nil {
		t.Fatal(err)
	}
	before := parse(t, path, read(t, path))
	after := parse(t, "folded", testenv.Run(t, nil, testenv.LLVM(t, "opt"), "-S", "-passes=instsimplify", path))
	ours, theirs := interp.NewProcess(before), interp.NewProcess(after)
	compared := 0
	for _, f := range before.Funcs() {
		folded := after.GlobalInfo(after.LookupGlobal(f.Name())).Body
		got, _, err := ours.Run(f, 10_000)
		want, _, _ := theirs.Run(folded, 10_000)
		if folded.NumInsts() > 1 || err != nil && strings.Contains(err.Error(), "division") && (want[0].IsPoison() || f.ResultType() == ir.I1) {
			continue
		}
		for i := range want {
			if err != nil {
				t.Fatalf("%v in\n%s", err, llvm.FuncString(f))
			}
			x, definite := got[i].Bits()
			y, _ := want[i].Bits()
			switch {
			case want[i].IsPoison() && !got[i].IsPoison(), definite && x != y && !isNaN(f.ResultType(), x, y):
				t.Errorf("word %d is %#x in\n%sbut LLVM has\n%s", i, x, llvm.FuncString(f), llvm.FuncString(folded))
			case definite:
				compared++
			}
		}
	}
	if compared < *arithmeticCases/2 {
		t.Errorf("only %d results were compared", compared)
	}
}

func isNaN(t ir.Type, words ...uint64) bool {
	for _, x := range words {
		if !(t == ir.Double && math.IsNaN(math.Float64frombits(x)) || t == ir.Float && math.IsNaN(float64(math.Float32frombits(uint32(x))))) {
			return false
		}
	}
	return true
}

func oneOf(random *rand.Rand, words string) string {
	list := strings.Split(words, ",")
	return list[random.IntN(len(list))]
}

// randomInteger defines %name, often at a boundary.
func randomInteger(random *rand.Rand, name string, width int) string {
	x := oneOf(random, fmt.Sprintf("0,1,-1,%d,%d,%d", random.IntN(width+2), int64(random.Uint64()), random.Int64()>>random.IntN(64)))
	shift := oneOf(random, fmt.Sprintf("0,0,0,%d,%d", width-1, random.IntN(width)))
	return fmt.Sprintf("  %%%[1]s.0 = trunc i256 %[3]s to i%[2]d\n  %%%[1]s.1 = shl i%[2]d %%%[1]s.0, %[4]s\n  %%%[1]s = xor i%[2]d %%%[1]s.1, %[5]s\n",
		name, width, x, shift, oneOf(random, "0,0,0,-1"))
}

func randomFloat(random *rand.Rand, name, t string) string {
	x := []float64{0, math.Copysign(0, -1), math.Inf(1), math.NaN(), float64(random.IntN(99)-49) / 2, random.NormFloat64(),
		math.Ldexp(random.NormFloat64(), random.IntN(300)-150), math.Ldexp(random.NormFloat64(), random.IntN(50)-25)}[min(7, random.IntN(16)%9)]
	convert := map[string]string{"double": "bitcast", "x86_fp80": "fpext", "fp128": "fpext"}[t]
	if convert == "" {
		convert = "fptrunc"
	}
	return fmt.Sprintf("  %%%s = %s double 0x%016X to %s\n", name, convert, math.Float64bits(x), t)
}

func randomOperation(random *rand.Rand) (result, body string) {
	width := []int{1, 7, 8, 16, 32, 33, 64, 65, 96, 128}[random.IntN(10)]
	t, ft := fmt.Sprint("i", width), oneOf(random, "half,bfloat,float,double,x86_fp80,fp128")
	body = randomInteger(random, "x", width) + randomInteger(random, "y", width) + randomInteger(random, "w", width) +
		randomFloat(random, "a", ft) + randomFloat(random, "b", ft) + randomFloat(random, "c", ft)
	templates := [][3]string{ // result, operations, text
		{"T", "add,sub,mul,udiv,sdiv,urem,srem,shl,lshr,ashr,and,or,xor", "OP T %x, %y"},
		{"T", "add,sub,mul,udiv,sdiv,urem,srem,shl,lshr,ashr,and,or,xor", "OP T %x, %y"},
		{"i1", "eq,ne,ult,ule,ugt,uge,slt,sle,sgt,sge", "icmp OP T %x, %y"},
		{"i130", "zext,sext", "OP T %x to i130"},
		{"T", "smin,smax,umin,umax,sadd.sat,uadd.sat,ssub.sat,usub.sat", "call T @llvm.OP(T %x, T %y)"},
		{"T", "ctpop,bitreverse", "call T @llvm.OP(T %x)"},
		{"T", "abs,ctlz,cttz", "call T @llvm.OP(T %x, i1 " + oneOf(random, "true,false") + ")"},
		{"T", "fshl,fshr", "call T @llvm.OP(T %x, T %y, T %w)"},
		{"i8", "scmp,ucmp", "call i8 @llvm.OP(T %x, T %y)"},
		{"{T, i1}", "sadd,uadd,ssub,usub,smul,umul", "call {T, i1} @llvm.OP.with.overflow(T %x, T %y)"},
		{"F", "fadd,fsub,fmul,fdiv", "OP F %a, %b"},
		{"F", "fma,fmuladd", "call F @llvm.OP(F %a, F %b, F %c)"},
		{"F", "copysign", "call F @llvm.OP(F %a, F %b)"},
		{"i1", "oeq,ogt,oge,olt,ole,one,ord,uno,ueq,ugt,uge,ult,ule,une", "fcmp OP F %a, %b"},
		{"T", "fptosi,fptoui", "OP F %a to T"},
		{"T", "fptosi,fptoui", "call T @llvm.OP.sat(F %a)"},
		{"F", "sitofp,uitofp", "OP T %x to F"},
		{"i1", fmt.Sprint(random.IntN(256) << 2), "call i1 @llvm.is.fpclass(F %a, i32 OP)"},
	}
	chosen := templates[random.IntN(len(templates))]
	spell := strings.NewReplacer("OP", oneOf(random, chosen[1]), "T", t, "F", ft)
	return spell.Replace(chosen[0]), body + "  %z = " + spell.Replace(chosen[2])
}
