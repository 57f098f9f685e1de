package turns

import (
	"slices"
	"sync"
)

// A turn that was disturbed shows as one side taking much longer than the other's time suggests.
const (
	disturbedShare = 0.25    // of the lesser time
	disturbedNS    = 300_000 // a smaller gap hardly moves a total
	mostTries      = 3
)

// A retaker takes disturbed turns again. A page fault or a pause of a virtual
// machine counts as CPU time, and can outweigh a hundred turns; but it seldom
// strikes twice, and a real slowdown is there on every try.
type retaker struct {
	mu     sync.Mutex
	ratios [][]float64 // of the head to the base in first tries: by pipeline, sorted
}

// take repeats a turn while it looks disturbed, and keeps each side's least time.
func (s *retaker) take(turn func(try int) (readings, error)) (readings, error) {
	least, err := turn(0)
	if err != nil {
		return least, err
	}
	usual := s.note(least)
	for try := 1; try < mostTries && least.departsFrom(usual); try++ {
		again, err := turn(try)
		if err != nil {
			return least, err
		}
		for side := range least {
			for p := range least[side] {
				least[side][p] = min(least[side][p], again[side][p])
			}
		}
	}
	return least, nil
}

// note returns each pipeline's median ratio before this turn. Were turns held
// against a ratio of 1, those of a slower head would be trimmed more readily
// than those of its base, and the slowdown would look smaller than it is.
func (s *retaker) note(t readings) (usual []float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ratios == nil {
		s.ratios = slices.Repeat([][]float64{{1}}, len(t[0]))
	}
	for p, ratios := range s.ratios {
		usual = append(usual, ratios[len(ratios)/2])
		if t[0][p] > 0 && t[1][p] > 0 {
			ratio := float64(t[1][p]) / float64(t[0][p])
			at, _ := slices.BinarySearch(ratios, ratio)
			s.ratios[p] = slices.Insert(ratios, at, ratio)
		}
	}
	return usual
}

func (t readings) departsFrom(usual []float64) bool {
	for p, ratio := range usual {
		expected, actual := ratio*float64(t[0][p]), float64(t[1][p])
		if gap := max(expected-actual, actual-expected); gap > disturbedNS && gap > disturbedShare*min(expected, actual) {
			return true
		}
	}
	return false
}
