package blame

import "slices"

// A row is a run on both sides, or on one, and the function after it.
type row struct {
	pass         string
	runs         [2]*Run // nil on a side that lacks it
	hashes       [2]uint64
	partials     [2]uint64
	instructions [2]int64
	changed      bool // on either side
	unshared     bool // the other side's pipeline lacks the pass there
}

// equal goes by the changes to loops where a side has not been seen whole.
func (r row) equal() bool {
	unseen := r.hashes[0] == r.partials[0] || r.hashes[1] == r.partials[1]
	return r.hashes[0] == r.hashes[1] || (unseen && r.partials[0] != 0 && r.partials[0] == r.partials[1])
}

func (r row) gap() int64 { return r.instructions[1] - r.instructions[0] }

func (r row) annotated() bool {
	return slices.ContainsFunc(r.runs[:], func(run *Run) bool { return run != nil && run.Annotated })
}

// A key is what two runs must share to be the same run.
type key struct {
	pass     string
	mention  int
	unshared bool
}

// lineUp returns a row for the input, and one for each run.
func lineUp(sides [2]Trace) []row {
	const input = 0 // stands for its hash, since two versions of a compiler may spell it differently
	state := row{instructions: [2]int64{sides[0].Instructions, sides[1].Instructions}}
	rows := []row{state}
	keys := keysOf(sides)
	for _, pair := range Align(keys[0], keys[1]) {
		next := row{hashes: state.hashes, partials: state.partials, instructions: state.instructions}
		for side, at := range pair {
			if at < 0 {
				continue
			}
			run := &sides[side].Runs[at]
			next.pass, next.runs[side], next.unshared = run.Pass, run, keys[side][at].unshared
			next.hashes[side], next.partials[side], next.instructions[side] = run.Hash, run.Partial, run.Instructions
			if run.Hash == sides[side].Hash {
				next.hashes[side] = input
			}
		}
		next.changed = next.hashes != state.hashes
		rows, state = append(rows, next), next
	}
	return rows
}

func keysOf(sides [2]Trace) (keys [2][]key) {
	ordered := sides[0].Ordered && sides[1].Ordered
	var mentions [2][]key
	if ordered {
		for i, pair := range Align(sides[0].Pipeline, sides[1].Pipeline) {
			for side, at := range pair {
				if at >= 0 {
					mentions[side] = append(mentions[side], key{sides[side].Pipeline[at], i, pair[1-side] < 0})
				}
			}
		}
	}
	for side, trace := range sides {
		for _, run := range trace.Runs {
			k := key{pass: run.Pass}
			if ordered {
				k = mentions[side][run.Step]
			} else {
				k.unshared = slices.Contains(trace.Pipeline, run.Pass) && !slices.Contains(sides[1-side].Pipeline, run.Pass)
			}
			keys[side] = append(keys[side], k)
		}
	}
	return keys
}
