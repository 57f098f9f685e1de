package main

import "strings"

// A fault is one thing wrong with a pipeline, and the pass that is to blame.
type fault struct {
	name, pass string

	old, new string // replaced throughout the list of passes
	option   string // added to opt's
	rule     string // a row of combine's tables, which then matches no instruction
}

func (f fault) ofOpt() bool { return strings.HasSuffix(f.pass, "Pass") }

func removed(pass string) fault {
	return fault{name: "without " + pass, pass: pass, old: "," + pass + ",", new: ","}
}

func changed(pass, options string) fault {
	return fault{name: pass + options, pass: pass, old: "," + pass + ",", new: "," + pass + options + ","}
}

func withoutRule(rule string) fault {
	return fault{name: "without the rule " + rule, pass: "combine", rule: rule}
}

func withOption(option, pass string) fault { return fault{name: option, pass: pass, option: option} }

func without(name, pass string) fault {
	return fault{name: "-passes without " + name, pass: pass, old: "," + name + ",", new: ","}
}

var faults = []fault{
	removed("sroa"), removed("gvn"), removed("memory-opt"), removed("jump-thread"), removed("hoist-addresses"),
	removed("sink-common"), removed("merge-blocks"), removed("hoist-common"),
	changed("if-convert", "<budget=1>"), changed("merge-branches", "<budget=0>"), changed("jump-thread", "<max-copy=16>"),
	withoutRule("identity"), withoutRule("compare-extended"), withoutRule("resize-chain"), withoutRule("narrow"),

	withOption("-inline-threshold=500", "InlinerPass"),
	withOption("-unroll-threshold=1000", "LoopFullUnrollPass"),
	withOption("-force-vector-interleave=4", "LoopVectorizePass"),
	withOption("-slp-threshold=1000", "SLPVectorizerPass"),
	withOption("-jump-threading-threshold=60", "JumpThreadingPass"),
	withOption("-enable-load-pre=false", "GVNPass"),
	withOption("-phi-node-folding-threshold=0", "SimplifyCFGPass"),
	withOption("-rotation-max-header-size=0", "LoopRotatePass"),
	withOption("-instcombine-code-sinking=false", "InstCombinePass"),
	withOption("-replexitval=always", "IndVarSimplifyPass"),
	without("gvn<>", "GVNPass"),
	without("correlated-propagation", "CorrelatedValuePropagationPass"),
	without("reassociate", "ReassociatePass"),
	without("ipsccp", "IPSCCPPass"),
	without("jump-threading", "JumpThreadingPass"),
}
