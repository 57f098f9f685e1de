package runner

// A turn that was disturbed shows as one side taking much longer than the other.
const (
	disturbedShare = 0.2     // of the faster side's time
	disturbedNS    = 300_000 // a smaller gap hardly moves a total
	mostTries      = 3
)

// steadily takes a turn again while its sides lie far apart, and keeps each side's
// least time. A page fault or a pause of a virtual machine counts as CPU time,
// and can outweigh a hundred turns; but it seldom strikes twice, and a real
// slowdown is there on every try. The rule treats both sides alike.
func steadily(take func(try int) (turnTimes, error)) (turnTimes, error) {
	least, err := take(0)
	for try := 1; try < mostTries && err == nil && least.isLopsided(); try++ {
		var again turnTimes
		if again, err = take(try); err != nil {
			break
		}
		for side := range least {
			for p := range least[side] {
				least[side][p] = min(least[side][p], again[side][p])
			}
		}
	}
	return least, err
}

func (t turnTimes) isLopsided() bool {
	for p := range t[0] {
		fast, slow := min(t[0][p], t[1][p]), max(t[0][p], t[1][p])
		if gap := slow - fast; gap > disturbedNS && float64(gap) > disturbedShare*float64(fast) {
			return true
		}
	}
	return false
}
