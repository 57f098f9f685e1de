// Command peer compares optbench's optimiser with LLVM's, and prints Markdown tables.
//
//	scripts/corpus/make.sh corpus
//	go run ./scripts/peer corpus                                # everything
//	go run ./scripts/peer -bytes=false -turns 0 -trail 20 corpus  # instructions alone, in a second or two
//
// The peer is opt-22 with scripts/corpus/llvm-scalar-pipeline.txt. For a pipeline that
// sees whole modules, such as -p O3, it is default<O2> without the vectorisers. Run the
// command from the root of the repository. What LLVM makes of an input is kept
// in the user's cache folder; times are always measured afresh.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/passes"
)

const pipelineFile = "scripts/corpus/llvm-scalar-pipeline.txt"

type options struct {
	passes         string
	peerFlags      []string // for opt
	bytes, opcodes bool
	turns, trail   int
	keep           string
}

func main() {
	var o options
	flag.StringVar(&o.passes, "p", "O2", "our `pipeline`")
	flag.BoolVar(&o.bytes, "bytes", true, "compare the code that llc -O2 makes (slow)")
	flag.IntVar(&o.turns, "turns", 5, "time each side `N` times, in turns; 0 skips timing")
	flag.IntVar(&o.trail, "trail", 0, "list the `N` functions where we trail most")
	flag.BoolVar(&o.opcodes, "opcodes", false, "compare the counts of each opcode")
	flag.StringVar(&o.keep, "keep", "", "write both outputs to `DIR`, as NAME.ours.ll and NAME.llvm.ll")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./scripts/peer [flags] FOLDER|FILE.ll...")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(os.Stdout, o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "peer:", err)
		os.Exit(2)
	}
}

func run(w io.Writer, o options, args []string) error {
	paths, err := inputs(args)
	if err != nil {
		return err
	}
	if o.peerFlags, err = peerOf(o.passes); err != nil {
		return err
	}
	outputs, err := compareOutputs(o, paths)
	if err != nil {
		return err
	}
	printOutputs(w, o, outputs)
	if o.turns <= 0 {
		return nil
	}
	speeds, err := compareSpeeds(o, paths)
	if err != nil {
		return err
	}
	printSpeeds(w, o, speeds)
	return nil
}

// peerOf returns the flags with which opt does the same job as one of our pipelines.
func peerOf(text string) ([]string, error) {
	pipeline, err := passes.Builtin().Parse(text)
	if err != nil {
		return nil, err
	}
	flags := []string{"-disable-verify", "-S"}
	if pipeline.NeedsModule() {
		return append(flags, "-passes=default<O2>", "-vectorize-loops=false", "-vectorize-slp=false"), nil
	}
	scalar, err := os.ReadFile(pipelineFile)
	if err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	return append(flags, "-passes="+strings.TrimSpace(string(scalar))), nil
}

// inputs replaces each folder by the .ll files in it.
func inputs(args []string) (paths []string, err error) {
	for _, arg := range args {
		if strings.HasSuffix(arg, ".ll") {
			paths = append(paths, arg)
			continue
		}
		entries, err := os.ReadDir(arg)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".ll") {
				paths = append(paths, filepath.Join(arg, entry.Name()))
			}
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("no .ll files: name the folder that scripts/corpus/make.sh built")
	}
	return paths, nil
}
