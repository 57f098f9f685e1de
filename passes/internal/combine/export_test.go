package combine

import (
	"math/rand/v2"

	"github.com/optbench/optbench/passes/pass"
)

// Shuffled returns the pass under another name, with half of its rules in a random order.
func Shuffled(name string, random *rand.Rand) pass.Info {
	info := Combine
	info.Name, info.New = name, func() pass.Pass {
		c := newCombiner().(*combiner)
		for op := range c.visitors {
			for kind, list := range c.visitors[op] {
				random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
				c.visitors[op][kind] = list[:(len(list)+1)/2]
			}
		}
		return c
	}
	return info
}
