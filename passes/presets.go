package passes

// presets lists the built-in pipelines. Each may use those before it.
func presets() []Preset {
	return []Preset{
		{"O0", "Change nothing", ""},
		{"O1", "Build SSA form and tidy it, in one quick sweep", "mem2reg,copy-prop,sccp,cleanup"},
		{"O2", "Every scalar optimisation that pays, in the best order measured", "sroa,cleanup,combine,sccp," +
			"dead-paths,switch-simplify,gvn,memory-opt,hoist-addresses,jump-thread,cleanup," +
			"merge-blocks,hoist-common,sink-common,cleanup,switch-values,if-convert,merge-branches,if-convert,reassociate,combine,gvn,dead-store," +
			"dead-paths,jump-thread,switch-simplify,cleanup,dup-return,tail-calls"},
	}
}
