package changes

import (
	"slices"

	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/listing"
)

// A Diff is the two listings of a function side by side, and the edits between them.
type Diff struct {
	Rows  []irdiff.Row
	edits []edit
}

// An edit is one change in one place.
type edit struct {
	title
	rows         []int // of the diff, in order
	instructions int64 // gained
	mixed        bool
	focus        string // the word in its line that it is about, if there is one
	clutter      int    // how poor an example it makes: what else changed in its rows, or what is missing from them
}

// A title says what an edit does. One that changes a line in place has the line's operation for its subject.
type title struct{ subject, detail string }

func (t title) String() string {
	if t.subject == "" {
		return t.detail
	}
	return t.subject + ": " + t.detail
}

// A row is one of a diff that is not equal, with its lines parsed.
type row struct {
	irdiff.Row
	at         int // in the diff
	position   int // the same, without blank lines
	base, head listing.Line
}

// came and went report whether only one side has the row's line, anywhere.
func (r *row) came() bool { return r.Kind == irdiff.Inserted && !r.Moved }
func (r *row) went() bool { return r.Kind == irdiff.Deleted && !r.Moved }

// altered reports whether both sides have the line, and it differs.
func (r *row) altered() bool { return !r.came() && r.Kind != irdiff.Deleted && r.Base != r.Head }

// follows reports whether nothing but blank lines stands between the rows.
func (r *row) follows(before *row) bool { return before.position+1 == r.position }

// line returns the head's if there is one.
func (r *row) line() listing.Line {
	if r.Kind == irdiff.Deleted {
		return r.base
	}
	return r.head
}

// gain returns the instructions that the row adds.
func (r *row) gain() int64 {
	switch {
	case r.came() && r.head.Instruction:
		return 1
	case r.went() && r.base.Instruction:
		return -1
	}
	return 0
}

// Compare finds the edits between two listings. One is empty if its side lacks the function.
func Compare(base, head string) Diff {
	d := Diff{Rows: irdiff.Compare(base, head)}
	baseSyntax, headSyntax := listing.SyntaxOf(base), listing.SyntaxOf(head)
	var rows []*row
	position := 0
	for at, r := range d.Rows {
		if r.Base != "" || r.Head != "" {
			position++
		}
		if r.Kind != irdiff.Equal {
			rows = append(rows, &row{r, at, position, baseSyntax.Parse(r.Base, nil), headSyntax.Parse(r.Head, nil)})
		}
	}
	switch {
	case len(rows) == 0:
		d.edits = []edit{{title: title{detail: "the listing is the same; counts, metadata or what it refers to differ"}, mixed: true}}
	case base == "":
		d.edits = []edit{editOf("only the head has the function", rows)}
	case head == "":
		d.edits = []edit{editOf("only the base has the function", rows)}
	default:
		d.edits = editsOf(rows, headSyntax)
	}
	return d
}

func editOf(detail string, rows []*row) edit {
	e := edit{title: title{detail: detail}}
	for _, r := range rows {
		e.rows = append(e.rows, r.at)
		e.instructions += r.gain()
	}
	return e
}

func editsOf(all []*row, syntax listing.Syntax) (edits []edit) {
	var rows, padding []*row
	for _, r := range all {
		if operation := r.line().Operation; operation == listing.Padding {
			padding = append(padding, r)
		} else if operation != "" {
			rows = append(rows, r)
		}
	}
	groups := groupByPlace(rows)
	if syntax == listing.IR {
		groups = groupByUse(rows)
	}
	explained := map[*row]bool{}
	for _, group := range groups {
		edits = append(edits, rewriteOf(group))
		for _, r := range group {
			explained[r] = true
		}
	}
	var effects []edit // which any rewrite would explain
	for _, r := range rows {
		if !r.altered() {
			continue
		}
		inLine := qualifierEdits(r)
		detail, telling := operandChange(r, syntax)
		clutter := len(inLine) + min(len(detail), 1)
		switch {
		case detail == "" || explained[r]:
		case telling:
			inLine = append(inLine, edit{title: title{r.head.Operation, detail}, rows: []int{r.at}})
		default:
			effects = append(effects, edit{title: title{detail: detail}, rows: []int{r.at}, clutter: clutter})
		}
		for _, e := range inLine {
			e.clutter = clutter
			edits = append(edits, e)
		}
	}
	if len(groups) == 0 {
		if moves := movesOf(rows); len(moves) > 0 {
			effects = moves
		}
		edits = append(edits, effects...)
	}
	if len(padding) > 0 { // it follows from any change of length
		e := editOf("other padding", padding)
		e.mixed = true
		edits = append(edits, e)
	}
	if len(edits) == 0 {
		edits = append(edits, editOf("only the layout of the listing differs", all))
	}
	return edits
}

// movesOf returns an edit for each line that moved, or one for all if whole blocks did.
func movesOf(rows []*row) (edits []edit) {
	moved := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !r.Moved })
	if slices.ContainsFunc(moved, func(r *row) bool { return r.line().Operation == listing.Label }) {
		return []edit{editOf("blocks are in another order", moved)}
	}
	origins := map[string]int{}
	for _, r := range moved {
		if r.Kind == irdiff.Deleted {
			origins[r.Base] = r.at
		}
	}
	for _, r := range moved {
		if r.Kind == irdiff.Inserted {
			from := origins[r.Base]
			edits = append(edits, edit{title: title{detail: "an instruction moves"}, rows: []int{min(from, r.at), max(from, r.at)}})
		}
	}
	return edits
}
