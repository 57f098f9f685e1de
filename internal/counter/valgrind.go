package counter

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/process"
)

// Patience stretches the timeout of work that runs under valgrind.
const Patience = 100

// ValgrindVersion returns that of the one on PATH.
func ValgrindVersion(ctx context.Context) (string, error) {
	banner, err := process.Command{Words: []string{"valgrind", "--version"}}.Output(ctx)
	return strings.TrimSpace(strings.TrimPrefix(string(banner), "valgrind-")), err
}

// A Tool is one of valgrind's, with its options.
type Tool []string

// The tools.
var (
	// Flat counts all that a command does, and is the quickest.
	Flat = Tool{"cachegrind", "--cache-sim=no", "--trace-children=yes"}
	// Calls also follows calls.
	Calls = Tool{"callgrind", "--separate-recs=1", "--trace-children=yes"}
	// OnRequest counts only what [Toggle] and [Dump] ask for.
	OnRequest = Tool{"callgrind", "--separate-recs=1", "--collect-atstart=no", "--combine-dumps=yes"}
)

const (
	profilePrefix = ".optbench-profile."
	logPrefix     = ".optbench-valgrind."
)

// Words returns those that go before a command, for the tool to leave its profiles in a folder.
func (t Tool) Words(dir string) []string {
	eachProcess := func(prefix string) string { return strings.ReplaceAll(filepath.Join(dir, prefix), "%", "%%") + "%p" }
	return slices.Concat(
		[]string{"valgrind", "--command-line-only=yes", "--quiet", "--vgdb=no", "--tool=" + t[0]}, t[1:],
		[]string{"--log-file=" + eachProcess(logPrefix), fmt.Sprintf("--%s-out-file=%s", t[0], eachProcess(profilePrefix)), "--"})
}

// Steady are variables that make some runtimes repeat their work exactly. Go's
// collector and signals go by the clock, and Python seeds its hashes by chance.
var Steady = []string{"GOGC=off", "GOMEMLIMIT=4GiB", "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1", "PYTHONHASHSEED=0"}

// Complaint returns the start of what valgrind itself said in a folder, other than warnings.
func Complaint(dir string) string {
	const most = 3
	var lines []string
	for _, path := range filesWith(dir, logPrefix) {
		text, _ := os.ReadFile(path) // it only adds to a message
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "warning:") && len(lines) < most {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, " ")
}

func filesWith(dir, prefix string) (paths []string) {
	entries, _ := os.ReadDir(dir) // then there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
