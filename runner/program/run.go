package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/textfile"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

func (p *Program) exec(folder scratch.Folder, binary string) protocol.Exec {
	printed := folder.Path("printed")
	return protocol.Exec{Words: p.expand(p.RunWords(), config.Binary, binary), Dir: p.config.Dir, Stdout: printed, Limited: []string{printed}}
}

// run returns a [*failure] unless the binary prints what it must, and exits with 0.
func (p *Program) run(ctx context.Context, starter *scratch.Starter, binary string, timeout time.Duration, count bool) (scratch.Result, error) {
	folder, err := scratch.New()
	if err != nil {
		return scratch.Result{}, err
	}
	defer folder.Remove()
	run := p.exec(folder, binary)
	run.Count = count
	ended, err := starter.Run(ctx, folder, timeout, run)
	message := strings.ReplaceAll(ended.Message(), binary, config.Binary)
	switch {
	case err != nil:
		return ended, err
	case ended.TimedOut:
		return ended, &failure{store.Timeout, "the program is " + message}
	case ended.Failure != "":
		return ended, &failure{store.Crash, "the program fails: " + message}
	}
	printed, err := os.ReadFile(run.Stdout)
	if err == nil && !p.isExpected(printed) {
		err = &failure{store.Miscompile, p.difference(string(printed))}
	}
	return ended, err
}

// expectedText is the file as it was before an editor or git chose its encoding and its line ends.
func (r *Recipe) expectedText() string {
	text, _ := textfile.Decode(r.expected) // what is no text is compared as it is
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (r *Recipe) isExpected(printed []byte) bool {
	if bytes.Equal(printed, r.expected) {
		return true
	}
	text := r.expectedText()
	endedByEditor := !bytes.HasSuffix(printed, []byte("\n")) && text == string(printed)+"\n"
	return text == string(printed) || endedByEditor
}

func (r *Recipe) difference(printed string) string {
	got, want := strings.SplitAfter(printed, "\n"), strings.SplitAfter(r.expectedText(), "\n")
	line := 0
	for line < min(len(got), len(want))-1 && got[line] == want[line] {
		line++
	}
	spell := func(text string) string {
		if text == "" {
			return "nothing"
		}
		return fmt.Sprintf("%.120q", text)
	}
	return fmt.Sprintf("the program prints %s, where line %d of %s has %s", spell(got[line]), line+1, r.Expect, spell(want[line]))
}

// Count has valgrind count the program, which must be linked.
func (p *Program) Count(ctx context.Context) (*int64, error) {
	profile, err := p.profile(ctx)
	if err != nil {
		return nil, err
	}
	return &profile.Total, nil
}

func (p *Program) profile(ctx context.Context) (*counter.Profile, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	return p.Host.Starter.Profile(ctx, folder, p.timeout(), counter.Flat, p.exec(folder, p.binary))
}

// TimePasses is part of [engine.Profiler].
func (*Program) TimePasses(context.Context, string, engine.Work) (map[string]int64, error) {
	return nil, nil
}

// Profile is part of [engine.Profiler].
func (p *Program) Profile(ctx context.Context, _ string, _ engine.Work, _ bool) (engine.Profile, error) {
	profile, err := p.profile(ctx)
	if err != nil {
		return engine.Profile{}, err
	}
	return engine.Profile{Functions: profile.Own}, nil
}

// Meters makes a program that is linked an [engine.Metered].
func (*Program) Meters(key metric.Key) bool { return key == metric.RunTime }

// NewMeter is part of [engine.Metered].
func (p *Program) NewMeter(metric.Key, []string) engine.Meter { return meter{p} }

type meter struct{ *Program }

func (meter) Close() {}

func (m meter) Read(ctx context.Context, _ engine.Work) ([]int64, error) {
	// The program must inherit the processor to which this goroutine may be pinned.
	starter := &scratch.Starter{Dir: m.Host.Root, Env: m.Host.Env}
	defer starter.Stop()
	ended, err := m.run(ctx, starter, m.binary, engine.SharingPatience*m.timeout(), false)
	if _, failed := errors.AsType[*failure](err); failed {
		err = fmt.Errorf("%w: %w", engine.ErrFailed, err)
	}
	return []int64{ended.CPUNS}, err
}
