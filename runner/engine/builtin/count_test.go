package builtin

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/optbench/optbench/runner/engine"
)

func TestTheSampleKeepsToItsBudgetAndUsesIt(t *testing.T) {
	const budget = 30 * time.Second
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{1, 20_000}, {30, 500}, {2000, 100}} {
		var workload []*engine.Module
		for i := range shape[0] {
			m := &engine.Module{Name: fmt.Sprint(i)}
			for range shape[1] {
				m.Survey.Instructions = append(m.Survey.Instructions, 1+int(40*random.ExpFloat64()))
			}
			workload = append(workload, m)
		}
		var cost time.Duration
		for _, work := range sampleFunctions(workload, budget) {
			cost += openingCost*time.Duration(work.Module.Weight()) + countingCost*time.Duration(weigh(work))
		}
		if cost > budget || cost < budget/2 {
			t.Errorf("%d modules of %d functions: the sample costs %v", shape[0], shape[1], cost)
		}
	}
}
