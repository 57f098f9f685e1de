package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/conditions"
)

// mergedShards selects the uids of the shards that finished runs were merged from.
const mergedShards = `SELECT part.uid FROM part JOIN run AS merged ON merged.id = part.run_id WHERE merged.finished IS NOT NULL`

// MergeOptions say how to merge.
type MergeOptions struct {
	Label string // of the runs made from shards; "" takes that of the shards

	// Provenance, if set, replaces that of the shards. It is for a caller that built their checkout, and watched it.
	Provenance *conditions.Provenance
}

// Merged is what a merge did.
type Merged struct {
	Added []Run    // as they are now stored
	Known []Run    // those that were here already
	Notes []string // on what was left out
}

// An input is a finished run or shard, and the database that holds it.
type input struct {
	Run
	from       *source
	conditions *conditions.Record
}

// mismatch names what keeps a shard from being joined with another, or returns "".
func (in input) mismatch(other *conditions.Record) string {
	return in.conditions.Difference(other, conditions.ToMerge...)
}

type merger struct {
	*Store
	Merged
	options MergeOptions
}

// Merge copies the finished runs of the databases at paths, and joins each
// complete set of shards, among them and in this database, into one run. What it
// has merged before it leaves alone. It only reads the other databases.
//
// Shards that make no complete set are an error, and are not copied. The rest
// is, and Merged says so even then.
func (s *Store) Merge(ctx context.Context, paths []string, options MergeOptions) (Merged, error) {
	sources, err := s.openSources(ctx, paths)
	defer func() {
		for _, from := range sources {
			from.close()
		}
	}()
	m := &merger{Store: s, options: options}
	if err == nil {
		err = m.merge(ctx, sources)
	}
	return m.Merged, err
}

func (m *merger) merge(ctx context.Context, sources []*source) error {
	inputs, err := m.gather(ctx, sources)
	if err != nil {
		return err
	}
	var shards []input
	for _, in := range inputs {
		if in.Shard.Count > 0 {
			shards = append(shards, in)
		} else if err := m.add(ctx, in.Run, []input{in}); err != nil {
			return err
		}
	}
	if shards, err = m.unmerged(ctx, shards); err != nil {
		return err
	}
	// Labels tell apart two sets of the same code, but one set need not have one label.
	for _, byLabel := range []bool{true, false} {
		sets := groupShards(shards, byLabel)
		shards = nil
		for _, set := range sets {
			if len(missing(set)) > 0 {
				shards = append(shards, set...)
			} else if err := m.join(ctx, set); err != nil {
				return err
			}
		}
	}
	return refuse(groupShards(shards, false))
}

// gather returns what is to be merged, the earliest first and each once.
func (m *merger) gather(ctx context.Context, sources []*source) (inputs []input, err error) {
	seen := map[string]bool{}
	for _, from := range sources {
		runs, err := from.runs(ctx, `1`, 0, math.MaxInt64)
		if err != nil {
			return nil, from.wrap(err)
		}
		for _, run := range runs {
			in := input{run, from, run.Conditions()}
			switch {
			case !from.named && (run.Shard.Count == 0 || run.Finished.IsZero()), seen[run.UID]:
			case run.Finished.IsZero():
				m.notef("%s is unfinished, and is left out", in)
			case run.Shard.Count == 0 || !run.Pruned: // a shard that is pruned is being removed
				seen[run.UID] = true
				inputs = append(inputs, in)
			}
		}
	}
	slices.SortStableFunc(inputs, func(a, b input) int { return a.Started.Compare(b.Started) })
	return inputs, nil
}

func (in input) String() string {
	if in.Shard.Count > 0 {
		return fmt.Sprintf("shard %s (run %d of %s)", in.Shard, in.ID, in.from.path)
	}
	return fmt.Sprintf("run %d of %s", in.ID, in.from.path)
}

