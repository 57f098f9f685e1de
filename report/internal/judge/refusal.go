package judge

import (
	"io"
	"strings"

	"github.com/optbench/optbench/report/internal/page"
)

// A Refusal is why the gate had nothing to judge. It prints in every format
// that a verdict does, so that CI never shows an empty or an old one.
type Refusal string

// Page returns the refusal as a document.
func (r Refusal) Page() *page.Page {
	p := new(page.Page)
	why, detail, _ := strings.Cut(string(r), "\n")
	p.Title("The gate cannot judge.")
	p.Paragraph(why)
	if detail != "" {
		p.Listing("", detail)
	}
	return p
}

// Data returns the refusal, for encoding as JSON.
func (r Refusal) Data() Data {
	return Data{Status: Unjudged, Verdict: "The gate cannot judge.", Notes: []string{string(r)}, Checks: []checkData{}}
}

// CSV writes one row.
func (r Refusal) CSV(w io.Writer) error {
	return writeCSV(w, []Check{{Status: Unjudged, Remark: string(r)}})
}

// JUnit writes one test case, which is an error.
func (r Refusal) JUnit(w io.Writer) error { return writeJUnit(w, nil, string(r)) }
