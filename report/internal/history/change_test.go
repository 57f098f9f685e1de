package history

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// events returns the change points and breaks of 40 commits, whose totals rise by a fifth at commit 20.
func events(m metric.Key, edit func(run *Run, after bool)) map[int]string {
	random := rand.New(rand.NewPCG(1, 2))
	var runs []*Run
	for i := range 40 {
		instructions := int64(1e6 + i + i/20*2e5)
		values := metric.Values{metric.Instructions: instructions, metric.CompileTime: instructions + random.Int64N(4e4)}
		run := &Run{
			Run: store.Run{
				ID: int64(i + 1), Commit: store.Commit{SHA: fmt.Sprint(i), Parents: []string{fmt.Sprint(i - 1)}},
				Workloads: []store.Workload{{Name: "w"}},
			},
			Series: []store.Series{seriesOf(values)},
		}
		edit(run, i >= 20)
		runs = append(runs, run)
	}
	found := map[int]string{}
	for i, p := range New(runs).Trends(store.Workload{Name: "w"}, "p")[m].Points {
		if p.Shift != 0 {
			found[i] = fmt.Sprintf("%+.1f", p.Shift)
		}
		if p.Break != "" {
			found[i] += p.Break
		}
	}
	return found
}

func TestOnlyACommitsOwnStepIsAChangePoint(t *testing.T) {
	config := func(tracked bool) func(*Run, bool) {
		return func(r *Run, after bool) {
			r.Config, r.ConfigTracked = fmt.Sprintf(`{"pipelines": [{"name": "p", "passes": ["%t"]}]}`, after), tracked
		}
	}
	for name, c := range map[string]struct {
		edit        func(*Run, bool)
		count, time string
	}{
		"nothing":          {func(*Run, bool) {}, "+0.2", "+0.2"},
		"machine":          {func(r *Run, after bool) { r.Machine.CPU = fmt.Sprint(after) }, "+0.2", "machine"},
		"toolchain":        {func(r *Run, after bool) { r.Toolchain = fmt.Sprint(after) }, "toolchain", "toolchain"},
		"corpus":           {func(r *Run, _ bool) { r.Workloads[0].Digest = uint64(r.ID-1) / 20 }, "corpus", "corpus"},
		"own worker":       {func(r *Run, _ bool) { r.Worker.Revision = r.Commit.SHA }, "+0.2", "+0.2"},
		"installed worker": {func(r *Run, after bool) { r.Worker.Revision = fmt.Sprint(after) }, "worker", "worker"},
		"tracked config":   {config(true), "+0.2", "+0.2"},
		"untracked config": {config(false), "config", "config"},
	} {
		for m, want := range map[metric.Key]string{metric.Instructions: c.count, metric.CompileTime: c.time} {
			if got := events(m, c.edit); !maps.Equal(got, map[int]string{20: want}) {
				t.Errorf("%s, %s: got %v, want %s at 20", name, m, got, want)
			}
		}
	}
}

func TestABranchIsSetAgainstItsParent(t *testing.T) {
	got := events(metric.Instructions, func(r *Run, _ bool) {
		switch r.Commit.SHA {
		case "30":
			r.Commit.Parents, r.Series[0] = []string{"10"}, seriesOf(metric.Values{metric.Instructions: 1e6})
		case "31":
			r.Commit.Parents = []string{"29"}
		}
	})
	if !maps.Equal(got, map[int]string{20: "+0.2"}) {
		t.Errorf("got %v", got)
	}
}
