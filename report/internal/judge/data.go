package judge

import (
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
)

// Data is a verdict as JSON. Its keys are public.
type Data struct {
	Status     Status        `json:"status"`
	Verdict    string        `json:"verdict"`
	Notes      []string      `json:"notes"`
	Checks     []checkData   `json:"checks"`
	Removed    []Removal     `json:"removed,omitempty"`
	Accept     string        `json:"accept,omitempty"`
	Reduce     string        `json:"reduce,omitempty"`
	Comparison *compare.Data `json:"comparison"`
}

type checkData struct {
	Status     Status     `json:"status"`
	Subject    Subject    `json:"metric"`
	Of         metric.Key `json:"of,omitempty"` // the metric of a function's check
	Since      string     `json:"since,omitempty"`
	Workload   string     `json:"workload"`
	Pipeline   string     `json:"pipeline"`
	Module     string     `json:"module,omitempty"`
	Function   string     `json:"function,omitempty"`
	Base       int64      `json:"base"`
	Head       int64      `json:"head"`
	Limit      *float64   `json:"limit_percent"`
	Time       *Interval  `json:"time,omitempty"`
	Pass       string     `json:"pass,omitempty"`
	Remark     string     `json:"remark,omitempty"`
	Incomplete bool       `json:"incomplete,omitempty"`

	UnverifiedGain int64 `json:"unverified_gain,omitempty"` // by which Head is over the measured total

	Share float64 `json:"share_counted,omitempty"`
}

// Data returns the whole verdict, for encoding as JSON.
func (v *Verdict) Data() Data {
	checks := v.Checks()
	d := Data{
		Status: v.Status(), Verdict: v.Headline(), Notes: append([]string{}, v.notes()...), Checks: []checkData{},
		Removed: v.Removed, Accept: entries(withStatus(checks, Fail)), Reduce: v.reduction(), Comparison: new(v.sides[0].Data()),
	}
	for _, c := range checks {
		d.Checks = append(d.Checks, checkData{
			c.Status, c.Subject, c.functionMetric(), c.Pinned, c.Workload, c.Pipeline, c.Module, c.Function,
			c.Base, c.Head, compare.Finite(c.Limit), c.Interval, c.Pass, c.Remark, c.incomplete, c.unverifiedGain, c.share(),
		})
	}
	return d
}

// functionMetric returns the metric, where the subject does not say it.
func (c Check) functionMetric() metric.Key {
	if c.Subject == Function {
		return c.Metric
	}
	return ""
}

// CSV writes a row for each check.
func (v *Verdict) CSV(w io.Writer) error { return writeCSV(w, v.checksAndGaps()) }

func writeCSV(w io.Writer, checks []Check) error {
	rows := [][]string{{
		"status", "metric", "since", "workload", "pipeline", "module", "function", "pass", "remark",
		"base", "head", "limit_percent", "low_percent", "high_percent", "of", "incomplete", "unverified_gain",
	}}
	for _, c := range checks {
		row := []string{string(c.Status), string(c.Subject), c.Pinned, c.Workload, c.Pipeline, c.Module, c.Function, c.Pass, c.Remark}
		for i, cell := range row {
			row[i] = compare.Cell(cell)
		}
		low, high := "", ""
		if c.Interval != nil {
			low, high = fmt.Sprintf("%.3f", c.Interval.Low), fmt.Sprintf("%.3f", c.Interval.High)
		}
		row = append(row, fmt.Sprint(c.Base), fmt.Sprint(c.Head), strconv.FormatFloat(c.Limit, 'f', -1, 64), low, high)
		row = append(row, compare.Cell(string(c.functionMetric())), compare.Digits(1, c.incomplete), compare.Digits(c.unverifiedGain, c.unverifiedGain > 0))
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

type suite struct {
	XMLName  xml.Name   `xml:"testsuite"`
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Failure *message `xml:"failure"`
	Error   *message `xml:"error"`
	Skipped *message `xml:"skipped"`
}

type message struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each check.
func (v *Verdict) JUnit(w io.Writer) error {
	if v.Status() == Unjudged {
		return writeJUnit(w, v.checksAndGaps(), v.Headline())
	}
	return writeJUnit(w, v.checksAndGaps(), "")
}

func writeJUnit(w io.Writer, checks []Check, trouble string) error {
	s := suite{Name: "optbench gate"}
	if trouble != "" {
		s.Errors, s.Cases = 1, []testCase{{Class: "gate", Name: "judged", Error: &message{Message: text.Clip(trouble, 300), Text: text.Lines(trouble)}}}
	}
	for _, c := range checks {
		test := testCase{Class: c.series(), Name: c.what()}
		if c.Module != "" {
			test.Name += " " + text.Clean(strings.TrimSpace(c.Module+" "+c.Function))
		}
		if c.Subject == Input {
			test.Class = text.Clip(c.Workload, 60)
		}
		switch c.Status {
		case Fail:
			test.Failure, s.Failures = &message{c.sentence(), c.sentence() + "\n" + text.Clean(c.Remark)}, s.Failures+1
		case Unjudged, Undecided:
			test.Skipped, s.Skipped = &message{Message: cmp.Or(text.Clean(c.Remark), c.Status.words())}, s.Skipped+1
		}
		s.Cases = append(s.Cases, test)
	}
	s.Tests = len(s.Cases)
	body, err := xml.MarshalIndent(s, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, body)
	}
	return err
}

// share returns that of the workload which valgrind counted, or 0.
func (c Check) share() float64 {
	if c.of == nil {
		return 0
	}
	return c.of.Totals[c.Metric].Share
}
