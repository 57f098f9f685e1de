package passes

// o2 is in four stages. The order was chosen by leaving out and moving each
// step; a second round of all of them removes too little for its time.
const o2 = "" +
	// Bring values out of memory, and give them a canonical form.
	"sroa,merge-returns,combine,cleanup," +
	// Remove what is computed, loaded, stored or tested again.
	"jump-thread,gvn,memory-opt,sccp,hoist-addresses,jump-thread,switch-simplify,dead-store,drop-assumes,cleanup,memop,dead-paths," +
	// Share code between paths, and turn small branches into selects.
	"merge-blocks,hoist-common,sink-common,switch-values,merge-branches,if-convert," +
	// Simplify what that brought together, and shape the returns for the code generator.
	"reassociate,combine,gvn,switch-simplify,cleanup,dup-return,tail-calls"

// o3 is in three stretches, between its module passes. Selects are made only in the last:
// in a callee they would hide from jump-thread what its caller's arguments decide.
const o3 = "" +
	// Bring values out of memory, so that constant arguments show.
	"library-attrs,dead-globals,sroa,expect,merge-returns,combine,cleanup,const-args," +
	// From the leaves up: inline, simplify what that brought together, and optimise the loops.
	"inline,sroa,combine,cleanup,three-way,jump-thread<max-copy=4>,gvn,memory-opt,sccp," +
	"three-way,combine,jump-thread<max-copy=4>,switch-simplify,cleanup," +
	"loop-form,licm,loop-rotate,licm,indvars,unroll," +
	"sroa,combine,gvn,memory-opt,dead-store,jump-thread<max-copy=4>,cleanup,memop,dead-paths,hoist-common,combine,cleanup," +
	"function-attrs,dead-globals,const-args," +
	// Once more, for the functions that have one call left, and the loops that have become simple.
	"inline<threshold=0>,sroa,jump-thread<max-copy=4>,gvn,memory-opt,sccp,cleanup," +
	"loop-form,loop-rotate,licm,indvars,unroll,loop-peel,combine,gvn,memory-opt,dead-store,drop-assumes,cleanup," +
	// End as O2 does, with the small loops unrolled when their bodies are final.
	"merge-blocks,hoist-common,sink-common,switch-values,merge-branches,if-convert,cleanup," +
	"loop-form,licm,indvars,partial-unroll," +
	"reassociate,combine,gvn,switch-simplify,cleanup,dup-return,tail-calls,dead-globals<borrowed>"

// managedSteps is O2 with the passes over runtime operations among its stages. Checks
// go after gvn has made equal lengths one value, and before the assumptions are dropped.
const managedSteps = "" +
	// Bring values out of memory, and give them a canonical form.
	"delegates,enums,sroa,merge-returns,combine,cleanup," +
	// Use types: make operators, calls and casts specific.
	"enums,simplify,devirtualize,closures,refcount,box-to-alloca,sroa," +
	"trim-deopt,dead-guards,fold-cmp-bool,int-usage," +
	// Remove what is computed, loaded, stored or tested again.
	"jump-thread,gvn,memory-opt,sccp," +
	// Use the types and targets that came out of memory.
	"enums,simplify,devirtualize,closures,refcount,box-to-alloca,sroa,combine,gvn," +
	// Remove the guards, checks, counts and allocations that this left without a purpose.
	"checks,int-usage," +
	"trim-deopt,dead-guards,sink-transitions,mark-temp," +
	"hoist-addresses,jump-thread,switch-simplify,dead-store,drop-assumes,cleanup,memop,dead-paths," +
	// Share code between paths, and turn small branches into selects.
	"merge-blocks,hoist-common,sink-common,switch-values,merge-branches,if-convert," +
	// Simplify what that brought together, and shape the returns for the code generator.
	"reassociate,combine,gvn,switch-simplify,cleanup,dup-return,tail-calls"

// presets lists the built-in pipelines. Each may use those before it.
func presets() []Preset {
	return []Preset{
		{"O0", "Change nothing", ""},
		{"O1", "Build SSA form and tidy it, in one quick sweep", "copy-prop,mem2reg,sccp,cleanup"},
		{"O2", "Every scalar optimisation that pays, in the best order measured", o2},
		{"O3", "O2 with inlining and loop passes, on the whole module", o3},
		{"managed", "O2, and the passes that remove guards, checks, boxes and indirect calls", managedSteps},
	}
}
