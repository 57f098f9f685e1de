package combine_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/fold"
)

var mutants = flag.Int("mutants", 1, "multiplies the variations of each file test that are checked on every input")

// fixedWidths are the files that are no longer valid IR with other integer types.
var fixedWidths = []string{"call.ll", "memory.ll", "permute.ll"}

var predicates = []ir.Pred{ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE}

// subsets returns every combination of the flags that op takes.
func subsets(op ir.Op) []ir.Flags {
	all, sets := op.ValidFlags()&ir.PoisonFlags&^ir.FastMath, []ir.Flags{0}
	for set := all; set != 0; set = (set - 1) & all {
		sets = append(sets, set)
	}
	return sets
}

func TestFoldingOnEveryByte(t *testing.T) {
	m := ir.NewModule()
	f := m.DefineFunc(ir.GlobalInfo{Name: "f", Sig: m.PlainSig(ir.Void)})
	number := func(v ir.Value) int64 {
		if f.Op(v) == ir.OpPoison {
			return poison
		} else if f.Op(v) != ir.OpInt {
			t.Fatal("did not fold")
		}
		return int64(f.Bits(v))
	}
	for i := range int64(1 << 16) {
		x, y := i/256, i%256
		a, b := f.Int(ir.I8, x), f.Int(ir.I8, y)
		check := func(what interface{ String() string }, flags ir.Flags, got, want int64) {
			if got != max(want, poison) {
				t.Fatalf("%v with flags %#x of %d and %d folds to %d, not %d", what, flags, x, y, got, want)
			}
		}
		for op := ir.OpAdd; op <= ir.OpXor; op++ {
			for _, flags := range subsets(op) {
				check(op, flags, number(fold.Binary(f, op, flags, a, b)), evalBinary(op, flags, x, y, 8))
			}
		}
		for _, flags := range subsets(ir.OpICmp) {
			for _, p := range predicates {
				check(p, flags, number(fold.Compare(f, p, flags, a, b)), evalCompare(p, flags, x, y, 8))
			}
		}
		for op := ir.OpTrunc; op <= ir.OpSExt; op++ {
			if to := int(y); to > 0 && to <= widest && m.ValidCast(op, ir.I8, ir.IntType(to)) {
				for _, flags := range subsets(op) {
					check(op, flags, number(fold.Cast(f, op, flags, a, ir.IntType(to))), evalCast(op, flags, x, 8, to))
				}
			}
		}
		for id := ir.Abs; id <= ir.UCmp; id++ {
			z := (x + y) % 11
			args := []ir.Value{a, b, f.Int(ir.I8, z)}
			if id == ir.Bswap || id == ir.Abs && y != 0 {
				continue
			} else if id < ir.SAddOverflow || id > ir.UMulOverflow {
				check(id, 0, number(fold.Intrinsic(f, id, ir.I8, args)), evalIntrinsic(id, x, y, z, 8, 8))
				continue
			}
			pair := fold.Intrinsic(f, id, m.StructType(ir.I8, ir.I1), args)
			field := func(i int64) int64 { return number(fold.Extract(f, pair, []ir.Value{f.Int(ir.I32, i)})) }
			check(id, 0, 2*field(0)+field(1), evalIntrinsic(id, x, y, z, 8, 8))
		}
	}
}

// TestPeepholesOnEveryInput takes each file test that is plain arithmetic, with
// every combination of flags, and then with other constants, predicates, opcodes
// and operands, which is where a rule's conditions are nearly met.
func TestPeepholesOnEveryInput(t *testing.T) {
	driver, pipeline := newDriver(t, "combine")
	random, checked := rand.New(rand.NewPCG(1, uint64(*mutants))), 0
	for _, path := range testFiles(t) {
		for _, seed := range slices.DeleteFunc(parseFile(t, path, strings.NewReplacer()).Funcs(), func(f *ir.Func) bool { return !canEvaluate(f) }) {
			inputs, rows := everyInput(seed)
			variants := withEveryFlag(seed)
			for range *mutants * max(3, min(150, 40_000/rows)) {
				variants = append(variants, mutate(variants[random.IntN(len(variants))], random))
			}
			for _, before := range variants {
				after := before.Clone()
				edits := after.Edits()
				if err := driver.Run(pipeline, after); err != nil {
					t.Fatalf("%v\n%s", err, llvm.FuncString(before))
				}
				if after.Edits() != edits {
					checkRefines(t, before, after, inputs, rows)
					checked++
				}
				checkSettles(t, driver, before)
				if after.NumInsts() > before.NumInsts() {
					t.Errorf("combine added instructions:\n%s%s", llvm.FuncString(before), llvm.FuncString(after))
				}
			}
		}
	}
	if checked < 3000 {
		t.Errorf("only %d rewritten functions were checked", checked)
	}
}

