package report

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

const dateLayout = "2006-01-02 15:04"

var runsColumns = []text.Column{
	{Heading: "id", Right: true},
	{Heading: "started (UTC)"},
	{Heading: "label"},
	{Heading: "commit"},
	{Heading: "results", Right: true},
	{Heading: "failed", Right: true},
	{Heading: "took", Right: true},
	{Heading: "subject"},
}

// Runs prints a table of the finished runs, the newest last.
func Runs(ctx context.Context, w io.Writer, db *store.Store) error {
	runs, err := listRuns(ctx, db)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		_, err = io.WriteString(w, "No runs are stored yet.\n")
		return err
	}
	var rows [][]string
	for _, r := range runs {
		rows = append(rows, []string{
			fmt.Sprint(r.ID), r.Started.Format(dateLayout), r.Label, r.Where(),
			text.Count(r.Results), text.Count(r.Failed), r.Took(), r.remarks() + text.Clip(r.Subject, 60),
		})
	}
	_, err = io.WriteString(w, text.Table("", runsColumns, rows))
	return err
}

// RunsJSON prints the finished runs as a JSON array, the newest last.
func RunsJSON(ctx context.Context, w io.Writer, db *store.Store) error {
	runs, err := listRuns(ctx, db)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(runs)
}

// A listedRun is a run in a list. Its JSON keys are public, and so are kept
// apart from the store's own records.
type listedRun struct {
	ID        int64            `json:"id"`
	Label     string           `json:"label"`
	Started   time.Time        `json:"started"`
	Finished  time.Time        `json:"finished"`
	Commit    string           `json:"commit_sha"`
	Parents   []string         `json:"parents"`
	Subject   string           `json:"subject"`
	Dirty     bool             `json:"dirty"`
	Toolchain string           `json:"toolchain"`
	Codegen   string           `json:"codegen"`
	Machine   listedMachine    `json:"machine"`
	Workloads []listedWorkload `json:"workloads"`
	Pipelines []listedPipeline `json:"pipelines"`
	Results   int64            `json:"results"`
	Failed    int64            `json:"failed"`
	Pruned    bool             `json:"pruned"`
	Doubt     string           `json:"doubt,omitempty"`
	Parts     []listedPart     `json:"parts,omitempty"`
}

type listedPart struct {
	Shard   string        `json:"shard,omitempty"`
	Started time.Time     `json:"started"`
	Jobs    int           `json:"jobs"`
	Machine listedMachine `json:"machine"`
}

type listedMachine struct {
	Host        string `json:"host"`
	OS          string `json:"os"`
	Arch        string `json:"arch"`
	CPU         string `json:"cpu"`
	Cores       int    `json:"cores"`
	MemoryBytes int64  `json:"memory_bytes"`
}

type listedWorkload struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Synthetic bool   `json:"synthetic"`
	Digest    string `json:"digest"`
}

type listedPipeline struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
}

func listRuns(ctx context.Context, db *store.Store) ([]listedRun, error) {
	h, err := history.Load(ctx, db)
	if err != nil {
		return nil, err
	}
	runs := make([]listedRun, len(h.Runs))
	for i, run := range h.Runs {
		runs[i] = list(run)
	}
	return runs, nil
}

func list(run *history.Run) listedRun {
	r := listedRun{
		ID: run.ID, Label: run.Label, Started: run.Started, Finished: run.Finished,
		Commit: run.Commit.SHA, Parents: append([]string{}, run.Commit.Parents...), Subject: run.Commit.Subject, Dirty: run.Dirty,
		Toolchain: run.Toolchain, Codegen: run.Codegen, Machine: listedMachine(run.Machine), Pruned: run.Pruned,
		Doubt: run.Provenance.Doubt,
	}
	for i, p := range run.Parts {
		r.Parts = append(r.Parts, listedPart{"", p.Started, p.Jobs, listedMachine(p.Machine)})
		if p.Shard.Count > 0 {
			r.Parts[i].Shard = p.Shard.String()
		}
	}
	for _, w := range run.Workloads {
		r.Workloads = append(r.Workloads, listedWorkload{w.Name, w.Kind, w.Synthetic, fmt.Sprintf("%016x", w.Digest)})
	}
	for _, p := range run.Pipelines {
		r.Pipelines = append(r.Pipelines, listedPipeline{p.Name, p.Definition})
	}
	for _, s := range run.Series {
		r.Results += s.Functions
		r.Failed += s.Failed
	}
	return r
}

func (r listedRun) remarks() string {
	if r.Pruned {
		return "(pruned) "
	}
	return ""
}

// Where names the code that was measured.
func (r listedRun) Where() string {
	switch {
	case r.Commit == "":
		return "outside git"
	case r.Dirty:
		return text.SHA(r.Commit) + " dirty"
	}
	return text.SHA(r.Commit)
}

// Took spells the run's wall time.
func (r listedRun) Took() string { return text.Duration(r.Finished.Sub(r.Started).Nanoseconds()) }
