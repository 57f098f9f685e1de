// Package config reads the YAML file that says what a run measures.
//
// Viper lays the settings over their defaults, and decodes them. It cannot do its
// other two jobs here. Reading a file, it lowercases keys, splits them at dots,
// guesses the types of scalars and forgets where each was written. So the YAML
// tree is first checked against the [Config] type, which gives every mistake a
// line and a column. And it would take a variable for one string, and merge a
// map with the file's, where ours are checked YAML that replaces its key whole.
//
// To add a key, add a field with a json tag, and its rule in validate.go.
// It gets its OPTBENCH_* variable from that tag. This package is the program's
// own part: the keys are promised, and its Go names are not.
package config

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
)

// A Config says what to measure.
type Config struct {
	Workloads []Workload `json:"workloads"`
	Pipelines []Pipeline `json:"pipelines"`
	Build     []string   `json:"build,omitempty"`  // run in the checkout before anything is measured
	Worker    []string   `json:"worker,omitempty"` // the program that runs passes; empty for this one
	Codegen   Codegen    `json:"codegen"`
	Check     bool       `json:"check"`
	Timeout   Duration   `json:"timeout"`
	Optnone   Optnone    `json:"optnone"`

	Count       Count    `json:"count,omitempty"`
	CountBudget Duration `json:"count_budget,omitempty"` // roughly what valgrind may spend on a workload

	Gate  Gate   `json:"gate,omitzero"`
	Slurm Slurm  `json:"slurm,omitzero"`
	Jobs  int    `json:"jobs,omitempty"`  // 0 is one for each core
	Cache string `json:"cache,omitempty"` // absolute; "" is the user's cache folder

	Path     string   `json:"-"` // of the file, as it was given
	Dir      string   `json:"-"` // absolute; what paths in the file are relative to
	Warnings []string `json:"-"`

	// Home, if set, is what [Folder] stands for in place of Dir. It may begin with [Repo].
	Home string `json:"-"`

	places places
}

// A Workload is a named set of functions, from exactly one source.
type Workload struct {
	Name     string    `json:"name"`
	Go       []string  `json:"go,omitempty"`
	Files    []string  `json:"files,omitempty"`
	Sources  []string  `json:"sources,omitempty"`
	Generate *Generate `json:"generate,omitempty"`
	Program  *Program  `json:"program,omitempty"`
}

// Generate describes a synthetic workload.
type Generate struct {
	Kind      string `json:"kind"`
	Seed      int64  `json:"seed"`
	Functions int    `json:"functions"`
}

// Load reads the file at path, and applies the OPTBENCH_* variables among
// environ, which has the form of [os.Environ].
func Load(path string, environ []string) (*Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the config: %w", err)
	}
	defer func() { _ = file.Close() }() // nothing was written
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading the config: %w", err)
	}
	return Parse(path, data, environ)
}

// Parse is like [Load], for a file at path that holds data.
func Parse(path string, data []byte, environ []string) (*Config, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	c := &Config{Path: path, Dir: dir, places: places{}}
	checked, err := c.places.read(path, data, "", reflect.TypeFor[Config]())
	if err != nil {
		return nil, err
	}
	v := viper.New()
	v.SetDefault("codegen", "amd64")
	v.SetDefault("check", true)
	v.SetDefault("timeout", "60s")
	v.SetDefault("count", string(CountAuto))
	v.SetDefault("count_budget", "30s")
	v.SetDefault("gate.rounds", 8)
	v.SetDefault("gate.time_budget", "30s")
	v.SetDefault("slurm.shards", 8)
	v.SetDefault("slurm.retries", 2)
	v.SetDefault("optnone", string(SkipOptnone))
	settings, isMap := checked.(map[string]any)
	if !isMap { // the file is empty
		settings = map[string]any{}
	}
	if err := c.override(settings, environ); err != nil {
		return nil, err
	}
	if err := v.MergeConfigMap(settings); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := v.UnmarshalExact(c, strictly); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.Cache != "" && !filepath.IsAbs(c.Cache) {
		if c.places["cache"].source == c.places[""].source { // a variable is relative to the current folder
			c.Cache = filepath.Join(dir, c.Cache)
		} else if c.Cache, err = filepath.Abs(c.Cache); err != nil {
			return nil, err
		}
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return c, nil
}

func strictly(dc *mapstructure.DecoderConfig) {
	dc.TagName = "json"
	dc.WeaklyTypedInput = false
	dc.DecodeHook = mapstructure.TextUnmarshallerHookFunc()
}

// Blame returns cause as an error at the place where a key was written.
// The key is a path, such as "pipelines[1].passes[0]".
func (c *Config) Blame(key string, cause error) error { return c.places.find(key).blame(cause) }

// Recorded returns the config with its defaults and overrides, as JSON, which is
// YAML too. It leaves out the keys that change no result.
func (c *Config) Recorded() string {
	recorded := *c
	recorded.Jobs, recorded.Cache = 0, ""
	recorded.Count, recorded.CountBudget = "", 0 // a run records the counter that it got
	recorded.Gate, recorded.Slurm = Gate{}, Slurm{}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(recorded) // every field encodes
	return text.String()
}