// TestPeepholesOnWideIntegers samples the same functions at 64 bits, where the
// arithmetic of a rule can itself overflow, and beyond.
func TestPeepholesOnWideIntegers(t *testing.T) {
	driver, pipeline := newDriver(t, "combine")
	random := rand.New(rand.NewPCG(3, uint64(*mutants)))
	var checker interp.Checker
	for _, path := range testFiles(t) {
		narrow := parseFile(t, path, strings.NewReplacer()).Funcs()
		if !slices.ContainsFunc(narrow, canEvaluate) || slices.Contains(fixedWidths, filepath.Base(path)) {
			continue
		}
		for _, widen := range [][]string{{"i8", "i64", "i16", "i96", "i32", "i128"}, {"i8", "i32", "i16", "i64", "i32", "i96"}} {
			for i, seed := range parseFile(t, path, strings.NewReplacer(widen...)).Funcs() {
				for variants := []*ir.Func{seed}; canEvaluate(narrow[i]) && len(variants) <= 8**mutants; {
					before := mutate(variants[random.IntN(len(variants))], random)
					variants = append(variants, before)
					after := before.Clone()
					if err := driver.Run(pipeline, after); err != nil {
						t.Fatalf("%v\n%s", err, llvm.FuncString(before))
					}
					if result := checker.Check(before, after); result.Verdict == interp.Differs {
						t.Fatalf("%s, on %s:\n%s%s", result.Reason, result.Input, llvm.FuncString(before), llvm.FuncString(after))
					}
					checkSettles(t, driver, before)
				}
			}
		}
	}
}

func newDriver(t *testing.T, text string) (*passes.Driver, *passes.Pipeline) {
	t.Helper()
	registry := passes.Builtin()
	pipeline, err := registry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	driver := passes.NewDriver(registry)
	driver.Verify = true
	return driver, pipeline
}

func testFiles(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatal("there is no testdata/*.ll")
	}
	return paths
}

func parseFile(t *testing.T, path string, changes *strings.Replacer) *ir.Module {
	t.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := llvm.Parse(path, []byte(changes.Replace(string(src))), 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func checkRefines(t *testing.T, before, after *ir.Func, inputs [][]int32, rows int) {
	t.Helper()
	got := evaluate(after, inputs, rows)
	for i, want := range evaluate(before, inputs, rows) {
		if want != got[i] && want != undefined && (want != poison || got[i] == undefined) {
			var row []int32
			for _, column := range inputs {
				row = append(row, column[i])
			}
			t.Fatalf("on %v the result is %d, not %d (-1 is poison):\n%s%s", row, got[i], want, llvm.FuncString(before), llvm.FuncString(after))
		}
	}
}

// everyInput returns every combination of arguments, poison included where it is allowed.
func everyInput(f *ir.Func) (inputs [][]int32, rows int) {
	rows = 1
	for i := range f.NumParams() {
		least := truth(f.ParamAttrs(f.Param(i)).Has(ir.NoUndef)) + poison
		choices := int(modulus(f.Type(f.Param(i)).Bits()) - least)
		for j := range inputs {
			inputs[j] = slices.Repeat(inputs[j], choices)
		}
		column := make([]int32, rows*choices)
		for j := range column {
			column[j] = int32(j/rows + int(least))
		}
		inputs, rows = append(inputs, column), len(column)
	}
	return inputs, rows
}

func withEveryFlag(f *ir.Func) []*ir.Func {
	variants := []*ir.Func{f}
	for v := range f.Insts(f.Entry()) {
		for _, variant := range slices.Clone(variants) {
			for _, flags := range subsets(f.Op(v)) {
				if flags != f.Flags(v) {
					variants = append(variants, variant.Clone())
					variants[len(variants)-1].SetFlags(v, flags)
				}
			}
		}
	}
	return variants
}

func mutate(original *ir.Func, random *rand.Rand) *ir.Func {
	f := original.Clone()
	insts := slices.Collect(f.Insts(f.Entry()))
	position := random.IntN(max(1, len(insts)-1))
	v := insts[position]
	i := random.IntN(f.NumArgs(v))
	arg, op := f.Arg(v, i), f.Op(v)
	t := f.Type(arg)
	switch choice := random.IntN(6); {
	case op == ir.OpExtractValue || !t.IsInt() || op == ir.OpCall && f.Op(arg) != ir.OpInt:
	case choice == 0 && op.IsIntBinary():
		f.SetOp(v, ir.OpAdd+ir.Op(random.IntN(int(ir.OpXor-ir.OpAdd)+1)))
	case choice <= 1 && op == ir.OpICmp:
		f.SetPred(v, predicates[random.IntN(len(predicates))])
	case choice <= 1 && (op == ir.OpZExt || op == ir.OpSExt):
		f.SetOp(v, ir.OpZExt+ir.OpSExt-op)
	case choice == 1 && op != ir.OpCall:
		sets := subsets(op)
		f.SetFlags(v, sets[random.IntN(len(sets))])
	case choice == 2 && f.NumArgs(v) > 1 && op != ir.OpCall:
		f.SwapArgs(v, f.NumArgs(v)-2, f.NumArgs(v)-1)
	case choice == 3 && op != ir.OpCall:
		earlier := insts[:position:position]
		for j := range f.NumParams() {
			earlier = append(earlier, f.Param(j))
		}
		if earlier = slices.DeleteFunc(earlier, func(other ir.Value) bool { return f.Type(other) != t }); len(earlier) > 0 {
			f.SetArg(v, i, earlier[random.IntN(len(earlier))])
		}
	case f.Op(arg) == ir.OpInt:
		power := modulus(random.IntN(t.Bits()))
		near := []int64{0, int64(f.Bits(arg)), power, -power, random.Int64N(8), random.Int64()}
		f.SetArg(v, i, f.Int(t, near[random.IntN(len(near))]+random.Int64N(3)-1))
	}
	return f
}
