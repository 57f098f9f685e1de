package builtin

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// addChecks gives every result of the batch that is ok its verdict.
func (b *batch) addChecks(ctx context.Context) error {
	if !b.engine.config.Check || b.job.Verdicts == nil {
		return nil
	}
	open, err := output.Recall(ctx, b.job.Verdicts, b.questions(), 0)
	if err != nil {
		return err
	}
	checks, err := output.Ask(open, func(pairs []protocol.Pair) (protocol.Reply, error) {
		return b.worker.Call(ctx, protocol.Request{Op: protocol.OpCheck, Module: b.Module, Pairs: pairs})
	})
	if err != nil {
		return err
	}
	b.records[0].Checks = output.Answer(open, checks, 0)

	for pipeline := range b.records {
		for _, function := range b.Functions {
			if err := b.blameMiscompile(ctx, protocol.Pair{Function: function, Pipeline: pipeline}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) questions() (questions []output.Question) {
	for _, function := range b.Functions {
		first := len(questions)
		for pipeline := range b.records {
			pair := protocol.Pair{Function: function, Pipeline: pipeline}
			r := b.result(pair)
			if r.Status != store.OK {
				continue
			}
			key := output.CheckKey(r, b.engine.checker)
			at := slices.IndexFunc(questions[first:], func(q output.Question) bool { return q.Key == key })
			if at < 0 {
				at = len(questions) - first
				questions = append(questions, output.Question{Key: key, Pair: pair})
			}
			questions[first+at].Results = append(questions[first+at].Results, r)
		}
	}
	return questions
}

// blameMiscompile names the guilty pass, if the pair is one. The finding stands without a pass.
func (b *batch) blameMiscompile(ctx context.Context, pair protocol.Pair) error {
	r := b.result(pair)
	if r.Status != store.Miscompile {
		return nil
	}
	reply, err := b.worker.Call(ctx, protocol.Request{Op: protocol.OpConvict, Module: b.Module, Pairs: []protocol.Pair{pair}})
	if _, died := errors.AsType[*client.Death](err); died {
		return nil
	}
	if reply.Failure != nil {
		r.Pass, r.Message = reply.Failure.Pass, reply.Failure.Message
	}
	return err
}
