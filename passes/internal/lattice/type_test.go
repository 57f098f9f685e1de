package lattice

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// parents is the model's hierarchy. Leaf is closed, and Foreign is out of sight.
var parents = map[string]string{
	"runtime$Int": "", "runtime$Bool": "runtime$Int", "runtime$Float": "", "runtime$String": "", "runtime$Tuple": "",
	"runtime$List": "", "runtime$Record": "", "runtime$NoneType": "", "runtime$Type": "", "runtime$Code": "",
	"Shape": "", "Polygon": "Shape", "Square": "Polygon", "Triangle": "Polygon", "Leaf": "Shape", "Animal": "",
	"Flag": "runtime$Int", "Mask": "Flag", "Stack": "runtime$List", "Foreign": "Flag", "Native": "Foreign",
}

// An object of the model has a class, unless it is null, and the narrowest type that it can be given.
type object struct {
	class string
	t     Type
}

// A set is a type, with the objects of the model that it must hold.
type set struct {
	Type
	holds   []bool
	precise bool // it holds no other
}

type model struct {
	Classes
	objects []object
	sets    []set
}

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text), 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func modelText(classes []string) string {
	text := "@nobody = constant [1 x ptr] [ptr null]\n"
	for _, class := range classes {
		parent, members := "null", "null"
		if parents[class] != "" {
			parent = "@" + parents[class]
		}
		if class == "Leaf" {
			members = "@nobody"
		}
		if strings.HasPrefix(class, "runtime$") || class == "Foreign" {
			text += fmt.Sprintf("@%s = external constant i8\n", class)
		} else {
			text += fmt.Sprintf("@%s = constant {ptr, ptr, ptr} {ptr @%[1]s, ptr %s, ptr %s}\n", class, parent, members)
		}
		for i := range 2 {
			text += fmt.Sprintf("@%s.%d = constant {ptr, i64} {ptr @%[1]s, i64 %[2]d}\n", class, i)
		}
	}
	return text
}

func newModel(t *testing.T) *model {
	classes := slices.Sorted(maps.Keys(parents))
	m, w := parse(t, modelText(classes)), new(model)
	w.Reset(m)
	w.objects = []object{
		{"", Null}, {"runtime$NoneType", None}, {"runtime$Bool", True}, {"runtime$Bool", False},
		{"runtime$Float", FloatOf(0)}, {"runtime$Float", FloatOf(math.Copysign(0, -1))}, {"runtime$Float", FloatOf(math.NaN())},
	}
	for _, class := range classes {
		if slices.Contains([]string{"runtime$NoneType", "runtime$Bool", "runtime$Float", "Foreign", "Native"}, class) {
			continue
		}
		for i := range 2 {
			w.objects = append(w.objects, object{class, w.Constant(ir.Object{Global: m.LookupGlobal(fmt.Sprint(class, ".", i)), Offset: 8})})
		}
	}
	for _, one := range w.objects {
		w.define(one.t, true, func(o object) bool { return o == one })
	}
	for _, class := range classes {
		for mode := range ir.Mode(4) {
			instances, precise := w.Instances(ir.Object{Global: m.LookupGlobal(class)}, mode)
			if outOfSight := class == "Foreign" || class == "Native"; precise == outOfSight {
				t.Fatalf("the instances of %s: precise is %v", class, precise)
			}
			w.define(instances, precise, func(o object) bool { return isInstance(o.class, class, mode) })
		}
	}
	w.define(Top, true, func(object) bool { return true })
	w.define(Bottom, true, func(object) bool { return false })
	return w
}

func isInstance(class, of string, mode ir.Mode) bool {
	if class == "" {
		return mode&ir.OrNull != 0
	}
	for mode&ir.ExactClass == 0 && class != "" && class != of {
		class = parents[class]
	}
	return class == of
}

func (w *model) define(t Type, precise bool, holds func(object) bool) {
	s := set{Type: t, precise: precise}
	for _, o := range w.objects {
		s.holds = append(s.holds, holds(o))
	}
	w.sets = append(w.sets, s)
}

// draw combines a few of the model's sets by meets and joins.
func (w *model) draw(t *rapid.T) set {
	pick := func() set { return w.sets[rapid.IntRange(0, len(w.sets)-1).Draw(t, "set")] }
	s := pick()
	for range rapid.IntRange(0, 3).Draw(t, "steps") {
		other, meet := pick(), rapid.IntRange(0, 3).Draw(t, "how") == 0
		next := set{Type: s.Join(other.Type)}
		if meet {
			next = set{Type: s.Meet(other.Type), precise: s.precise && other.precise}
		}
		for i, holds := range s.holds {
			next.holds = append(next.holds, holds && other.holds[i] || !meet && (holds || other.holds[i]))
		}
		s = next
	}
	return s
}

