// Package steps finds where the level of a noisy series changes.
//
// The method is PELT (Killick, Fearnhead and Eckley, 2012): of all the ways to
// cut the series into levels, it finds the one with the least squared error plus
// a penalty for each cut. It works on logarithms, since the noise of a time is a
// fraction of it. Squared error would take one slow run for two steps, so a
// Hampel filter goes first, and the noise is estimated by a median.
package steps

import (
	"math"
	"slices"
)

const (
	shortest = 3    // values in a level
	fewest   = 8    // values from which the noise can be told
	longest  = 5000 // of the latest values are searched: without steps, PELT prunes nothing
	smallest = 0.02 // step that is reported, as a logarithm

	// The penalty for a cut, in variances, is this times the logarithm of the
	// length. Schwarz's criterion has 2, and takes drifting noise for steps.
	caution = 5
)

// A Step is the first value at a new level.
type Step struct {
	At    int
	Ratio float64 // of the median of the new level to that of the one before
}

// Find returns the steps of a series of positive values, in order.
func Find(values []float64) (found []Step) {
	skipped := max(0, len(values)-longest)
	if values = values[skipped:]; len(values) < fewest {
		return nil
	}
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(max(v, 1))
	}
	sigma, n := noise(logs), float64(len(logs))
	// An estimate from few values may be far too low, so they get a higher penalty.
	cuts := pelt(withoutOutliers(logs, sigma), caution*(1+3*fewest/n)*math.Log(n)*sigma*sigma)
	for i := 1; i < len(cuts)-1; i++ {
		if rise := median(logs[cuts[i]:cuts[i+1]]) - median(logs[cuts[i-1]:cuts[i]]); math.Abs(rise) >= smallest {
			found = append(found, Step{skipped + cuts[i], math.Exp(rise)})
		}
	}
	return found
}

// noise estimates the standard deviation from the gaps between neighbours, few of which span a step.
func noise(x []float64) float64 {
	const medianGap = 0.6745 * math.Sqrt2 // of standard normal values
	gaps := make([]float64, len(x)-1)
	for i := range gaps {
		gaps[i] = math.Abs(x[i+1] - x[i])
	}
	return max(median(gaps)/medianGap, 1e-4)
}

func withoutOutliers(x []float64, sigma float64) []float64 {
	const window = 2*shortest - 1
	filtered := slices.Clone(x)
	for i := range x {
		first := min(max(0, i-window/2), len(x)-window)
		if usual := median(x[first : first+window]); math.Abs(x[i]-usual) > 3*sigma {
			filtered[i] = usual
		}
	}
	return filtered
}

// pelt returns the bounds of the levels, from 0 to len(x).
func pelt(x []float64, penalty float64) []int {
	sums := make([]float64, len(x)+1)
	for i, v := range x {
		sums[i+1] = sums[i] + v - x[0]
	}
	best, lastCut := make([]float64, len(x)+1), make([]int, len(x)+1)
	// The sum of squares is the same however the series is cut, and is left out.
	cost := func(start, end int) float64 {
		sum := sums[end] - sums[start]
		return best[start] - sum*sum/float64(end-start)
	}
	starts := []int{0}
	for end := shortest; end <= len(x); end++ {
		if newest := end - shortest; newest >= shortest {
			starts = append(slices.DeleteFunc(starts, func(start int) bool { return cost(start, newest) > best[newest] }), newest)
		}
		best[end] = math.Inf(1)
		for _, start := range starts {
			if c := cost(start, end) + penalty; c < best[end] {
				best[end], lastCut[end] = c, start
			}
		}
	}
	cuts := []int{len(x)}
	for at := len(x); at > 0; at = lastCut[at] {
		cuts = append(cuts, lastCut[at])
	}
	slices.Reverse(cuts)
	return cuts
}

func median(x []float64) float64 {
	x = slices.Clone(x)
	slices.Sort(x)
	return (x[(len(x)-1)/2] + x[len(x)/2]) / 2
}
