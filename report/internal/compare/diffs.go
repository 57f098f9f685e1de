package compare

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/changes"
	"github.com/optbench/optbench/store"
)

// A Mover is a function that differs, in its series.
type Mover struct {
	*Function
	Series *Series
}

// Movers returns the listed functions of all series.
func (c *Comparison) Movers() (all []Mover) {
	for _, s := range c.Series {
		for _, f := range s.Functions {
			all = append(all, Mover{f, s})
		}
	}
	return all
}

// A Diff is the listings of a function on both sides, if they are stored.
type Diff struct {
	changes.Diff
	Stored bool
}

// EachDiff calls visit with the diff of each function, in order. It holds a batch of them at a time.
func EachDiff(ctx context.Context, db *store.Store, movers []Mover, visit func(i int, d Diff) error) error {
	for first := 0; first < len(movers); {
		diffs, err := loadDiffs(ctx, db, firstBatch(movers[first:]))
		if err != nil {
			return err
		}
		for i, d := range diffs {
			if err := visit(first+i, d); err != nil {
				return err
			}
		}
		first += len(diffs)
	}
	return nil
}

// firstBatch is large, so that a pack of listings is seldom unpacked for the sake of one.
func firstBatch(movers []Mover) []Mover {
	const mostFunctions, mostInstructions = 4000, 400_000
	instructions := int64(0)
	for i, m := range movers {
		if i == mostFunctions || instructions > mostInstructions {
			return movers[:i]
		}
		for _, r := range m.outputs() {
			instructions += r.Values[metric.Instructions]
		}
	}
	return movers
}

// outputs returns the results of the sides that have the function.
func (f *Function) outputs() (results []*store.Result) {
	for _, r := range []*store.Result{f.Base, f.Head} {
		if !gone(r) {
			results = append(results, r)
		}
	}
	return results
}

func loadDiffs(ctx context.Context, db *store.Store, movers []Mover) ([]Diff, error) {
	var hashes []uint64
	for _, m := range movers {
		for _, r := range m.outputs() {
			hashes = append(hashes, r.OutputHash)
		}
	}
	texts, err := db.Listings(ctx, hashes)
	if err != nil {
		return nil, err
	}
	listingOf := func(r *store.Result) (text string, known bool) {
		if gone(r) {
			return "", true
		}
		text, known = texts[r.OutputHash]
		return text, known
	}

	diffs := make([]Diff, len(movers))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(movers) && ctx.Err() == nil; i += workers {
				base, hasBase := listingOf(movers[i].Base)
				head, hasHead := listingOf(movers[i].Head)
				if hasBase && hasHead {
					diffs[i] = Diff{changes.Compare(base, head), true}
				}
			}
			return ctx.Err()
		})
	}
	return diffs, group.Wait()
}

// WhyNoDiff explains a diff that is missing, or in which no line differs.
func (m Mover) WhyNoDiff(d Diff) string {
	switch {
	case failed(m.Head):
		return "It fails in the head, and no listing is stored of that."
	case failed(m.Base):
		return "It fails in the base, and no listing is stored of that."
	case !d.Stored:
		return "The listing of one side is not stored. None is kept of a vast function, or of a pipeline without passes, and a table need give none."
	case m.Series.HeadPipeline.Foreign:
		return "The listings are the same on both sides. Only the counts differ."
	case outputOf(m.Base) == outputOf(m.Head) && m.CodeBytes.Delta() != 0:
		return "The optimised IR is the same on both sides, so the difference comes from code generation."
	case outputOf(m.Base) == outputOf(m.Head):
		return "The output is the same on both sides."
	}
	return "The instructions are the same on both sides. They differ in metadata, or in what they refer to."
}
