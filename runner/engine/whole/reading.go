package whole

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// read has the output at path read, unless a stored run has read the very same.
// It reports whether one had.
func (p *Pipeline) read(ctx context.Context, job engine.Job, m *engine.Module, path string) (records store.Batch, known bool, err error) {
	reading := p.readingOf(ctx, m, path)
	for _, key := range []uint64{reading, p.withCompiler(ctx, reading)} {
		if job.Stored() && key != 0 {
			if records, known, err = job.Cache.Reading(ctx, m.Name, key); known || err != nil {
				return records, known, err
			}
		}
	}
	records, err = p.Reader.Read(ctx, job, m, path)
	unsized := func(r store.Result) bool { return r.NoSize != "" }
	llcFailed := len(p.Config.Codegen.LLC) > 0 && p.Written.Output == config.IR && slices.ContainsFunc(records.Results, unsized) // perhaps by bad luck
	if slices.ContainsFunc(records.Results, func(r store.Result) bool { return r.Status.Failed() }) {
		reading = p.withCompiler(ctx, reading)
	}
	if err == nil && !llcFailed {
		records.Modules[0].Reading = reading
	}
	return records, false, err
}

// withCompiler narrows a reading to this pipeline, or returns 0. Another may make the same wrong output with another pass.
func (p *Pipeline) withCompiler(ctx context.Context, reading uint64) uint64 {
	p.identified.Do(func() { p.compiler = p.Host.Digest(ctx, p.Compilers) })
	if reading == 0 || p.compiler == "" {
		return 0
	}
	return xxhash.Sum64String(fmt.Sprintf("%x %s %q %q", reading, p.compiler, p.Written.Passes, p.Written.Command))
}

// readingOf digests an output with all else that its results depend on. It returns 0 if that cannot be done.
func (p *Pipeline) readingOf(ctx context.Context, m *engine.Module, path string) uint64 {
	p.digested.Do(func() { p.digest = p.Host.Digest(ctx, p.Readers) })
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || p.digest == "" {
		return 0 // the reader says what is wrong
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return 0
	}
	written, cfg := p.Written, p.Config
	return xxhash.Sum64String(fmt.Sprintf("%x %t %x %s %q %q %q %t %s %s", m.Identity(), m.Source != nil, protocol.ContentDigest(data), p.digest,
		written.Output, written.Assemble, written.Exports, cfg.Check, cfg.Optnone, cfg.Codegen))
}
