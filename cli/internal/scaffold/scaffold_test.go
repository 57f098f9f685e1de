package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/optbench/optbench/internal/testenv"
)

func TestRegisteredPasses(t *testing.T) {
	const source = `
void run(Function &F) { if (F.getName() == "main") return; }
void add(PassBuilder &PB) {
  PB.registerPipelineParsingCallback([](StringRef Name, llvm::ModulePassManager &MPM, ArrayRef<PipelineElement>) {
    if (Name == "whole") { return true; }
    if (Name == "print<whole>") { return true; }
    return Name.equals("whole.2");
  });
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, OptimizationLevel) { if (Mode == "fast") {} });
  PB.registerPipelineParsingCallback([](StringRef N,
                                        LoopPassManager &LPM, ArrayRef<PipelineElement>) { return N != "spin"; });
}
bool isEntry(StringRef Name) { return Name == "start"; }`
	want := []registeredPass{{"whole", "Module"}, {"whole.2", "Module"}, {"spin", "Loop"}}
	if got := registeredPasses(source); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOptTakesAPassOfEachLevel(t *testing.T) {
	opt := testenv.LLVM(t, "opt")
	for level, name := range map[string]string{"Module": "globaldce", "CGSCC": "inline", "Function": "dce", "Loop": "indvars"} {
		testenv.Run(t, nil, opt, "-disable-output", "-passes="+fmt.Sprintf(afterSROA[level], name))
	}
}

func TestTextStaysTextInYAML(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "-", " ", "\t", "\n", "\r", "#", ": ", ",", "{", "]", `"`, "'", `\`, "null", "true", "1", ".", "/", "é", "\u2028", "\x00"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(t, "pieces"), "")
		var got struct{ List, Build []string }
		source := "list: " + list([]string{text}) + "\nbuild:\n  - " + script([]string{text}) + "\n"
		err := yaml.Unmarshal([]byte(source), &got)
		if err != nil || !slices.Equal(got.List, []string{text}) || (got.Build[0] != text && got.Build[0] != text+"\n") {
			t.Fatalf("%s reads as %q, %v", source, got, err)
		}
	})
}

func TestFindsTheProgramWithPasses(t *testing.T) {
	for call, want := range map[string]string{"Main(mine)": ".", "MainWith(mine, preset)": ".", "Main()": ""} {
		dir := t.TempDir()
		source := "package main\nimport \"" + cliPath + "\"\nfunc main() { cli." + call + " }\n"
		if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := findGoPasses(&project{dir: dir, root: dir, files: survey(dir)}).program; got != want {
			t.Errorf("with cli.%s the program is %q, want %q", call, got, want)
		}
	}
}