func (m *merger) notef(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// unmerged leaves out the shards that a stored run is made of, and earlier tries at those.
func (m *merger) unmerged(ctx context.Context, shards []input) ([]input, error) {
	runs, err := m.Runs(ctx)
	for _, run := range runs {
		shards = slices.DeleteFunc(shards, func(in input) bool {
			used := slices.ContainsFunc(run.Parts, func(part Part) bool { return part.UID == in.UID })
			if used && in.from.named && !slices.ContainsFunc(slices.Concat(m.Added, m.Known), func(r Run) bool { return r.ID == run.ID }) {
				m.Known = append(m.Known, run)
			}
			return used || in.triedAgainFor(run)
		})
	}
	return shards, err
}

func (in input) triedAgainFor(run Run) bool {
	if !slices.ContainsFunc(run.Parts, func(part Part) bool { return part.Shard == in.Shard && part.Started.After(in.Started) }) {
		return false
	}
	run.Shard = in.Shard
	return in.mismatch(run.Conditions()) == ""
}

// groupShards makes sets of the shards that belong together, and keeps their order.
func groupShards(shards []input, byLabel bool) (sets [][]input) {
	for _, in := range shards {
		at := slices.IndexFunc(sets, func(set []input) bool {
			return in.mismatch(set[0].conditions) == "" && (!byLabel || in.Label == set[0].Label)
		})
		if at < 0 {
			at, sets = len(sets), append(sets, nil)
		}
		sets[at] = append(sets[at], in)
	}
	return sets
}

func missing(set []input) (indices []int) {
	present := map[int]bool{}
	for _, in := range set {
		present[in.Shard.Index] = true
	}
	for i := range set[0].Shard.Count {
		if !present[i] {
			indices = append(indices, i)
		}
	}
	return indices
}

// refuse says why sets cannot be joined. One that lies wholly in the destination was not asked for.
func refuse(sets [][]input) error {
	sets = slices.DeleteFunc(sets, func(set []input) bool { return !slices.ContainsFunc(set, func(in input) bool { return in.from.named }) })
	slices.SortStableFunc(sets, func(a, b []input) int { return len(b) - len(a) })
	var errs []error
	for i, set := range sets {
		if i > 0 {
			errs = append(errs, fmt.Errorf("%s does not match %s: the %s differs", set[0], sets[0][0], set[0].mismatch(sets[0][0].conditions)))
			continue
		}
		var names []string
		for _, index := range missing(set) {
			names = append(names, Shard{index, set[0].Shard.Count}.String())
		}
		const most = 50
		if more := len(names) - most; more > 0 {
			names = append(names[:most], "and "+strconv.Itoa(more)+" more")
		}
		errs = append(errs, fmt.Errorf("%s cannot be merged; missing shards: %s", set[0], strings.Join(names, ", ")))
	}
	return errors.Join(errs...)
}

// join makes a run of a complete set, with the latest try at each shard.
func (m *merger) join(ctx context.Context, set []input) error {
	latest := map[int]input{}
	for _, in := range set {
		if earlier, ok := latest[in.Shard.Index]; ok {
			m.notef("%s is left out in favour of the later %s", earlier, in)
		}
		latest[in.Shard.Index] = in
	}
	shards := slices.SortedFunc(maps.Values(latest), func(a, b input) int { return a.Shard.Index - b.Shard.Index })
	run, uid := shards[0].Run, sha256.New()
	run.Shard, run.Parts, run.Label = Shard{}, nil, m.options.Label
	for _, in := range shards {
		for _, part := range in.parts() {
			part.UID, part.Shard = in.UID, in.Shard
			run.Parts, run.Jobs = append(run.Parts, part), max(run.Jobs, part.Jobs)
		}
		if in.Started.Before(run.Started) {
			run.Started = in.Started
		}
		if in.Finished.After(run.Finished) {
			run.Finished = in.Finished
		}
		run.Label = cmp.Or(run.Label, in.Label)
		uid.Write([]byte(in.UID))
	}
	run.Provenance = m.provenanceOf(shards)
	run.UID = base32.StdEncoding.EncodeToString(uid.Sum(nil))[:26] // the same wherever these are merged
	return m.add(ctx, run, shards)
}

// provenanceOf is that of the first shard, with a doubt unless that stands for them all.
func (m *merger) provenanceOf(shards []input) conditions.Provenance {
	if m.options.Provenance != nil {
		return *m.options.Provenance
	}
	provenance := shards[0].Provenance
	for _, in := range shards {
		provenance.Doubt = cmp.Or(provenance.Doubt, in.Provenance.Doubt)
		if what := in.conditions.Difference(shards[0].conditions, conditions.ToReuse...); what != "" {
			provenance.Doubt = cmp.Or(provenance.Doubt, "its shards differ in their "+what)
		}
	}
	return provenance
}

// add stores a run that is made of inputs, unless it is here already.
func (m *merger) add(ctx context.Context, run Run, inputs []input) error {
	c, err := m.claim(ctx, run.UID, math.MaxInt64) // another merge may be adding it
	if err != nil {
		return err
	}
	stored, err := m.reread(ctx, run.UID)
	if err == nil && stored != nil && stored.Finished.IsZero() {
		stored, err = nil, m.discard(ctx, stored.ID)
	}
	if err != nil || stored != nil {
		c.Remove()
		if err == nil {
			m.Known = append(m.Known, *stored)
		}
		return err
	}
	run.Resumable = false
	w, err := m.begin(ctx, run, c)
	if err != nil {
		return err
	}
	if err := w.copy(ctx, inputs); err != nil {
		return errors.Join(err, w.Discard(ctx))
	}
	if run, err = m.Run(ctx, w.run.ID); err == nil {
		m.Added = append(m.Added, run)
	}
	return err
}
