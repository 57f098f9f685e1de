package blame

import "math"

// Divide splits an amount into whole shares that add up to it, in proportion to
// weights that are not negative. If those are all 0, the shares are even.
func Divide(amount int64, weights []int64) []int64 {
	var total int64
	for _, weight := range weights {
		total += weight
	}
	shares := make([]int64, len(weights))
	var weighed, given int64
	for i, weight := range weights {
		weighed += weight
		fraction := float64(i+1) / float64(len(weights))
		if total > 0 {
			fraction = float64(weighed) / float64(total)
		}
		due := amount
		if fraction < 1 {
			due = int64(math.Round(fraction * float64(amount)))
		}
		shares[i], given = due-given, due
	}
	return shares
}