func brokenLaw(a, b, c Type) string {
	for _, law := range []struct {
		name  string
		holds bool
	}{
		{"commutative", a.Meet(b) == b.Meet(a) && a.Join(b) == b.Join(a)},
		{"associative", a.Meet(b).Meet(c) == a.Meet(b.Meet(c)) && a.Join(b).Join(c) == a.Join(b.Join(c))},
		{"idempotent", a.Meet(a) == a && a.Join(a) == a},
		{"absorption", a.Meet(a.Join(b)) == a && a.Join(a.Meet(b)) == a},
		{"order agrees with meet", a.Within(b) == (a.Meet(b) == a)},
		{"order agrees with join", a.Within(b) == (a.Join(b) == b)},
		{"transitive", !a.Within(b) || !b.Within(c) || a.Within(c)},
		{"top", a.Meet(Top) == a && a.Join(Top) == Top},
		{"bottom", a.Join(Bottom) == a && a.Meet(Bottom) == Bottom},
	} {
		if !law.holds {
			return law.name
		}
	}
	return ""
}

func TestLaws(t *testing.T) {
	w := newModel(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			a, b, c := w.draw(t).Type, w.draw(t).Type, w.draw(t).Type
			if law := brokenLaw(a, b, c); law != "" {
				t.Fatalf("%s: broken by %v, %v and %v", law, a, b, c)
			}
		}
	})
}

// Random types seldom share a kind, and the laws are hardest where they do.
func TestLawsWithinEachKind(t *testing.T) {
	w := newModel(t)
	for k := exactInt; k < endKinds; k <<= 1 {
		types := []Type{{kinds: k}, Null, Record}
		for _, s := range w.sets {
			if s.kinds&^null == k {
				types = append(types, s.Type)
			}
		}
		for i := range len(types) * len(types) * len(types) {
			a, b, c := types[i%len(types)], types[i/len(types)%len(types)], types[i/len(types)/len(types)]
			if law := brokenLaw(a, b, c); law != "" {
				t.Fatalf("%s: broken by %v, %v and %v", law, a, b, c)
			}
		}
	}
}

func TestTypesHoldTheirObjects(t *testing.T) {
	w := newModel(t)
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range append([]set{w.draw(t), w.draw(t), w.draw(t), w.draw(t)}, w.sets...) {
			for i, o := range w.objects {
				if within := o.t.Within(s.Type); within != s.holds[i] && (s.precise || !within) {
					t.Fatalf("%v within %v is %v", o.t, s.Type, within)
				}
			}
		}
	})
}

// height rises with every step up the lattice, and is bounded. So chains are finite.
func height(t Type) int {
	const whole = maxDepth + 3
	n := bits.OnesCount32(uint32(t.kinds)) * whole
	if t.class != nil {
		n -= 1 + t.class.depth
	}
	return n - int(min(t.level, oneObject))
}

func TestChainsAreFinite(t *testing.T) {
	w := newModel(t)
	rapid.Check(t, func(t *rapid.T) {
		for at, i := Bottom, 0; i < 20; i++ {
			next := at.Join(w.draw(t).Type)
			if next != at && height(next) <= height(at) || height(next) > height(Top) {
				t.Fatalf("%v is no higher than %v", next, at)
			}
			at = next
		}
	})
}

func TestOperatorsAreMonotone(t *testing.T) {
	w := newModel(t)
	operands := []Type{Bottom, IntOf(1), Int, True, Bool, Integer, Float, Int.Join(Float), Number, String, Tuple, List, Sized, None, Record, NonNull}
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.SampledFrom(operands).Draw(t, "x"), rapid.SampledFrom(operands).Draw(t, "y")
		for _, more := range append([]Type{w.draw(t).Meet(NonNull)}, operands...) {
			for o := ir.DynAdd; o <= ir.DynMatMul; o++ {
				if r := result(o, x, y); !r.Within(result(o, x.Join(more), y)) || !r.Within(result(o, x, y.Join(more))) {
					t.Fatalf("%v of %v and %v narrows when an operand may be %v too", o, x, y, more)
				}
			}
		}
	})
}

func TestHierarchies(t *testing.T) {
	text := "@Knot = constant {ptr, ptr} {ptr @Knot, ptr @Knot}\n@C0 = constant {ptr, ptr} {ptr @C0, ptr null}\n"
	for i := 1; i <= 2*maxDepth; i++ {
		text += fmt.Sprintf("@C%d = constant {ptr, ptr} {ptr @C%[1]d, ptr @C%d}\n", i, i-1)
	}
	m := parse(t, text)
	for _, order := range [][]string{{"C128", "C64", "C63", "Knot"}, {"Knot", "C63", "C64", "C128"}} {
		var cs Classes
		cs.Reset(m)
		for _, name := range order {
			if _, precise := cs.Instances(ir.Object{Global: m.LookupGlobal(name)}, 0); precise != (name == "C63") {
				t.Errorf("%s, in the order %v: precise is %v", name, order, precise)
			}
		}
	}
	w := newModel(t)
	for name, want := range map[string]bool{"Leaf": true, "Square": false, "runtime$Bool": true, "runtime$Int": false} {
		class := ir.Object{Global: w.module.LookupGlobal(name)}
		instances, _ := w.Instances(class, 0)
		if got, known := instances.ExactClass(w.module); known != want || known && got != class {
			t.Errorf("an instance of %s: its class is %v, %v", name, got, known)
		}
	}
}

// TestMain fixes the seed, which -rapid.seed may still change.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
