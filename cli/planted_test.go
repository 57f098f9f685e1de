package cli_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// planted returns passes that misbehave on functions whose names begin with "victim".
func planted() []pass.Info {
	calls := int64(0)
	return []pass.Info{
		onVictim("panics", func(*ir.Func) { panic("planted panic") }),
		onVictim("overflows", func(*ir.Func) { recurse(0) }),
		onVictim("hangs", func(*ir.Func) { hang() }),
		onVictim("prints", func(f *ir.Func) { fmt.Print("{ chatter about ", f.Name(), "\n") }),
		onVictim("exits", func(*ir.Func) {
			fmt.Fprintln(os.Stderr, "last words")
			os.Exit(0)
		}),
		onVictim("panics-elsewhere", func(*ir.Func) {
			go panic("planted in a goroutine")
			hang()
		}),
		onVictim("breaks", func(f *ir.Func) { f.SetType(f.First(f.Entry()), ir.I64) }),
		onVictim("wrecks", func(f *ir.Func) { f.SetType(f.First(f.Entry()), ^ir.Type(0)) }),
		onVictim("miscompiles", func(f *ir.Func) { f.SetArg(f.First(f.Entry()), 1, f.Int(ir.I32, 2)) }),
		onVictim("miscompiles-alike", func(f *ir.Func) { f.SetArg(f.First(f.Entry()), 1, f.Int(ir.I32, 2)) }),
		onProducts("swaps-operands", func(f *ir.Func, sub ir.Value) { f.SwapArgs(sub, 0, 1) }),
		onProducts("panics-on-product", func(_ *ir.Func, sub ir.Value) { panic(fmt.Sprint("cannot handle value ", sub)) }),
		onProducts("breaks-product", func(f *ir.Func, sub ir.Value) { f.SetArg(sub, 1, sub) }),
		onModule("erases-callees", eraseCallees),
		onModule("creates", createFunction),
		onModule("clears", clearVariables),
		sweeper("sweeps-early"), sweeper("sweeps-late"),
		onVictim("varies", func(f *ir.Func) {
			calls++
			f.SetArg(f.First(f.Entry()), 1, f.Int(ir.I32, calls))
		}),
		onVictim("announces", func(*ir.Func) {
			// By way of a rename, so that the test never reads half of it.
			path := os.Getenv("PID_FILE")
			if os.WriteFile(path+"~", []byte(strconv.Itoa(os.Getpid())), 0o666) != nil || os.Rename(path+"~", path) != nil {
				panic("cannot write " + path)
			}
		}),
	}
}

func onVictim(name string, harm func(*ir.Func)) pass.Info {
	run := func(c *pass.Context) {
		if strings.HasPrefix(c.Func.Name(), "victim") {
			harm(c.Func)
		}
	}
	return pass.Info{Name: name, Summary: "A planted fault", New: func() pass.Pass { return pass.Func(run) }}
}

func onModule(name string, run pass.Func) pass.Info {
	return pass.Info{Name: name, Summary: "A planted fault", Scope: pass.ModuleScope, New: func() pass.Pass { return run }}
}

// sweeper returns a pass that erases the first instruction of @dead, if $SWEEPER is its name.
func sweeper(name string) pass.Info {
	run := func(c *pass.Context) {
		if f := c.Func; f.Name() == "dead" && os.Getenv("SWEEPER") == name {
			f.Erase(f.First(f.Entry()))
		}
	}
	return pass.Info{Name: name, Summary: "A planted rule", New: func() pass.Pass { return pass.Func(run) }}
}

// onProducts returns a pass that harms each subtraction from a product, in any function.
func onProducts(name string, harm func(f *ir.Func, sub ir.Value)) pass.Info {
	run := func(c *pass.Context) {
		f := c.Func
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				if f.Op(v) == ir.OpSub && f.Op(f.Arg(v, 0)) == ir.OpMul {
					harm(f, v)
				}
			}
		}
	}
	return pass.Info{Name: name, Summary: "A planted fault", New: func() pass.Pass { return pass.Func(run) }}
}

// eraseCallees erases each function that @caller calls, and leaves the calls.
func eraseCallees(c *pass.Context) {
	for _, r := range analysis.NewCallGraph(c.Module).References(c.Module.LookupGlobal("caller")) {
		c.Module.EraseGlobal(r.To)
	}
}

func createFunction(c *pass.Context) {
	f := c.Module.DefineFunc(ir.GlobalInfo{Name: "made", Linkage: ir.Internal, Sig: c.Module.PlainSig(ir.I32, ir.I32)})
	f.AtEnd(f.NewBlock()).Ret(f.Param(0))
}

func clearVariables(c *pass.Context) {
	for _, info := range c.Module.Globals() {
		if info.ValueType == ir.I32 {
			info.Init = c.Module.IntConst(ir.I32, 0)
		}
	}
}

func hang() {
	for n := 1; n != 0; n += 2 {
		_ = n
	}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	var frame [512]int
	frame[depth%len(frame)] = depth
	return recurse(depth+1) + frame[0]
}
