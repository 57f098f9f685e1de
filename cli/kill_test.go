package cli_test

import (
	"bytes"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	kills    = flag.Int("kills", 6, "how many times TestKills kills optbench")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments at which it does")
)

const killConfig = `
workloads:
  - {name: scalar, generate: {kind: scalar, seed: %d, functions: 96}}
  - {name: small, files: [small.ll]}
pipelines:
  - {name: O1, passes: [O1]}
  - {name: O2, passes: [O2]}
  - {name: cat, command: [cat]}
`

// A killer runs optbench in a folder of its own, and kills it at random moments.
type killer struct {
	*testing.T
	dir     string
	random  *rand.Rand
	earlier []string // the snapshot of the run that must come to no harm
	killed  map[string]int
	left    int
}

// TestKills kills a run, a merge and a prune, each again and again until it gets to its end.
func TestKills(t *testing.T) {
	t.Parallel()
	k := &killer{T: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(*killSeed, 0)), killed: map[string]int{}, left: *kills}
	k.check(os.CopyFS(k.dir, os.DirFS(filepath.Join("testdata", "common"))), os.Mkdir(k.path("temp"), 0o777),
		os.WriteFile(k.path("earlier.yaml"), fmt.Appendf(nil, killConfig, 1), 0o666),
		os.WriteFile(k.path("c.yaml"), fmt.Appendf(nil, killConfig, 2), 0o666))
	k.run("run earlier.yaml --results earlier --label earlier --no-report")
	k.earlier = k.snapshot("earlier", 0)
	k.reset()
	runTime := k.run("run c.yaml --no-report")
	want := k.snapshot("results", 1)
	k.run("run c.yaml --shard 0/2 --results a")
	k.run("run c.yaml --shard 1/2 --results b")
	k.reset()
	mergeTime := k.run("merge a b --no-report")
	for round := 0; k.left > 0; round++ {
		k.reset()
		k.persist("run c.yaml --resume --no-report", runTime*3/4, want)
		if round%2 == 0 {
			k.reset()
			k.persist("merge a b --no-report", mergeTime, want)
		}
		if round%4 == 0 {
			k.run("run c.yaml --no-report") // so that the merged run is not the last, and can be pruned
			k.prune(mergeTime / 4)
		}
	}
	k.run("run small.yaml --no-report")
	left, err := os.ReadDir(k.path("temp"))
	if k.check(err); len(left) > 0 {
		t.Errorf("left in the temporary folder: %v", left)
	}
	t.Logf("killed: %v", k.killed)
}

func (k *killer) path(names ...string) string { return filepath.Join(k.dir, filepath.Join(names...)) }

func (k *killer) check(errs ...error) {
	k.Helper()
	if err := errors.Join(errs...); err != nil {
		k.Fatal(err)
	}
}

func (k *killer) copyResults(from, to string) {
	k.check(os.RemoveAll(k.path(to)), os.CopyFS(k.path(to), os.DirFS(k.path(from))))
}

func (k *killer) reset() { k.copyResults("earlier", "results") }

func (k *killer) snapshot(results string, position int) []string {
	k.Helper()
	lines, err := snapshot(k.Context(), k.path(results), position)
	k.check(err)
	return lines
}

func (k *killer) run(words string) time.Duration {
	start := time.Now()
	k.attempt(words, time.Hour)
	return time.Since(start)
}

// attempt reports whether the command was killed before its end.
func (k *killer) attempt(words string, after time.Duration) bool {
	var output bytes.Buffer
	cmd := exec.Command("optbench", strings.Fields(words)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = k.dir, &output, &output
	cmd.Env = append(os.Environ(), "TMPDIR="+k.path("temp"), "OPTBENCH_CACHE="+k.path("cache"), "GIT_CEILING_DIRECTORIES="+filepath.Dir(k.dir))
	k.check(cmd.Start())
	signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[k.random.IntN(4)]
	timer := time.AfterFunc(after, func() { _ = cmd.Process.Signal(signal) }) // it may have ended
	err := cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code > 0 && code != 130 || err != nil && timer.Stop() {
		k.Fatalf("optbench %s: %v\n%s", words, err, &output)
	}
	if timer.Stop(); err != nil {
		k.killed[strings.Fields(words)[0]+" "+signal.String()]++
		k.left--
	}
	k.awaitChildren()
	return err != nil
}

// awaitChildren finds them by their working folder, where the system shows that.
func (k *killer) awaitChildren() {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		alive := ""
		for _, link := range links {
			if dir, _ := os.Readlink(link); dir == k.dir {
				alive = link
			}
		}
		if alive == "" {
			return
		} else if time.Now().After(deadline) {
			k.Fatalf("%s has outlived optbench", alive)
		}
	}
}

func (k *killer) moment(within time.Duration) time.Duration {
	if k.left <= 0 {
		return time.Hour
	}
	return time.Duration(k.random.Int64N(int64(within)))
}

// persist repeats a command until it has added a run, which must be want.
func (k *killer) persist(words string, takes time.Duration, want []string) {
	for k.attempt(words, k.moment(takes)) && k.inspect() == 1 {
		takes += takes / 8 // so that it gets there, however busy the machine
	}
	if runs := k.inspect(); runs != 2 {
		k.Fatalf("after optbench %s there are %d runs", words, runs)
	}
	k.check(firstDifference(k.snapshot("results", 1), want))
}

func (k *killer) prune(takes time.Duration) {
	for ; k.attempt("prune --keep 1", k.moment(takes)); takes *= 2 {
		k.inspect()
	}
	k.inspect()
}

// inspect checks the database, and returns the number of runs in the view. It
// works on a copy, so that optbench meets the files just as they were left.
func (k *killer) inspect() int {
	k.copyResults("results", "inspected")
	db, err := sql.Open("sqlite3", k.path("inspected", "optbench.db"))
	k.check(err)
	var integrity, dangling, runs, short string
	k.check(db.QueryRow(`SELECT (SELECT group_concat(integrity_check) FROM pragma_integrity_check),
		(SELECT count(*) FROM pragma_foreign_key_check) + (SELECT count(*) FROM sample WHERE outcome_id NOT IN (SELECT id FROM outcome)),
		(SELECT count(DISTINCT run_id) FROM results),
		(SELECT count(*) FROM (SELECT count(*) AS n, run_id AS run FROM results GROUP BY run_id)
			WHERE n != (SELECT sum(functions) FROM series JOIN tally ON series_id = id WHERE run_id = run))`).
		Scan(&integrity, &dangling, &runs, &short), db.Close())
	if integrity != "ok" || dangling != "0" || short != "0" {
		k.Fatalf("integrity: %s; dangling references: %s; runs that are not whole: %s", integrity, dangling, short)
	}
	k.check(firstDifference(k.snapshot("inspected", 0), k.earlier))
	n, err := strconv.Atoi(runs)
	k.check(err)
	return n
}
