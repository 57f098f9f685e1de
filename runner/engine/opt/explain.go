package opt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
)

// wholeFunctions makes opt print the function after a loop pass, and not just the loop. It is new in LLVM 20.
const wholeFunctions = "-print-loop-func-scope"

// Explain makes it an [engine.Explainer].
func (e *Engine) Explain(ctx context.Context, _ string, m *engine.Module, function int) (x engine.Explanation, err error) {
	names, err := e.Names(ctx, engine.Job{}, m.File)
	if err != nil {
		return x, err
	}
	name := names[function]
	folder, err := scratch.New()
	if err != nil {
		return x, err
	}
	defer folder.Remove()
	histories, ended, err := e.follow(ctx, folder, m, []string{name}, true, wholeFunctions)
	if err == nil && len(histories) == 0 && strings.Contains(ended.Output, wholeFunctions) {
		histories, ended, err = e.follow(ctx, folder, m, []string{name}, true)
	}
	if err != nil {
		return x, err
	}
	if histories[name] == nil {
		return x, fmt.Errorf("with -print-changed: %s", folder.Hide(ended.Message()))
	}

	x.Stages = stages(histories[name])
	if ended.Failure != "" {
		pass, _ := optlog.Crashed(ended.Output)
		x.Failure = fmt.Sprintf("opt failed in %s: %s", cmp.Or(pass, "the next pass"), folder.Hide(ended.Message()))
		return x, nil
	}
	return x, e.AddCode(ctx, &x, protocol.Module{Path: e.OutputPath(folder)}, name)
}

// stages joins the runs on loops whose changes are seen only together, and names a pass that is idle on one loop after another once.
func stages(h *optlog.History) []engine.Stage {
	all := []engine.Stage{{Instructions: h.Instructions, Listing: h.Listings[0]}}
	var unseen []string
	hash, idleFrom := h.Hash, 1
	for i, run := range h.Runs {
		stage := engine.Stage{Pass: run.Pass, Instructions: run.Instructions, Listing: h.Listings[i+1]}
		changed := run.Hash != hash
		hash = run.Hash
		if changed && hash == 0 {
			stage.Listing = "; deleted\n"
			return append(all, stage)
		}
		if (changed || stage.Listing != "") && !slices.Contains(unseen, run.Pass) {
			unseen = append(unseen, run.Pass)
		}
		switch {
		case stage.Listing != "":
			stage.Pass, unseen = strings.Join(unseen, " + "), nil
			all = append(all, stage)
			idleFrom = len(all)
		case !changed && !slices.Contains(all[idleFrom:], stage):
			all = append(all, stage)
		}
	}
	if len(unseen) > 0 {
		all = append(all, engine.Stage{Pass: strings.Join(unseen, " + "), Instructions: h.Final(), Listing: "; opt failed before it printed the function again\n"})
	}
	return all
}
