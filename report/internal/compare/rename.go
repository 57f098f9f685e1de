package compare

import (
	"cmp"
	"slices"

	"github.com/agnivade/levenshtein"
)

// formerNames returns the base's name of each pipeline that has another in the head.
//
// Nothing says which pipeline became which, so those that only one side has are
// paired, the most alike first. A pipeline that was replaced counts as renamed,
// or else a new name would let any regression through.
func (c *Comparison) formerNames() map[string]string {
	if c.Options.HeadPipeline != "" {
		return map[string]string{c.Options.HeadPipeline: c.Options.BasePipeline}
	}
	if !c.Options.FollowRenames {
		return nil
	}
	type candidate struct {
		base, head string
		likeness   float64
	}
	var candidates []candidate
	for _, head := range c.Head.Pipelines {
		for _, base := range c.Base.Pipelines {
			if c.Base.Pipeline(head.Name).Name == "" && c.Head.Pipeline(base.Name).Name == "" {
				candidates = append(candidates, candidate{base.Name, head.Name, likeness(base.Definition, head.Definition)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })

	former, taken := map[string]string{}, map[string]bool{}
	for _, pair := range candidates {
		if former[pair.head] == "" && !taken[pair.base] {
			former[pair.head], taken[pair.base] = pair.base, true
		}
	}
	return former
}

// likeness is 1 for equal texts, and 0 for those with nothing in common.
func likeness(a, b string) float64 {
	const longest = 4096 // the cost is the product of the lengths
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(len(a), len(b), 1))
}
