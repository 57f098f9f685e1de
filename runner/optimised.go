package runner

import "github.com/optbench/optbench/workloads/optimised"

// warnIfOptimised tells of a user's files that leave the passes little to do.
func (s *Session) warnIfOptimised(c *corpus) {
	functions, marked := 0, 0
	for _, m := range c.modules {
		functions += len(m.Survey.Instructions)
		marked += m.Survey.Optimised
	}
	if len(c.Files) > 0 && optimised.Likely(marked, functions) {
		s.log.Warnf("%s: %d of %d functions look optimised already. For IR as the optimiser receives it, use `optbench collect`, "+
			"or `clang -O2 -Xclang -disable-llvm-passes`", c.Name, marked, functions)
	}
}
