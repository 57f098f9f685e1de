package blame

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// parse reads runs such as "a10 b7'": a pass, the instructions after it, and a mark that gives another
// hash. The input has 20. A pass in capitals repeats an earlier mention, as in another round of a fixpoint.
func parse(runs string) Trace {
	t := Trace{Hash: 40, Instructions: 20, Ordered: true}
	for word := range strings.FieldsSeq(runs) {
		run := Run{Pass: strings.ToLower(word[:1]), Step: len(t.Pipeline)}
		_, _ = fmt.Sscan(strings.TrimSuffix(word[1:], "'"), &run.Instructions)
		run.Hash = uint64(2*run.Instructions) + uint64(strings.Count(word, "'"))
		if run.Pass == word[:1] {
			t.Pipeline = append(t.Pipeline, run.Pass)
		} else {
			run.Step = slices.Index(t.Pipeline, run.Pass)
		}
		t.Runs = append(t.Runs, run)
	}
	return t
}

func find(base, head Trace) *Account {
	return Find("", func(string) ([2]Trace, bool) { return [2]Trace{base, head}, true })
}

func TestAccounts(t *testing.T) {
	for _, test := range []struct{ why, base, head, want string }{
		{"another result", "a15 b10 c8", "a15 b12 c10", "b b [{b 2}]"},
		{"stopped firing", "a15 b10 c8", "a15 b15 c13", "b b [{b 5}]"},
		{"a later pass only follows", "a15 b15' c3", "a15 b15 c12", "b c [{b 9}]"},
		{"left out", "a15 b10 c8", "a15 c12", "b b [{b 4}]"},
		{"put in and idle", "a15 c8", "a15 b15 c9", "c c [{c 1}]"},
		{"no passes at all", "", "a20 b25", "b b [{b 5}]"},
		{"two put in", "a10", "a10 b13 c99", "b c [{c 86} {b 3}]"},
		{"one of two mentions left out", "a15 b12 a10", "a15 b12", "a a [{a 2}]"},
		{"the sides meet again", "a15 b10 c8", "a16 b10 c9", "c c [{c 1}]"},
		{"a gap that closes", "a10 b9 c9", "c10", "a a [{a 1} {b 0}]"},
		{"another round is no cause", "a15 b12 A12 B12", "a16 b14 A13 B13 A13", "a a [{a 1}]"},
		{"smaller", "a15", "a15 b14 c4", "b c [{c -10} {b -1}]"},
	} {
		a := find(parse(test.base), parse(test.head))
		if got := fmt.Sprint(a.FirstDiffers, " ", a.GapOpens, " ", a.Charges); got != test.want {
			t.Errorf("%s: got %s, want %s", test.why, got, test.want)
		}
	}
	if a := find(parse("a15 b10"), parse("b10")); a != nil {
		t.Errorf("equal outputs have the account %v", a)
	}
}

func TestBetweenReleasesEachPassIsChargedWithItsGap(t *testing.T) {
	base, head := parse("a15 b10 c8 d5"), parse("a15' b30 c11 d12")
	base.Release, head.Release = "19", "22"
	if a := find(base, head); a.FirstDiffers != "a" || fmt.Sprint(a.Charges) != "[{d 4} {b 3}]" {
		t.Errorf("got %+v", a)
	}
}

func TestChargesAddUpToTheGap(t *testing.T) {
	runs := rapid.StringMatching(`([a-d][1-9][0-9]? ){0,8}`)
	rapid.Check(t, func(t *rapid.T) {
		base, head := parse(runs.Draw(t, "base")), parse(runs.Draw(t, "head"))
		left := head.Final() - base.Final()
		if a := find(base, head); a != nil {
			for _, c := range a.Charges {
				left -= c.Instructions
			}
		}
		if left != 0 {
			t.Fatalf("%d instructions are charged to no pass", left)
		}
	})
}

func TestAnInlinerPassesOnWhatItsCalleeGot(t *testing.T) {
	caller := func(size string) Trace {
		trace := parse("i" + size)
		trace.Runs[0].Time, trace.Runs[0].Inlined = 5, []string{"callee"}
		return trace
	}
	for time, want := range map[int]string{1: "u", 9: "i"} { // it came too late to be the cause
		callees := [2]Trace{parse("u5"), parse("u15")}
		callees[0].Runs[0].Time, callees[1].Runs[0].Time = time, time
		all := map[string][2]Trace{"caller": {caller("25"), caller("35")}, "callee": callees}
		a := Find("caller", func(function string) ([2]Trace, bool) { return all[function], true })
		if a.FirstDiffers != "i" || a.Pass() != want {
			t.Errorf("a callee that parts at time %d: got %+v, want %s", time, a, want)
		}
	}
}

func TestAlignLongSequences(t *testing.T) {
	long := make([]int, 5000)
	for i := range long {
		long[i] = i
	}
	shorter := slices.Concat(long[1:3000], long[3010:])
	pairs := Align(long, shorter)
	matched := slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p[1] < 0 || p[0] < 0 || long[p[0]] != shorter[p[1]] })
	if len(pairs) != len(long) || len(matched) != len(shorter) {
		t.Errorf("%d pairs, of which %d match", len(pairs), len(matched))
	}
}
