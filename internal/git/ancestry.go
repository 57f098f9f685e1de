package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// CorrectedDate returns the date of a commit, or else the moment after the corrected
// date of a parent that is no earlier. Git orders its own commit graph in this way.
// It walks the whole history, and returns the zero time if it cannot.
func (r Repo) CorrectedDate(ctx context.Context, sha string) time.Time {
	const latest = 1 << 33 // seconds, of which the nanoseconds still fit 64 bits
	list, err := r.run(ctx, "rev-list", "--topo-order", "--reverse", "--timestamp", "--parents", sha, "--")
	if err != nil {
		return time.Time{}
	}
	dates := map[string]int64{}
	for line := range strings.Lines(list) {
		words := strings.Fields(line) // the date, the commit and its parents
		if len(words) < 2 {
			continue
		}
		seconds, _ := strconv.ParseUint(words[0], 10, 64) // one that is no number goes by its parents
		date := int64(min(seconds, latest)) * int64(time.Second)
		for _, parent := range words[2:] {
			date = max(date, dates[parent]+1)
		}
		dates[words[1]] = date
	}
	return time.Unix(0, dates[sha])
}
