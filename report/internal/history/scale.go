package history

import "slices"

// markOffScale finds the incomplete totals that would flatten every real change if a chart
// made room for them. Some series always lack something, so a point is off the scale
// if it lacks more than is usual among its neighbours under the same conditions.
func (t *Trend) markOffScale() {
	anyComplete := slices.ContainsFunc(t.Points, func(p Point) bool { return !p.Incomplete })
	for rest := t.Points; len(rest) > 0; {
		length := 1
		for length < len(rest) && rest[0].basis.conditions.Difference(rest[length].basis.conditions, t.aspects...) == "" {
			length++
		}
		markStretch(rest[:length], anyComplete)
		rest = rest[length:]
	}
}

func markStretch(stretch []Point, anyComplete bool) {
	const tooFew = 2 // to say what is usual
	missing := make([]int64, len(stretch))
	for i, p := range stretch {
		missing[i] = p.missing()
	}
	slices.Sort(missing)
	usual := missing[(len(missing)-1)/4]
	if len(stretch) <= tooFew && anyComplete {
		usual = 0
	}
	for i, p := range stretch {
		stretch[i].OffScale = p.missing() > usual
	}
}

// missing returns how many functions the total leaves out, or 1 if it is incomplete for another reason.
func (p Point) missing() int64 {
	if !p.Incomplete {
		return 0
	}
	return max(1, p.basis.failed+p.basis.lacking)
}
