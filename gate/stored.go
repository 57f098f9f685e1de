package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/provenance"
	"github.com/optbench/optbench/store"
)

// reusable returns the latest run that has what measuring a commit now would give, and keeps it from being pruned.
// session is the commit's, if it is built. That settles what could otherwise only be foreseen.
// If the commit has runs and none will do, the side says what is wrong with the likeliest.
func (t *tracker) reusable(ctx context.Context, r request, session *runner.Session) side {
	if run, found := t.recorded[r.sha]; found && run.Config == r.config.Recorded() {
		return side{run: run, session: session, reused: t.hold(ctx, run) == nil}
	}
	s, toldOfClean := side{session: session}, false
	for _, run := range slices.Backward(t.stored) {
		if run.Commit.SHA != r.sha || run.Dirty || run.Pruned {
			continue
		}
		flaw := t.flawOf(run, r, session)
		if flaw == "" && t.hold(ctx, run) == nil {
			return side{run: run, session: session, reused: true}
		}
		clean := run.Provenance.Doubt == ""
		if flaw != "" && (s.passedOver == "" || (clean && !toldOfClean)) {
			s.passedOver = fmt.Sprintf("Run %d of the base was not used, since %s.", run.ID, flaw)
			toldOfClean = clean
		}
	}
	return s
}

// flawOf says why measuring the commit of a stored run might now give other results, if it might.
func (t *tracker) flawOf(run store.Run, r request, session *runner.Session) string {
	stored := run.Conditions()
	stored.Doubt = t.unlessTrusted(stored.Doubt)
	if doubt := cmp.Or(stored.Doubt, t.doubtOfGo(r.config)); doubt != "" {
		return doubt
	}
	var wanted *conditions.Record
	if session == nil {
		wanted = t.foresee(run, r)
	} else {
		wanted = new(session.Describe()).Conditions()
		wanted.Doubt = t.unlessTrusted(wanted.Doubt)
	}
	// It may have more workloads than are wanted.
	maps.DeleteFunc(stored.Corpus, func(workload string, _ uint64) bool {
		_, isWanted := wanted.Corpus[workload]
		return !isWanted
	})
	workingTree := new(t.corpus.Describe()).Conditions()
	aspects := conditions.ToReuse
	if len(r.config.Gate.LimitedCounts()) > 0 {
		aspects = slices.Concat(aspects, conditions.ToReuseCounts)
	}
	if what := cmp.Or(stored.Difference(wanted, aspects...), stored.Difference(workingTree, conditions.Installation)); what != "" {
		return "the " + what + " changed"
	}
	return ""
}

// unlessTrusted drops the one doubt that the user has overruled.
func (t *tracker) unlessTrusted(doubt string) string {
	if doubt == conditions.KeptProducts && t.Keep != "" {
		return ""
	}
	return doubt
}

// foresee returns the conditions under which the commit of a stored run would be measured now.
func (t *tracker) foresee(run store.Run, r request) *conditions.Record {
	wanted := t.corpus.Describe()
	wanted.Commit, wanted.Dirty = run.Commit, false
	wanted.Config = r.config.Recorded()
	own := wanted.Provenance
	wanted.Provenance = provenance.Refresh(run.Provenance, t.repo.Root, git.Environ())
	wanted.Provenance.SourceFolder, wanted.Provenance.Counter = own.SourceFolder, own.Counter
	for i, f := range wanted.Provenance.Files {
		if f.Name == conditions.OwnWorker && t.buildsOwnWorker(r.config) {
			wanted.Provenance.Files[i] = conditions.File{Name: f.Name, Origin: t.golang.originOfProgram()}
		}
	}
	return wanted.Conditions()
}
