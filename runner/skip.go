package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// skipUnreadable takes the modules that could not be read out of their workloads, and records them.
func (s *Session) skipUnreadable(faults map[*engine.Module]error) error {
	const told = 5
	for _, c := range s.corpora {
		first := len(s.skipped)
		for _, m := range c.modules {
			if fault := faults[m]; fault != nil {
				s.skipped = append(s.skipped, store.Skipped{Workload: c.Name, Module: m.Name, Cause: causeOf(fault, m.File)})
				if len(s.skipped) <= told {
					s.log.Warnf("skipping %v", fault)
				}
			}
		}
		c.modules = slices.DeleteFunc(c.modules, func(m *engine.Module) bool { return faults[m] != nil })
		if len(c.modules) == 0 && len(s.skipped) > first {
			return s.config.Blame(c.key,
				fmt.Errorf("no file of workload %q can be read; the first is %s: %s", c.Name, s.skipped[first].Module, s.skipped[first].Cause))
		}
	}
	if len(s.skipped) > told {
		s.log.Warnf("skipping %d more, which the report lists", len(s.skipped)-told)
	}
	return nil
}

// causeOf returns a fault as one line without the file's path, so that it reads alike on every machine.
func causeOf(fault error, file protocol.Module) string {
	const longest = 400
	line, _, _ := strings.Cut(fault.Error(), "\n")
	for _, path := range []string{file.Path, file.Name} {
		if _, rest, found := strings.Cut(line, path+": "); found {
			line = rest
			break
		} else if rest, found := strings.CutPrefix(line, path+":"); found {
			line = "line " + rest
			break
		}
	}
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}

// warnOfEmptyFiles names what a front end that failed may have left. To LLVM it is a valid module.
func (s *Session) warnOfEmptyFiles(c *corpus) {
	empty := slices.DeleteFunc(slices.Clone(c.modules), func(m *engine.Module) bool { return m.File.Digest != protocol.Hash(xxhash.Sum64(nil)) })
	if len(empty) > 0 && c.IsIR() {
		s.log.Warnf("%s: %d of %d files are empty, the first being %s", c.Name, len(empty), len(c.modules), empty[0].Name)
	}
}
