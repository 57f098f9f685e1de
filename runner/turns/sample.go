package turns

import (
	"cmp"
	"math"
	"slices"
)

// A round's noise falls with the work in it, and starting its workers has a
// price. So a part holds at least this much time on both sides together, and
// the turns of a workload that is smaller still are repeated.
const (
	partNS      = 400e6
	repeatedNS  = 200e6
	mostRepeats = 8
	mostParts   = 32
)

// A turn with this share of its workload is heavy. Left to a sample, it would
// either be missed or outweigh all the rest, so the heavy ones are all timed, as
// long as they take no more than their share of the budget. Few parts hold them,
// so each needs more rounds to show its own noise.
const (
	heavyShare  = 1.0 / 256
	heavyBudget = 0.6
	heavyRounds = 3

	suspectBudget = 0.2
)

// planParts gives the groups parts that fit a budget of nanoseconds. Each
// gets an equal share, and what the cheap ones leave goes to the others.
func planParts(groups []*group, rounds int, budget float64) {
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.cost, b.cost) })
	for i, g := range groups {
		own := max(0, budget) / float64(len(groups)-i)
		prime, lesser := g.suspects(own * suspectBudget / 2)
		heavy, light := g.split(prime, lesser, own)
		share := g.costOf(heavy) / g.costOf(g.turns)
		spent := g.addParts(heavy, heavyRounds, rounds, own*share)
		spent += g.addSample(lesser, rounds, max(own*suspectBudget, own*g.costOf(lesser)/g.costOf(g.turns)))
		budget -= spent + g.addSample(light, rounds, max(own-spent, own*(1-heavyBudget)))
	}
}

func weigh(turns []*turn) (weight int) {
	for _, u := range turns {
		weight += u.weight
	}
	return weight
}

func (g *group) costOf(turns []*turn) float64 {
	return g.cost * float64(weigh(turns)) / float64(g.weight)
}

// isSmall reports whether the whole workload is only one part.
func (g *group) isSmall() bool { return g.cost < 2*partNS || len(g.turns) < 2 }

// split sets the heavy turns apart, with the prime suspects, from the light ones that are no suspects.
func (g *group) split(prime, lesser []*turn, budget float64) (heavy, light []*turn) {
	if g.isSmall() {
		return nil, g.turns
	}
	placed := map[*turn]bool{}
	for _, u := range slices.Concat(prime, lesser) {
		placed[u] = true
	}
	heavy = prime
	for i, u := range slices.SortedStableFunc(slices.Values(g.turns), func(a, b *turn) int { return b.weight - a.weight }) {
		// The largest function is timed at any price: a pass that has gone quadratic shows there.
		largest := i == 0 && !g.wholeModules
		fits := largest || heavyRounds*g.costOf(append(heavy, u)) <= heavyBudget*budget
		if !fits || u.weight <= longTurn || float64(u.weight) < heavyShare*float64(g.weight) {
			break
		}
		if !placed[u] {
			heavy, placed[u] = append(heavy, u), true
		}
	}
	return heavy, slices.DeleteFunc(slices.Clone(g.turns), func(u *turn) bool { return placed[u] })
}

// addSample adds an even sample of turns, which stands for them all, and returns its cost.
func (g *group) addSample(turns []*turn, rounds int, budget float64) float64 {
	if len(turns) == 0 {
		return 0
	}
	// Fewer turns may make fewer parts, which need more rounds each.
	var sample []*turn
	each := 2
	for {
		share := min(1, budget/float64(each)/g.costOf(turns)) // of the turns that fit the budget
		sample = make([]*turn, max(1, int(share*float64(len(turns)))))
		for j := range sample {
			sample[j] = turns[(2*j+1)*len(turns)/(2*len(sample))]
		}
		if each >= roundsOfEach(len(g.cut(sample)), rounds) {
			break
		}
		each++
	}
	first := len(g.parts)
	cost := g.addParts(sample, each, rounds, budget)
	for _, p := range g.parts[first:] {
		p.scale = float64(weigh(turns)) / float64(weigh(sample))
	}
	return cost
}

// roundsOfEach returns what so many parts need, to say as much about the noise as one part does in so many rounds.
func roundsOfEach(parts, rounds int) int { return 1 + (rounds-1+parts-1)/parts }

// addParts plans from fewest to most rounds of each part, as the budget allows, and returns their cost.
func (g *group) addParts(turns []*turn, fewest, most int, budget float64) float64 {
	if len(turns) == 0 {
		return 0
	}
	parts, cost := g.cut(turns), g.costOf(turns)
	if len(turns) == len(g.turns) {
		fewest = max(fewest, roundsOfEach(len(parts), most))
	}
	affordable := int(min(budget/cost, float64(most)))
	planned := max(fewest, affordable)
	repeats := 1
	if !g.wholeModules { // a whole module's turn has new processes, and so is a round's job to repeat
		repeats = max(1, int(min(budget/cost/float64(planned), math.Ceil(repeatedNS/g.cost), mostRepeats)))
	}
	for _, ofPart := range parts {
		g.parts = append(g.parts, &part{group: g, turns: ofPart, scale: 1, repeats: repeats, planned: planned})
	}
	return cost * float64(planned*repeats)
}

// cut divides turns into runs of neighbours, so that a round opens few modules.
func (g *group) cut(turns []*turn) (parts [][]*turn) {
	left := weigh(turns)
	least := left / max(1, int(min(g.costOf(turns)/partNS, mostParts)))
	first, weight := 0, 0
	for i, u := range turns {
		weight += u.weight
		left -= u.weight
		full := weight >= least && 2*left >= least
		if full || i == len(turns)-1 {
			parts = append(parts, turns[first:i+1])
			first, weight = i+1, 0
		}
	}
	return parts
}
