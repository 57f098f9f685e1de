package runner

import (
	"context"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/store"
)

// Describe returns all that a run of the session would record, apart from its results and its date.
func (s *Session) Describe() store.Run {
	commit, hello := s.watch.Commit, s.readers().Hello()
	run := store.Run{
		Label:  s.options.Label,
		Commit: store.Commit{SHA: commit.SHA, Parents: commit.Parents, Subject: commit.Subject, Time: commit.Time},
		Dirty:  s.watch.Dirty(), Provenance: s.provenance(),
		Config: s.config.Recorded(), Codegen: s.config.Codegen.String(),
		Toolchain: hello.Go, Worker: store.Worker{Hash: uint64(hello.Binary), Revision: hello.Revision, Modified: hello.Modified},
		Machine: host.Machine(), Jobs: s.jobs, Shard: s.options.Shard,
		Pipelines: s.pipelines, Skipped: s.skipped,
	}
	for _, c := range s.corpora {
		run.Workloads = append(run.Workloads, c.describe())
		if !strings.Contains(run.Toolchain, c.toolchain) {
			run.Toolchain += ", corpus " + c.toolchain
		}
	}
	for _, version := range s.watch.LLVMVersions() {
		run.Toolchain += ", LLVM " + version
	}
	return run
}

func (s *Session) provenance() conditions.Provenance {
	p := s.watch.Provenance()
	p.Counter, p.Baseline = s.host.Counter, s.options.Checkout.Baseline
	if slices.ContainsFunc(s.corpora, func(c *corpus) bool { return !c.IsIR() }) {
		p.SourceFolder = s.config.Dir
	}
	return p
}

// configTracked reports whether some repository tracks the config, which need not be the one that is measured.
func (s *Session) configTracked(ctx context.Context) bool {
	repo, err := git.Open(ctx, s.config.Dir)
	if err != nil {
		return false
	}
	path, inside := repo.Relative(filepath.Join(s.config.Dir, filepath.Base(s.config.Path)))
	return inside && len(repo.Tracked(ctx, ":(literal)"+path)) > 0
}

func (c *corpus) describe() store.Workload {
	var contents []byte
	for _, m := range c.modules {
		contents = append(contents, m.Name+"\x00"...)
		contents = binary.LittleEndian.AppendUint64(contents, m.Identity())
	}
	if c.recipe != nil {
		contents = binary.LittleEndian.AppendUint64(contents, c.recipe.Digest)
	}
	described := store.Workload{Name: c.Name, Kind: "files", Digest: xxhash.Sum64(contents)}
	switch {
	case len(c.Go) > 0:
		described.Kind = "go"
	case !c.IsIR():
		described.Kind = store.Sources
	case c.Generate != nil:
		described.Kind, described.Synthetic = "generate", true
	}
	return described
}
