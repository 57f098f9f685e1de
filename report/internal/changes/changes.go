// Package changes sorts the diffs of many functions into the few kinds of change that they are made of.
//
// A diff is cut into edits, and edits with the same title are of one kind. A
// title names operations, flags and attributes, and never a value, a register,
// a constant or a type, so the same rewrite has the same title wherever it fires.
//
// Most lines of a diff only follow from another: they use the value that took an
// old one's place, or a register that fell differently. Such a line makes no edit
// of its own, unless no instruction came or went that could have caused it.
package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/irdiff"
)

// A Kind is one change, wherever it was made.
type Kind struct {
	Title        string
	Functions    []int // that have it, as they were numbered for [Tally.Add]
	Places       int64
	Instructions int64 // gained; over all kinds, they add up to what the listings gained
	Mixed        bool  // it pools what fits no other kind, and is no single idea
	Example      Example

	subject, detail string
	fingerprint     uint64 // of its places
}

// Effect is what kinds are ranked by: the instructions gained or lost, and one for each function, so that a change of equal size counts too.
func (k *Kind) Effect() int64 { return max(k.Instructions, -k.Instructions) + int64(len(k.Functions)) }

// A Tally collects kinds. It holds one example of each, and no diff. The zero value is empty.
type Tally struct{ kinds map[title]*Kind }

// Add counts the edits of a function. Its number must be greater than any before.
func (t *Tally) Add(function int, d Diff) {
	if t.kinds == nil {
		t.kinds = map[title]*Kind{}
	}
	for _, e := range d.edits {
		k := t.kinds[e.title]
		if k == nil {
			k = &Kind{subject: strings.Clone(e.subject), detail: strings.Clone(e.detail), Mixed: e.mixed}
			t.kinds[title{k.subject, k.detail}] = k
		}
		k.add(function, d.Rows, e)
	}
}

func (k *Kind) add(function int, rows []irdiff.Row, e edit) {
	if len(k.Functions) == 0 || k.Functions[len(k.Functions)-1] != function {
		k.Functions = append(k.Functions, function)
	}
	k.Places++
	k.Instructions += e.instructions
	if len(e.rows) > 0 {
		const prime = 0x100000001b3
		k.fingerprint = (k.fingerprint+uint64(function))*prime + uint64(e.rows[0])
	}
	if s := (size{e.clutter, len(e.rows), len(rows)}); k.Places == 1 || s.compare(k.Example.size) < 0 {
		k.Example = newExample(function, rows, e)
		k.Example.size = s
	}
}

// Kinds returns them by their effect, the greatest first, and the mixed ones last.
// Changes that are always made together on one line, such as two flags, are one kind.
func (t *Tally) Kinds() (kinds []*Kind) {
	var all []Kind
	for _, k := range t.kinds {
		all = append(all, *k)
	}
	slices.SortFunc(all, func(a, b Kind) int { return cmp.Compare(a.detail, b.detail) })
	type places struct {
		subject     string
		fingerprint uint64
	}
	together := map[places]*Kind{}
	for _, k := range all {
		where := places{k.subject, k.fingerprint}
		if first := together[where]; first != nil && k.subject != "" {
			first.Title += ", " + k.detail
			continue
		}
		k.Title = title{k.subject, k.detail}.String()
		together[where] = &k
		kinds = append(kinds, &k)
	}
	slices.SortFunc(kinds, byRank)
	return kinds
}

func byRank(a, b *Kind) int {
	switch {
	case a.Mixed && !b.Mixed:
		return 1
	case b.Mixed && !a.Mixed:
		return -1
	}
	return cmp.Or(cmp.Compare(b.Effect(), a.Effect()), cmp.Compare(b.Places, a.Places), cmp.Compare(a.Title, b.Title))
}
