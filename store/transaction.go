package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
)

// A transaction is what is written to the database in one step.
type transaction struct {
	series   []pending // like [Writer.series]
	checks   []CachedCheck
	listings []Listing
	units    []int

	rows int // results and traces
	text int // bytes in listings
}

// A target is the rows that a series of a run is written under.
type target struct {
	id, definition     int64
	workload, pipeline string
}

// pending is what has been added to a series, and not yet written.
type pending struct {
	target

	samples  []sample
	modules  []moduleSample
	packer   valuePacker
	totals   runningTotals
	traces   []encodedTrace
	passes   map[PassTotal]PassTotal // by step and pass alone
	rewrites map[[2]string]int64
	sizes    map[SizeTotal]SizeTotal // by pass and class alone

	counts      []Count
	sampleShare float64
	program     uint64
}

func newTransaction(series []target) *transaction {
	txn := &transaction{series: make([]pending, len(series))}
	for i := range series {
		txn.series[i] = pending{target: series[i], totals: runningTotals{}}
	}
	return txn
}

func (txn *transaction) addListings(listings []Listing) {
	txn.listings = append(txn.listings, listings...)
	for _, listing := range listings {
		txn.text += len(listing.Text)
	}
}

func (txn *transaction) add(series int, b Batch, part int) {
	p := &txn.series[series]
	for _, t := range b.Traces {
		p.traces = append(p.traces, t.encode())
	}
	for _, r := range b.Results {
		r.Part += part
		p.samples = append(p.samples, newSample(r, &p.packer))
		if !r.Status.Failed() {
			p.totals.add(r.Values, 1, 0)
		}
	}
	for _, m := range b.Modules {
		m.Part += part
		p.totals.add(m.Values, 0, 1)
		packed := new(valuePacker).pack(m.Values, "")
		m.Values = nil
		p.modules = append(p.modules, moduleSample{m, packed})
	}
	p.addPasses(b)
	p.addCounts(b)
	p.addSizes(b.Sizes)
	p.totals.add(b.Values, 0, 0)
	txn.checks = append(txn.checks, b.Checks...)
	txn.rows += len(b.Traces) + len(b.Results) + len(b.Modules)
	txn.addListings(b.Listings)
}

// byStoredHash orders hashes as an index does. Rows that go in in that order visit each of its pages once.
func byStoredHash(a, b uint64) int { return cmp.Compare(int64(a), int64(b)) }

func (txn *transaction) write(ctx context.Context, s *Store, run int64) error {
	// The log starts afresh only if all of it has been copied, which a reader may have prevented after the last commit.
	_, _ = s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`) // or else it grows for a while
	groups := make([][]moduleGroup, len(txn.series))
	for i, p := range txn.series {
		groups[i] = groupByModule(p.samples) // hashing, sorting and packing need no lock
		slices.SortFunc(p.traces, func(a, b encodedTrace) int { return byStoredHash(a.Input, b.Input) })
	}
	slices.SortFunc(txn.checks, func(a, b CachedCheck) int { return byStoredHash(a.Input, b.Input) })
	packs := packListings(txn.listings)
	txn.listings = nil
	return s.write(ctx, func(tx *sql.Tx) error {
		for i := range txn.series {
			if err := txn.series[i].write(ctx, tx, run, groups[i]); err != nil {
				return err
			}
		}
		if err := writeChecks(ctx, tx, txn.checks); err != nil {
			return err
		}
		if err := writePacks(ctx, tx, packs); err != nil {
			return err
		}
		return insert(ctx, tx, `INSERT INTO unit (run_id, number)`, "", txn.units, func(args []any, n *int) []any { return append(args, run, *n) })
	})
}

func (p *pending) write(ctx context.Context, tx *sql.Tx, run int64, groups []moduleGroup) error {
	if err := writeResults(ctx, tx, p.id, groups); err != nil {
		return err
	}
	if err := writeModules(ctx, tx, p.id, p.modules); err != nil {
		return err
	}
	if err := writeTraces(ctx, tx, run, p.target, p.traces); err != nil {
		return err
	}
	if err := p.writeSizes(ctx, tx); err != nil {
		return err
	}
	if err := p.writeCounts(ctx, tx); err != nil {
		return err
	}
	if err := p.totals.write(ctx, tx, p.id); err != nil {
		return err
	}
	return p.writePasses(ctx, tx)
}
