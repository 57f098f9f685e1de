package compare

import (
	"fmt"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
)

// Separate runs on a shared machine differ by up to a fifth, and very short ones by much more.
const (
	noiseFactor = 2
	noiseTime   = 100 * time.Millisecond
)

// MayBeNoise reports whether two runs of the same code could differ by as much.
func (t Total) MayBeNoise() bool {
	if !t.Metric.Noisy {
		return false
	}
	low, high := min(t.Base, t.Head), max(t.Base, t.Head)
	brief := t.Metric.Unit == metric.Nanoseconds && high-low < int64(noiseTime)
	return low == 0 || high < noiseFactor*low || brief
}

// BeyondNoise says in a clause how far the compile time moved, if noise cannot explain that. Otherwise it returns "".
func (s *Series) BeyondNoise() string {
	t := s.Totals[metric.CompileTime]
	if t.Items == 0 || t.MayBeNoise() {
		return ""
	}
	return fmt.Sprintf("compile time went from %s to %s, which is more than noise", t.Spell(t.Base), t.Spell(t.Head))
}

// TimeNotes returns a sentence for each series whose stored time moved by more than noise, and then the caveat if it holds of any other.
func (c *Comparison) TimeNotes(caveat string) (notes []string) {
	doubtful := false
	for _, s := range c.Series {
		if clause := s.BeyondNoise(); clause != "" {
			notes = append(notes, text.Sentence("in "+s.Name()+", "+clause))
		} else if s.Totals[metric.CompileTime].Items > 0 {
			doubtful = true
		}
	}
	if doubtful && len(notes) > 0 {
		return append(notes, "The change of the other times may be noise.")
	} else if doubtful {
		return []string{caveat}
	}
	return notes
}
