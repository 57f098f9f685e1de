package config

import (
	"errors"
	"fmt"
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
	"--array", "--chdir", "--error", "--job-name", "--output", "--wait", "--wrap", "--test-only", "--quiet", "--help", "--usage", "--version",
}

const (
	ownLetters  = "aDeJoWQhV" // the short forms of ownOptions
	bareLetters = "HOsv"      // short options that take no value, so that another may follow in the same word
)

// ownOption returns the option of optbench's own that a word sets, or "". It reads
// the word as getopt does: a long option may be cut short, and short ones may be joined.
func ownOption(word string) string {
	name, _, _ := strings.Cut(word, "=")
	if strings.HasPrefix(name, "--") {
		for _, option := range ownOptions {
			if strings.HasPrefix(option, name) {
				return option
			}
		}
		return ""
	}
	letters, isOption := strings.CutPrefix(word, "-")
	letters = strings.TrimLeft(letters, bareLetters)
	if isOption && letters != "" && strings.Contains(ownLetters, letters[:1]) {
		return "-" + letters[:1]
	}
	return ""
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
		isValue := i > 0 && takesNextWord(c.Slurm.Sbatch[i-1])
		if err := validateSbatchWord(word, isValue); err != nil {
			return c.Blame(fmt.Sprintf("slurm.sbatch[%d]", i), err)
		}
	}
	return nil
}

func takesNextWord(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=")
}

func validateSbatchWord(word string, mayBeValue bool) error {
	name, _, _ := strings.Cut(word, "=")
	isOption := strings.HasPrefix(word, "-")
	switch {
	case word == "--", !isOption && !mayBeValue:
		return errors.New("sbatch takes only options here, such as --partition=short; a word with a comma needs quotes")
	case isOption && strings.Contains(name, " "):
		return errors.New("no shell splits this word; write an option as --name=value")
	case ownOption(word) != "":
		return fmt.Errorf("%s cannot be set, since optbench follows the job array itself", ownOption(word))
	}
	return nil
}
