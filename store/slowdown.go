package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/optbench/optbench/internal/metric"
)

// A Slowdown says where a cost grew between two series. It is stored as JSON, whose keys are public.
type Slowdown struct {
	Metric  metric.Key `json:"metric"`
	Modules []Growth   `json:"modules,omitempty"` // in that metric

	// What a closer look at one module found, or at the program.
	Module     string     `json:"module,omitempty"`
	PassMetric metric.Key `json:"pass_metric,omitempty"`
	Passes     []Growth   `json:"passes,omitempty"`
	Functions  []Growth   `json:"functions,omitempty"` // the compiler's or the program's own, in instructions executed
	Remark     string     `json:"remark,omitempty"`    // a clause on why it found no more
}

// A Growth is the cost of one thing on both sides.
type Growth struct {
	Name string `json:"name"`
	Base int64  `json:"base"`
	Head int64  `json:"head"`
}

// PutSlowdown stores one in place of any earlier one of its metric for a pair of series.
func (s *Store) PutSlowdown(ctx context.Context, base, head Series, found Slowdown) error {
	data, err := json.Marshal(found)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `REPLACE INTO slowdown VALUES (?, ?, ?, ?)`, head.ID, base.ID, string(found.Metric), string(data))
		return err
	})
}

// Slowdowns returns those of a pair of series, by metric. Another clean run of the base's commit stands for the base.
func (s *Store) Slowdowns(ctx context.Context, base, head Series) (all []Slowdown, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var data []byte
		var latest int64
		if err := rows.Scan(&data, &latest); err != nil {
			return err
		}
		all = append(all, Slowdown{})
		return json.Unmarshal(data, &all[len(all)-1])
	}, `SELECT data, max(base_id) FROM slowdown JOIN series ON series.id = base_id JOIN run ON run.id = run_id, run AS wanted
		WHERE head_id = ?1 AND wanted.id = ?3 AND series.pipeline = ?4
		AND (base_id = ?2 OR (run.commit_sha = wanted.commit_sha AND run.commit_sha != '' AND NOT run.dirty AND NOT wanted.dirty))
		GROUP BY metric ORDER BY metric`, head.ID, base.ID, base.RunID, base.Pipeline)
	return all, s.wrap(err)
}

// Largest returns the few that gained most, and none that gained little beside the first.
func Largest(all []Growth) []Growth {
	const mostListed = 5
	const smallest = 10 // one part in so many
	gain := func(g Growth) int64 { return g.Head - g.Base }
	sorted := slices.SortedFunc(slices.Values(all), func(a, b Growth) int {
		return cmp.Or(cmp.Compare(gain(b), gain(a)), cmp.Compare(a.Name, b.Name))
	})
	n := 0
	for n < min(len(sorted), mostListed) && gain(sorted[n]) > 0 && smallest*gain(sorted[n]) >= gain(sorted[0]) {
		n++
	}
	return sorted[:n]
}
