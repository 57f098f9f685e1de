package optlog

import "testing"

func TestCrashed(t *testing.T) {
	const outer = "Stack dump:\n0.\tProgram arguments: opt\n1.\tRunning pass \"function(sroa<modify-cfg>,mine)\" on module \"in.ll\"\n"
	for stderr, want := range map[string][2]string{
		"no dump": {},
		outer + "2.\tRunning pass \"loop(indvars,mine)\" on function \"f\"\n":                          {"", "f"},
		"1.\tRunning pass \"require<globals-aa>,cgscc(devirt<4>(inline,mine))\" on module \"in.ll\"\n": {},
		"1.\tRunning pass \"inliner\" on module \"in.ll\"\n":                                           {"inliner", ""},
		outer + "2.\tRunning pass \"gvn<pre>\" on function \"f \"g\"\"\n #0 0x1\n":                     {"gvn", `f "g"`},
		outer + "2.\tRunning pass \"loop(a)\" on function \"f\"\n3.\tRunning pass \"a\" on loop":       {"a", "f"},
		"2.\tRunning pass 'X86 DAG->DAG Instruction Selection' on function '@f'\n":                     {"X86 DAG->DAG Instruction Selection", "f"},
	} {
		if pass, function := Crashed(stderr); [2]string{pass, function} != want {
			t.Errorf("%q: got %q and %q, want %q", stderr, pass, function, want)
		}
	}
}

func TestLastStarted(t *testing.T) {
	const earlier = "Running pass: LCSSAPass on g (6 instructions)\nRunning analysis: LoopAnalysis on g\n"
	for stderr, want := range map[string][2]string{
		"opt: unknown pass name": {},
		earlier:                  {"LCSSAPass", "g"},
		earlier + "Running pass: Mine on loop %l in function f\nStack dump:\n": {"Mine", "f"},
		earlier + "Running pass: Mine on (f) (1 node)\n":                       {"Mine", "f"},
	} {
		if pass, unit := LastStarted(stderr); [2]string{pass, unit} != want {
			t.Errorf("%q: got %q and %q, want %q", stderr, pass, unit, want)
		}
	}
}
