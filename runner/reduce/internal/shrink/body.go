package shrink

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// An edit simplifies a function at one instruction, in any of a number of ways.
type edit struct {
	ways  func(f *ir.Func, v ir.Value) int
	apply func(f *ir.Func, v ir.Value, way int)
	sweep bool // then remove the blocks that nothing reaches
}

// simple returns an edit that has one way, where it fits.
func simple(fits func(*ir.Func, ir.Value) bool, apply func(*ir.Func, ir.Value)) edit {
	ways := func(f *ir.Func, v ir.Value) int {
		if fits(f, v) {
			return 1
		}
		return 0
	}
	return edit{ways: ways, apply: func(f *ir.Func, v ir.Value, _ int) { apply(f, v) }}
}

func (e edit) sweeping() edit {
	e.sweep = true
	return e
}

func bodyEdits() (strategies []strategy) {
	for _, e := range []edit{
		simple(endsEntry, func(*ir.Func, ir.Value) {}).sweeping(),
		simple(hasSuccessors, returnEarly).sweeping(),
		{ways: cases, apply: func(f *ir.Func, v ir.Value, i int) { f.RemoveEdge(f.BlockOf(v), i+1) }, sweep: true},
		{ways: choices, apply: func(f *ir.Func, v ir.Value, i int) { f.KeepOnlySucc(f.BlockOf(v), i) }, sweep: true},
		simple(isInvoke, invokeToCall).sweeping(),
		simple(isPlain, toZero),
		simple(hasValue, toParameter),
		{ways: operands, apply: toOperand},
		simple(canFuse, func(f *ir.Func, v ir.Value) { f.MergeSucc(f.BlockOf(v)) }),
		simple(canBypass, bypass).sweeping(),
	} {
		strategies = append(strategies, e.strategy)
	}
	return strategies
}

type site struct {
	function int
	inst     ir.Value
	way      int
}

func (e edit) strategy(text []byte) (int, func(lo, hi int) []byte) {
	m, _ := load(text)
	var sites []site
	for i, f := range m.funcs {
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				for way := range e.ways(f, v) {
					sites = append(sites, site{i, v, way})
				}
			}
		}
	}
	return len(sites), func(lo, hi int) []byte {
		texts := slices.Clone(m.texts)
		for rest := sites[lo:hi]; len(rest) > 0; {
			i := rest[len(rest)-1].function
			f := m.funcs[i].Clone()
			// Users go first, so that fewer values need a stand-in.
			for ; len(rest) > 0 && rest[len(rest)-1].function == i; rest = rest[:len(rest)-1] {
				if s := rest[len(rest)-1]; f.BlockOf(s.inst) != 0 && s.way < e.ways(f, s.inst) {
					e.apply(f, s.inst, s.way)
				}
			}
			if e.sweep {
				sweep(f)
			}
			texts[i] = llvm.NewPrinter(m.Module).Func(f)
		}
		return liftParameters(m.print(texts))
	}
}

func endsEntry(f *ir.Func, v ir.Value) bool { return v == f.Last(f.Entry()) }

func hasSuccessors(f *ir.Func, v ir.Value) bool {
	return f.Op(v).IsTerminator() && len(f.Succs(f.BlockOf(v))) > 0 && f.Type(v) == ir.Void
}

func choices(f *ir.Func, v ir.Value) int {
	if !hasSuccessors(f, v) || f.Op(v) == ir.OpBr || f.Op(v).IsCall() {
		return 0
	}
	return len(f.Succs(f.BlockOf(v)))
}

func cases(f *ir.Func, v ir.Value) int {
	if f.Op(v) != ir.OpSwitch {
		return 0
	}
	return choices(f, v) - 1
}

func operands(f *ir.Func, v ir.Value) int {
	if !hasValue(f, v) {
		return 0
	}
	return f.NumArgs(v)
}

func isInvoke(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.OpInvoke }

func isPlain(f *ir.Func, v ir.Value) bool { return !f.Op(v).IsTerminator() && !f.Op(v).IsPad() }

func hasValue(f *ir.Func, v ir.Value) bool { return isPlain(f, v) && f.IsUsed(v) }

