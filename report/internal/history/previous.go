package history

import "slices"

// Previous returns the run to set a series of head against, or nil. It is an
// earlier run with the same workload and pipeline: the latest of the same
// commit, or else of the nearest ancestor that the stored parents lead to, or
// else the one that stands last before head in the trends.
func (h *History) Previous(head *Run, workload, pipeline string) *Run {
	latest := func(runs []*Run) *Run {
		for _, run := range slices.Backward(runs) {
			// A dirty run of another commit is an experiment, and no part of head's past.
			experiment := run.Dirty && run.Commit.SHA != head.Commit.SHA
			if run.Has(workload, pipeline) && run.ID < head.ID && !experiment {
				return run
			}
		}
		return nil
	}
	seen := map[*commit]bool{nil: true}
	for queue := []string{head.Commit.SHA}; len(queue) > 0; queue = queue[1:] {
		c := h.commits[queue[0]]
		if seen[c] {
			continue
		}
		if run := latest(c.runs); run != nil {
			return run
		}
		seen[c], queue = true, append(queue, c.parents...)
	}
	at := slices.IndexFunc(h.Slots, func(s Slot) bool { return slices.Contains(s.Runs, head) })
	var experiment *Run // better than nothing, for someone whose tree is never clean
	for _, slot := range slices.Backward(h.Slots[:at]) {
		if run := latest(slot.Runs); run != nil {
			return run
		}
		if slot.Runs[0].Has(workload, pipeline) && experiment == nil && slot.Runs[0].ID < head.ID {
			experiment = slot.Runs[0]
		}
	}
	return experiment
}
