package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Slurm says how `run --on slurm` splits and submits a run.
type Slurm struct {
	Shards  int      `json:"shards"`
	Retries int      `json:"retries"`          // for each shard
	Sbatch  []string `json:"sbatch,omitempty"` // further options, such as --partition=short
}

// ownOptions are those of sbatch that optbench sets, or that would keep it from following the job.
var ownOptions = []string{
	"-a", "--array", "-D", "--chdir", "-e", "--error", "-J", "--job-name", "-o", "--output", "-W", "--wait", "--wrap", "--test-only",
}

func (c *Config) validateSlurm() error {
	const mostShards, mostRetries = 10_000, 100
	switch s := c.Slurm; {
	case s.Shards < 1 || s.Shards > mostShards:
		return c.Blame("slurm.shards", fmt.Errorf("shards must be from 1 to %d", mostShards))
	case s.Retries < 0 || s.Retries > mostRetries:
		return c.Blame("slurm.retries", fmt.Errorf("retries must be from 0 to %d", mostRetries))
	}
	for i, word := range c.Slurm.Sbatch {
		var err error
		switch name, _, _ := strings.Cut(word, "="); {
		case !strings.HasPrefix(word, "-") && (i == 0 || !takesNextWord(c.Slurm.Sbatch[i-1])), word == "--":
			err = errors.New("sbatch takes only options here, such as --partition=short; a word with a comma needs quotes")
		case strings.HasPrefix(word, "-") && strings.Contains(name, " "):
			err = errors.New("no shell splits this word; write an option as --name=value")
		case slices.Contains(ownOptions, name):
			err = fmt.Errorf("%s cannot be set, since optbench follows the job array itself", name)
		}
		if err != nil {
			return c.Blame(fmt.Sprintf("slurm.sbatch[%d]", i), err)
		}
	}
	return nil
}

func takesNextWord(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=")
}
