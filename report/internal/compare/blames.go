package compare

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
)

// A Blame is a row of the table of growth by pass. Its JSON keys are public.
type Blame struct {
	Pass         string `json:"name"`
	Functions    int64  `json:"functions"`
	Instructions int64  `json:"instructions"` // gained
	CodeBytes    int64  `json:"code_bytes"`
}

// The rows that are no passes.
const (
	unknownPass    = "(pass not known)"
	otherFunctions = "(all other functions)"
)

func (b *Blame) add(functions, instructions, codeBytes int64) {
	b.Functions += functions
	b.Instructions += instructions
	b.CodeBytes += codeBytes
}

// Charges divides the instructions that a function gained among passes. What it got
// from its callees goes to its own pass, and so does all of it if its trace has no counts.
func (f *Function) Charges() []blame.Charge {
	charges := []blame.Charge{{Pass: f.Pass}}
	if f.Account != nil {
		charges = slices.Clone(f.Account.Charges)
	}
	charges[0].Instructions = f.Instructions.Delta()
	for _, other := range charges[1:] {
		charges[0].Instructions -= other.Instructions
	}
	others := slices.DeleteFunc(charges[1:], func(c blame.Charge) bool { return c.Instructions == 0 })
	return charges[:1+len(others)]
}

// Blames returns the passes of the functions that grew, the costliest first, and then the
// rest of the change, so that the rows add up to the totals. There are none if no pass is known.
func (s *Series) Blames() (blames []Blame) {
	unknown := s.grown
	unknown.Pass = unknownPass
	for _, f := range s.Functions {
		if !f.Grew() || f.Pass == "" {
			continue
		}
		unknown.add(-1, -f.Instructions.Delta(), -f.CodeBytes.Delta())
		codeBytes := f.CodeBytes.Delta() // which only the output has, so they are not divided
		for _, charge := range f.Charges() {
			at := slices.IndexFunc(blames, func(b Blame) bool { return b.Pass == charge.Pass })
			if at < 0 {
				at, blames = len(blames), append(blames, Blame{Pass: charge.Pass})
			}
			blames[at].add(1, charge.Instructions, codeBytes)
			codeBytes = 0
		}
	}
	if len(blames) == 0 {
		return nil
	}
	slices.SortStableFunc(blames, func(a, b Blame) int {
		return cmp.Or(cmp.Compare(b.Instructions, a.Instructions), cmp.Compare(b.CodeBytes, a.CodeBytes))
	})
	if unknown.Functions > 0 {
		blames = append(blames, unknown)
	}
	others := s.TotalBlame()
	others.Pass = otherFunctions
	others.add(-s.grown.Functions, -s.grown.Instructions, -s.grown.CodeBytes)
	if others.Instructions != 0 || others.CodeBytes != 0 {
		blames = append(blames, others)
	}
	return blames
}

// TotalBlame returns what the rows of [Series.Blames] add up to.
func (s *Series) TotalBlame() Blame {
	return Blame{"total", s.Compared, s.Totals[metric.Instructions].Delta(), s.Totals[metric.CodeBytes].Delta()}
}

// blames is cut here, since a table that is cut when it is printed would no longer add up.
func (c *Comparison) blames() page.Table {
	const mostPasses = 12
	t := page.Table{Heading: "Growth by pass", Columns: []page.Column{
		prose("series"), name("pass"), number("functions"), number("instructions"), number("code bytes"),
	}}
	for _, s := range c.Series {
		rows := s.Blames()
		passes := slices.IndexFunc(append(rows, Blame{Pass: otherFunctions}), func(b Blame) bool { return b.Pass == unknownPass || b.Pass == otherFunctions })
		if passes > mostPasses+1 {
			rest := Blame{Pass: "(" + text.Count(int64(passes-mostPasses)) + " more passes)"}
			for _, b := range rows[mostPasses:passes] {
				rest.add(b.Functions, b.Instructions, b.CodeBytes)
			}
			rows = slices.Replace(rows, mostPasses, passes, rest)
		}
		if len(rows) > 1 {
			rows = append(rows, s.TotalBlame())
		}
		for _, b := range rows {
			t.Rows = append(t.Rows, []string{s.Name(), b.Pass, text.Count(b.Functions), signed(b.Instructions), signed(b.CodeBytes)})
		}
	}
	return t
}
