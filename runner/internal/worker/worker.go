package worker

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// ops lists the cases of [worker.dispatch].
var ops = []protocol.Op{
	protocol.OpSetup, protocol.OpSurvey, protocol.OpTime, protocol.OpMeasure, protocol.OpTrace, protocol.OpBlame,
	protocol.OpCheck, protocol.OpConvict, protocol.OpEmit, protocol.OpList, protocol.OpCompare, protocol.OpExec,
	protocol.OpNames, protocol.OpExplain,
	protocol.OpProbe, protocol.OpAdvance, protocol.OpObject, protocol.OpOptimise,
}

type worker struct {
	registry  *passes.Registry
	status    *protocol.Status
	pipelines []*pipeline
	replayer  *passes.Driver
	backend   *backend // nil without code generation
	counter   string
	whole     bool // it times whole modules

	source   source
	outputs  pool
	traced   traced
	scratch  ir.Func
	hasher   ir.Hasher
	verifier ir.Verifier
	lister   llvm.Lister
	checker  checker

	executed atomic.Int64 // programs
}

func newWorker(registry *passes.Registry) *worker {
	return &worker{registry: registry, status: new(protocol.Status)}
}

func (w *worker) handle(request protocol.Request) protocol.Reply {
	if request.Op != protocol.OpCheck || request.Module != w.traced.module {
		w.traced = traced{}
	}
	reply, err := w.dispatch(request)
	w.status.Switch(protocol.PhaseOther)
	if err != nil {
		return protocol.Reply{Error: err.Error()}
	}
	return reply
}

func (w *worker) dispatch(request protocol.Request) (reply protocol.Reply, err error) {
	switch request.Op {
	case protocol.OpSetup:
		reply.Pipelines, err = w.setup(request.Setup)
	case protocol.OpSurvey:
		reply.Survey, err = w.source.survey(request.Module)
	case protocol.OpTime:
		reply.Outputs, err = w.time(request)
	case protocol.OpMeasure:
		reply.Inputs, reply.Outputs, err = w.measure(request)
	case protocol.OpTrace:
		reply, err = w.traces(request)
	case protocol.OpBlame:
		reply.Failure, err = w.blame(request)
	case protocol.OpCheck:
		reply.Checks, err = w.check(request)
	case protocol.OpConvict:
		reply.Failure, err = w.blameMiscompile(request)
	case protocol.OpEmit:
		err = w.emit(request)
	case protocol.OpObject:
		err = writeObject(request)
	case protocol.OpList:
		reply, err = w.list(request.Module)
	case protocol.OpCompare:
		reply, err = w.compare(request)
	case protocol.OpNames:
		reply.Inputs, err = w.names(request.Module)
	case protocol.OpExplain:
		reply.Explanation, reply.Failure, err = w.explain(request)
	case protocol.OpExec:
		reply.Exit, err = w.exec(request.Exec)
	case protocol.OpProbe:
		reply, err = w.probe(request)
	case protocol.OpAdvance:
		err = w.advance(request)
	case protocol.OpOptimise:
		reply, err = w.optimiseModule(request)
	default:
		err = fmt.Errorf("this worker does not know the operation %q", request.Op)
	}
	return reply, err
}

// setup describes every pipeline. If any has an error, the worker has none.
func (w *worker) setup(setup protocol.Setup) (described []protocol.Pipeline, err error) {
	if setup.Status != "" {
		if w.status, err = mapStatus(setup.Status); err != nil {
			w.status = new(protocol.Status)
			return nil, err
		}
	}
	if w.backend, err = newBackend(setup.Codegen, w.registry, w.status); err != nil {
		return nil, err
	}
	w.replayer = passes.NewDriver(w.registry)
	w.replayer.OptNone = setup.Optnone
	w.pipelines, w.counter, w.whole = nil, setup.Counter, setup.WholeModules
	for i, text := range setup.Pipelines {
		parsed, err := w.registry.Parse(text)
		if syntax, ok := errors.AsType[*passes.SyntaxError](err); ok {
			described = append(described, protocol.Pipeline{Error: syntax.Cause, Column: syntax.Column})
			continue
		} else if err != nil {
			return nil, err
		}
		p := newPipeline(i, parsed, w.registry, w.status)
		p.driver.OptNone = setup.Optnone
		w.pipelines, described = append(w.pipelines, p), append(described, p.describe())
	}
	if len(w.pipelines) < len(described) {
		w.pipelines = nil
	}
	return described, nil
}

func mapStatus(path string) (*protocol.Status, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	status, _, err := protocol.MapStatus(file) // mapped until the process ends
	return status, errors.Join(err, file.Close())
}
