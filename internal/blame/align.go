package blame

// A Pair is a position in each of two sequences, or -1 in the one that lacks the element.
type Pair [2]int

// mostCells bounds the table of [Align]. Longer sequences are aligned a window at a time.
const mostCells = 1 << 22

// Align lines two sequences up by a longest common subsequence. It matches as
// early as it can, and puts what only a has before what only b has.
func Align[T comparable](a, b []T) (pairs []Pair) {
	const window = 1 << 11
	i, j := 0, 0
	for i < len(a) || j < len(b) {
		if i < len(a) && j < len(b) && a[i] == b[j] {
			pairs = append(pairs, Pair{i, j})
			i, j = i+1, j+1
			continue
		}
		restA, restB := a[i:], b[j:]
		whole := len(restA)*len(restB) <= mostCells
		if !whole {
			restA, restB = restA[:min(len(restA), window)], restB[:min(len(restB), window)]
		}
		found := alignAll(restA, restB)
		if !whole {
			found = found[:len(found)/2] // the rest may match beyond the window
		}
		for _, p := range found {
			if p[0] >= 0 {
				p[0], i = i, i+1
			}
			if p[1] >= 0 {
				p[1], j = j, j+1
			}
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func alignAll[T comparable](a, b []T) (pairs []Pair) {
	width := len(b) + 1
	common := make([]int32, (len(a)+1)*width) // of a[i:] and b[j:]
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*width + j
			common[at] = max(common[at+1], common[at+width])
			if a[i] == b[j] {
				common[at] = common[at+width+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		at := i*width + j
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			pairs = append(pairs, Pair{i, j})
			i, j = i+1, j+1
		case j == len(b) || (i < len(a) && common[at+width] >= common[at+1]):
			pairs = append(pairs, Pair{i, -1})
			i++
		default:
			pairs = append(pairs, Pair{-1, j})
			j++
		}
	}
	return pairs
}
