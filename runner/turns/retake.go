package turns

import (
	"slices"
	"sync"
)

// A turn that was disturbed shows as one side taking much longer than the other's time suggests.
const (
	disturbedShare = 0.25    // of the lesser time
	disturbedNS    = 300_000 // a smaller gap hardly moves a total
	mostRetakes    = 3
)

// A retaker takes disturbed turns again. A page fault or a pause of a virtual
// machine counts as CPU time, and can outweigh a hundred turns; but it seldom
// strikes twice, and a real slowdown comes back, even if not on every try.
type retaker struct {
	mu     sync.Mutex
	ratios [][]float64 // of the head to the base in first tries: by pipeline, sorted
}

// take keeps the first try of each pipeline, unless that looks disturbed and no retake looks the same.
// To keep the least of several tries would hide work that is slow only every second time.
func (s *retaker) take(turn func(try int) (readings, error)) (readings, error) {
	kept, err := turn(0)
	if err != nil {
		return kept, err
	}
	usual := s.note(kept)
	doubted := map[int]bool{}
	for p, ratio := range usual {
		if kept.departure(p, ratio) != 0 {
			doubted[p] = true
		}
	}
	for try := 1; len(doubted) > 0; try++ {
		again, err := turn(try)
		if err != nil {
			return kept, err
		}
		for p := range doubted {
			if again.departure(p, usual[p]) == kept.departure(p, usual[p]) {
				delete(doubted, p)
			} else if try == mostRetakes {
				kept[0][p], kept[1][p] = again[0][p], again[1][p]
				delete(doubted, p)
			}
		}
	}
	return kept, nil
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

// departure is 1 if a pipeline's head took far longer than is usual against its base, -1 for the reverse, and else 0.
func (t readings) departure(pipeline int, usual float64) int {
	expected, actual := usual*float64(t[0][pipeline]), float64(t[1][pipeline])
	switch least := max(disturbedNS, disturbedShare*min(expected, actual)); {
	case actual-expected > least:
		return 1
	case expected-actual > least:
		return -1
	}
	return 0
}
