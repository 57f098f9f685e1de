package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/workloads"
)

// pinned is the digest of all the results below, and the version that gives them.
const pinned = "8 8ee025d9422bcc23"

// Verdicts are cached by version, so one that changes without it would be served stale.
func TestVersionRisesWithTheVerdicts(t *testing.T) {
	digest := xxhash.New()
	for _, lines := range pairCases(t) {
		checker := interp.Checker{FollowCalls: true}
		for _, line := range lines[2:] {
			_, text, _ := strings.Cut(line, " ")
			fmt.Fprintf(digest, "%+v\n", checker.Check(oneLiner(t, "", lines[1]), oneLiner(t, "", text)))
		}
	}
	generate := workloads.Generate{Kind: "programs"}
	for _, path := range resolve(t, workloads.Spec{Name: generate.Kind, Generate: &generate}) {
		for _, f := range parse(t, path, read(t, path)).Funcs() {
			fmt.Fprintf(digest, "%+v\n", new(interp.Checker).Check(f, f.Clone()))
		}
	}
	if got := fmt.Sprintf("%d %016x", interp.Version, digest.Sum64()); got != pinned {
		t.Errorf("got %q, want %q; unless only the cases have changed, raise interp.Version, and then pin what this gives", got, pinned)
	}
}
