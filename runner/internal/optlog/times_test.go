package optlog

import (
	"slices"
	"testing"
	"time"
)

func TestTimesAreOfTheProcessorAndOfNoContainer(t *testing.T) {
	const report = `  Pass execution timing report
   0.0100 ( 25.3%)   0.0020 (  0.4%)   0.0120 ( 22.2%)   0.9000 ( 22.1%)  GVNPass
   0.0300 (100.0%)   0.0300 (100.0%)   0.5000 (100.0%)     12345  LICMPass
   0.0001 (100.0%)  DCEPass
   0.5000 ( 25.3%)   0.5000 ( 22.2%)   0.5000 ( 22.1%)  ModuleInlinerWrapperPass
   0.5000 ( 25.3%)   0.5000 ( 22.2%)   0.5000 ( 22.1%)  DevirtSCCRepeatedPass
   1.0000 (100.0%)   1.0000 (100.0%)   1.0000 (100.0%)  Total
   0.0300 (100.0%)   0.0300 (100.0%)   0.0300 (100.0%)  Parse IR
`
	want := []Time{{"GVNPass", 12 * time.Millisecond}, {"LICMPass", 30 * time.Millisecond}, {"DCEPass", 0}}
	if got := Times(report); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPassOfSymbol(t *testing.T) {
	const arguments = "::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&)"
	for class, want := range map[string]string{
		"llvm::GVNPass":               "GVNPass",
		"(anonymous namespace)::Mine": "Mine",
		"llvm::detail::PassModel<llvm::Function, (anonymous namespace)::Mine, llvm::AnalysisManager<llvm::Function>>": "Mine",
		"llvm::PassManager<llvm::Function, llvm::AnalysisManager<llvm::Function>>":                                    "",
		"llvm::FunctionToLoopPassAdaptor": "",
		"llvm::DominatorTreeAnalysis":     "",
	} {
		if got := PassOfSymbol(class + arguments); got != want {
			t.Errorf("%s: got %q", class, got)
		}
	}
}
