package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/atomicfile"
	"github.com/optbench/optbench/internal/process"
)

// Available reports whether Slurm's commands can be run.
func Available() error {
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := process.Find("", program); err != nil {
			return fmt.Errorf("--on slurm needs Slurm's commands: %w", err)
		}
	}
	return nil
}

// A queue is Slurm's view of the jobs of one folder.
type queue struct {
	dir, name string
	cluster   string // if sbatch sent them to another than the default
	used      bool   // sbatch may have submitted something
}

// clusterFile names, in a queue's folder, the clusters that its jobs may be on. A later process needs that to cancel them.
const clusterFile = "cluster"

func queueOf(dir string) queue {
	cluster, _ := os.ReadFile(filepath.Join(dir, clusterFile)) // there is none for the default one
	return queue{dir: dir, name: fmt.Sprintf("optbench-%016x", xxhash.Sum64String(dir)), cluster: string(cluster)}
}

func (q *queue) setCluster(cluster string) error {
	if cluster == "" || cluster == q.cluster {
		return nil
	}
	q.cluster = cluster
	return atomicfile.Write(filepath.Join(q.dir, clusterFile), []byte(cluster))
}

// requestedClusters returns the clusters among which sbatch will choose, or "" for the default one.
func requestedClusters(options []string) string {
	clusters := cmp.Or(os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
	for i, word := range options {
		name, value, _ := strings.Cut(word, "=")
		if joined, short := strings.CutPrefix(word, "-M"); short {
			value = joined
		} else if name != "--clusters" && name != "--cluster" {
			continue
		}
		if value == "" && i+1 < len(options) {
			value = options[i+1]
		}
		clusters = value
	}
	return clusters
}

// An element names one task of one job array.
type element struct {
	job  string
	task int
}

type entry struct{ state, reason string }

const (
	stateRunning   = "RUNNING"
	stateCompleted = "COMPLETED"
)

// ended is false for a state that it does not know, since such a job leaves the queue in the end.
func (e entry) ended() bool {
	return slices.Contains([]string{
		stateCompleted, "BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
	}, e.state)
}

// submit returns the id of a new job array.
func (q *queue) submit(ctx context.Context, options []string, tasks []int, script string) (job string, err error) {
	// Of two options the later wins.
	args := slices.Concat(options, []string{
		"--parsable", "--job-name=" + q.name, "--array=" + ranges(tasks), "--chdir=" + q.dir, "--output=" + q.logPattern(), "--open-mode=append",
	})
	if q.cluster != "" {
		args = append(args, "--clusters="+q.cluster)
	} else if err := q.setCluster(requestedClusters(options)); err != nil { // now, in case this process never hears the answer
		return "", err
	}
	// If it were stopped halfway, the job could arrive after the request to cancel it.
	out, err := run(context.WithoutCancel(ctx), script, "sbatch", args...)
	q.used = true
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSpace(out), "\n") // a site's wrapper may print more
	job, cluster, _ := strings.Cut(lines[len(lines)-1], ";")
	if _, err := strconv.ParseUint(job, 10, 64); err != nil {
		return "", fmt.Errorf("sbatch printed %.200q, and no job id", out)
	}
	return job, q.setCluster(cluster)
}

// logPattern makes Slurm add its own messages, such as that time ran out, to the
// log that the script writes. With a backslash in it, no pattern can name that file.
func (q queue) logPattern() string {
	if strings.Contains(q.dir, `\`) {
		return os.DevNull
	}
	return strings.ReplaceAll(q.dir, "%", "%%") + "/%A_%a.log"
}

// ranges spells ascending numbers as in 0-3,7.
func ranges(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "-" + strconv.Itoa(numbers[last])
		}
		parts, first = append(parts, part), last+1
	}
	return strings.Join(parts, ",")
}

// selection returns the options that make squeue and scancel see only these jobs.
func (q queue) selection() []string {
	options := []string{"--name=" + q.name, "--user=" + strconv.Itoa(os.Getuid())}
	if q.cluster != "" {
		options = append(options, "--clusters="+q.cluster)
	}
	return options
}

func (q queue) list(ctx context.Context) (map[element]entry, error) {
	out, err := run(ctx, "", "squeue", append(q.selection(), "--all", "--array", "--states=all", "--noheader", "--format=%F|%K|%T|%r")...)
	entries := map[element]entry{}
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 4); len(fields) == 4 {
			if task, err := strconv.Atoi(fields[1]); err == nil {
				entries[element{fields[0], task}] = entry{fields[2], fields[3]}
			}
		}
	}
	return entries, err
}

// cancel returns once the jobs have ended, so that nothing writes to the folder any more.
func (q queue) cancel(ctx context.Context) error {
	const patience = time.Minute // Slurm kills after 30 seconds, unless KillWait says otherwise
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	_, refusal := run(ctx, "", "scancel", q.selection()...) // it also fails for a job that has just ended
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		entries, err := q.list(ctx)
		maps.DeleteFunc(entries, func(_ element, e entry) bool { return e.ended() })
		if err == nil && len(entries) == 0 {
			return nil
		}
		if err != nil || sleep(ctx, pause) != nil {
			return errors.Join(fmt.Errorf("jobs may be left, which `scancel --name=%s` ends", q.name), cmp.Or(refusal, err))
		}
	}
}

func run(ctx context.Context, input, program string, args ...string) (string, error) {
	const patience = 5 * time.Minute
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	command := process.Command{
		Words: append([]string{program}, args...), Env: slices.DeleteFunc(os.Environ(), interferes),
		Stdin: strings.NewReader(input), Detached: true,
	}
	out, err := command.Output(ctx)
	if err != nil {
		return "", fmt.Errorf("%s: %w", program, err)
	}
	return string(out), nil
}

// interferes reports whether a variable would hide jobs or their logs, or make a command wait.
func interferes(variable string) bool {
	return slices.ContainsFunc([]string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ERROR="}, func(prefix string) bool {
		return strings.HasPrefix(variable, prefix)
	})
}