func canFuse(f *ir.Func, v ir.Value) bool {
	if f.Op(v) != ir.OpBr {
		return false
	}
	next := f.Succ(f.BlockOf(v), 0)
	return next != f.BlockOf(v) && len(f.Preds(next)) == 1 && !f.AddressTaken(next)
}

func canBypass(f *ir.Func, v ir.Value) bool {
	b := f.BlockOf(v)
	return f.Op(v) == ir.OpBr && f.First(b) == v && len(f.Preds(b)) > 0 && f.Succ(b, 0) != b
}

func returnEarly(f *ir.Func, v ir.Value) {
	b := f.BlockOf(v)
	if f.MakeUnreachable(b); f.ResultType() == ir.Void {
		f.ReplaceTerminator(b, ir.OpRet)
	} else {
		f.ReplaceTerminator(b, ir.OpRet, f.Zero(f.ResultType()))
	}
}

func invokeToCall(f *ir.Func, v ir.Value) {
	call := f.Before(v).Insert(f.NewCall(ir.OpCall, f.Sig(v), slices.Clone(f.Args(v))...))
	f.ReplaceUses(v, call)
	f.KeepOnlySucc(f.BlockOf(v), 0)
}

func toZero(f *ir.Func, v ir.Value) {
	if f.IsUsed(v) {
		f.ReplaceUses(v, f.Zero(f.Type(v)))
	}
	f.Erase(v)
}

func toOperand(f *ir.Func, v ir.Value, i int) {
	if f.Type(f.Arg(v, i)) == f.Type(v) {
		f.Replace(v, f.Arg(v, i))
	}
}

// bypass sends the edges into a block that only jumps straight on.
func bypass(f *ir.Func, v ir.Value) {
	b := f.BlockOf(v)
	next := f.Succ(b, 0)
	for len(f.Preds(b)) > 0 {
		in := f.Preds(b)[0]
		added := f.RedirectEdge(in.Block, int(in.Index), next)
		for phi := range f.Phis(next) {
			f.SetArg(phi, added, f.Arg(phi, int(f.Succs(b)[0].Index)))
		}
	}
}

func sweep(f *ir.Func) {
	reached := make([]bool, f.NumBlocks())
	reached[f.Entry()] = true
	for work := []ir.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		for _, e := range f.Succs(work[0]) {
			if !reached[e.Block] {
				reached[e.Block], work = true, append(work, e.Block)
			}
		}
	}
	for b := range f.Blocks() {
		if !reached[b] {
			f.EraseBlock(b)
		}
	}
}

// toParameter cuts off how a value is computed, and unlike a constant leaves
// nothing to fold. A function's type is fixed, so this only marks the value,
// for liftParameters to find in the text.
func toParameter(f *ir.Func, v ir.Value) {
	mark := f.Before(f.First(f.Entry())).Freeze(f.Poison(f.Type(v)))
	f.SetValueName(mark, fmt.Sprintf("reduce.mark.%d.", mark))
	f.Replace(v, mark)
}

var (
	markLine      = regexp.MustCompile(`^\s+(%reduce\.mark\.\d+\.) = freeze (.*) poison(?:, !.*)?\n`)
	markName      = regexp.MustCompile(`%reduce\.mark\.\d+\.`)
	parameterList = regexp.MustCompile(globalName + `\(`)
)

func liftParameters(text []byte) []byte {
	if !markName.Match(text) {
		return text
	}
	lines := slices.Collect(bytes.Lines(text))
	header, names, next := 0, map[string][]byte{}, 0
	for i, line := range lines {
		if bytes.HasPrefix(line, []byte("define ")) {
			header = i
		} else if mark := markLine.FindSubmatch(line); mark != nil {
			for ; names[string(mark[1])] == nil; next++ {
				if name := fmt.Appendf(nil, "%%a%d", next); !bytes.Contains(text, name) {
					names[string(mark[1])] = name
				}
			}
			lines[header], lines[i] = addParameter(lines[header], slices.Concat(mark[2], []byte(" "), mark[1])), nil
		}
	}
	return markName.ReplaceAllFunc(bytes.Join(lines, nil), func(mark []byte) []byte { return names[string(mark)] })
}

func addParameter(header, parameter []byte) []byte {
	at := parameterList.FindIndex(header)[1]
	if header[at] != ')' {
		parameter = append(parameter, ", "...)
	}
	return slices.Concat(header[:at], parameter, header[at:])
}
