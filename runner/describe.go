package runner

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/store"
)

// describe returns all that is recorded of a run apart from its results.
func (s *session) describe() (store.Run, error) {
	text, err := effectiveText(*s.config)
	hello := s.slots[0].launcher.first
	run := store.Run{
		Label: s.options.Label, Started: s.started, Commit: s.checkout.Commit, Dirty: s.checkout.Dirty,
		Config: text, Toolchain: hello.Go, Machine: host.Machine(), Codegen: s.config.Codegen.String(), Jobs: len(s.slots),
		Worker:  store.Worker{Hash: uint64(hello.Binary), Revision: hello.Revision, Modified: hello.Modified},
		Skipped: s.skipped, Shard: s.options.Shard,
	}
	for _, c := range s.corpora {
		run.Workloads = append(run.Workloads, c.describe())
		if !strings.Contains(run.Toolchain, c.toolchain) {
			run.Toolchain += ", corpus " + c.toolchain
		}
	}
	for _, tool := range s.tools {
		run.Toolchain += ", " + tool
	}
	for _, e := range s.engines {
		run.Pipelines = append(run.Pipelines, e.pipelines()...)
	}
	position := func(p store.Pipeline) int {
		return slices.IndexFunc(s.config.Pipelines, func(c config.Pipeline) bool { return c.Name == p.Name })
	}
	slices.SortFunc(run.Pipelines, func(a, b store.Pipeline) int { return position(a) - position(b) })
	return run, err
}

// effectiveText returns the config with its defaults and overrides, as JSON,
// which is YAML too. It leaves out the keys that change no result.
func effectiveText(cfg config.Config) (string, error) {
	cfg.Jobs, cfg.Cache, cfg.Gate, cfg.Slurm = 0, "", config.Gate{}, config.Slurm{}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(cfg)
	return text.String(), err
}

func (c *corpus) describe() store.Workload {
	var contents []byte
	for _, m := range c.modules {
		contents = binary.LittleEndian.AppendUint64(append(append(contents, m.name...), 0), uint64(m.file.Digest))
	}
	described := store.Workload{Name: c.Name, Kind: "files", Digest: xxhash.Sum64(contents)}
	switch {
	case len(c.Go) > 0:
		described.Kind = "go"
	case c.Generate != nil:
		described.Kind, described.Synthetic = "generate", true
	}
	return described
}
