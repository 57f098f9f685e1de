package command

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// read has the output at path read, unless a stored run has read the very same.
// It reports whether one had.
func (e *Engine) read(ctx context.Context, job engine.Job, m *engine.Module, path string) (records store.Batch, known bool, err error) {
	reading := e.readingOf(ctx, m, path)
	if job.Cache != nil && reading != 0 {
		if records, known, err = job.Cache.Reading(ctx, m.Name, reading); known || err != nil {
			return records, known, err
		}
	}
	records, err = e.reader.Read(ctx, job, m, path)
	unsized := func(r store.Result) bool { return r.NoSize != "" }
	llcFailed := len(e.config.Codegen.LLC) > 0 && !e.format.Foreign && slices.ContainsFunc(records.Results, unsized) // perhaps by bad luck
	if err == nil && !llcFailed {
		records.Modules[0].Reading = reading
	}
	return records, false, err
}

// readingOf digests an output with all else that its results depend on. It returns 0 if that cannot be done.
func (e *Engine) readingOf(ctx context.Context, m *engine.Module, path string) uint64 {
	e.digested.Do(func() { e.readers = e.host.Digest(ctx, e.format.Commands(e.config, e.pipeline)) })
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || e.readers == "" {
		return 0 // the reader says what is wrong
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return 0
	}
	p, cfg := e.pipeline, e.config
	return xxhash.Sum64String(fmt.Sprintf("%x %t %x %s %q %q %q %t %s %s", m.Identity(), m.Source != nil, protocol.ContentDigest(data), e.readers,
		p.Output, p.Assemble, p.Exports, cfg.Check, cfg.Optnone, cfg.Codegen))
}
