package store

import "context"

// A Pairing adds up two series over the functions that can be compared: those
// with the same input that are ok on both sides.
type Pairing struct {
	Functions    int64 // that can be compared
	Smaller      int64 // of those, the ones with fewer instructions in the head
	Larger       int64
	InputChanged int64 // on both sides, with different inputs
	NewlyFailing int64 // sound in the base and failed in the head, whatever the input
	LostSize     int64 // comparable, but with code bytes in the base alone

	Instructions Sums
	CodeBytes    Sums // over those that have a size on both sides
	CompileNS    Sums // for commands, over the modules with the same input and no failure
}

// Sums are a metric's totals over the same items on two sides.
type Sums struct {
	Items      int64
	Base, Head int64
}

// sides makes the tables b and h from the series ?1 and ?2.
const sides = `WITH
	b AS MATERIALIZED (SELECT module_id, function, status, input_hash, instructions, code_bytes, compile_ns FROM ` + detail + `),
	h AS (SELECT module_id, function, status, input_hash, instructions, code_bytes, compile_ns
		FROM sample CROSS JOIN outcome ON series_id = ?2 AND outcome.id = outcome_id)`

const pairFunctions = sides + `,
	pair AS (SELECT b.status = 'ok' AND h.status = 'ok' AND b.input_hash = h.input_hash AS alike,
			b.input_hash != h.input_hash AS edited,
			b.status IN ('ok', 'removed') AND h.status NOT IN ('ok', 'removed') AS broke,
			b.instructions AS bi, h.instructions AS hi, b.code_bytes AS bc, h.code_bytes AS hc, b.compile_ns AS bt, h.compile_ns AS ht
		FROM h CROSS JOIN b USING (module_id, function))
	SELECT count(*) FILTER (WHERE alike), count(*) FILTER (WHERE alike AND hi < bi), count(*) FILTER (WHERE alike AND hi > bi),
		count(*) FILTER (WHERE edited), count(*) FILTER (WHERE broke), count(bc) FILTER (WHERE alike AND hc IS NULL),
		ifnull(sum(bi) FILTER (WHERE alike), 0), ifnull(sum(hi) FILTER (WHERE alike), 0),
		count(bc + hc) FILTER (WHERE alike),
		ifnull(sum(bc) FILTER (WHERE alike AND hc NOT NULL), 0), ifnull(sum(hc) FILTER (WHERE alike AND bc NOT NULL), 0),
		count(bt + ht) FILTER (WHERE alike),
		ifnull(sum(bt) FILTER (WHERE alike AND ht NOT NULL), 0), ifnull(sum(ht) FILTER (WHERE alike AND bt NOT NULL), 0)
	FROM pair`

// pairModules leaves out a module if a function of it failed, or is an input to one side only.
// A function without an input hash is one that the command created.
const pairModules = sides + `,
	unlike AS (SELECT module_id FROM (SELECT * FROM b UNION ALL SELECT * FROM h)
		GROUP BY module_id, function, input_hash
		HAVING count(*) < 2 AND input_hash != 0 OR max(status NOT IN ('ok', 'removed')))
	SELECT count(*), ifnull(sum(base.compile_ns), 0), ifnull(sum(head.compile_ns), 0)
	FROM module_sample AS base JOIN module_sample AS head USING (module_id)
	WHERE base.series_id = ?1 AND head.series_id = ?2 AND base.compile_ns + head.compile_ns NOT NULL AND module_id NOT IN unlike`

// Pair compares two series, without loading either into memory.
func (s *Store) Pair(ctx context.Context, base, head Series) (Pairing, error) {
	if err := needDetail(base, head); err != nil {
		return Pairing{}, err
	}
	var p Pairing
	err := s.db.QueryRowContext(ctx, pairFunctions, base.ID, head.ID).Scan(
		&p.Functions, &p.Smaller, &p.Larger, &p.InputChanged, &p.NewlyFailing, &p.LostSize,
		&p.Instructions.Base, &p.Instructions.Head,
		&p.CodeBytes.Items, &p.CodeBytes.Base, &p.CodeBytes.Head,
		&p.CompileNS.Items, &p.CompileNS.Base, &p.CompileNS.Head)
	p.Instructions.Items = p.Functions
	if err == nil && p.CompileNS.Items == 0 {
		err = s.db.QueryRowContext(ctx, pairModules, base.ID, head.ID).Scan(&p.CompileNS.Items, &p.CompileNS.Base, &p.CompileNS.Head)
	}
	return p, s.wrap(err)
}
