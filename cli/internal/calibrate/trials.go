package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A trial is one kind of change, and the limit that is to catch it.
type trial struct {
	name         string
	same, slower int // gates of a commit against itself, and of the planted change

	metric, limit string
	planted       float64 // in percent
	probe         int     // if set, an amount from whose effect the one to plant is reckoned; else the amount is the percentage
	trace         string  // what the verdict must name
	mayRefuse     bool    // exit 3 is as good as a failure

	prepare string                  // a shell command, run once in the folder $TOOLS
	config  func(amount int) string // without its gate
}

func trials(self string) []trial {
	synthetic := fmt.Sprintf("workloads: [{name: scalar, generate: {kind: scalar, seed: 1, functions: %d}}]\ncodegen: none\ncheck: false\ncache: cache\n", *functions)
	// A build that does nothing tells the gate that the command is the repository's own.
	const noBuild = "build: [\"true\"]\ncount: none\n"
	passes := func(format string) func(int) string {
		return func(amount int) string {
			return synthetic + noBuild + "pipelines: [{name: O2, passes: [" + fmt.Sprintf(format, amount) + "]}]\n"
		}
	}
	slowedCommand := func(every string) func(int) string {
		return func(percent int) string {
			words := strings.Fields(cmp.Or(*command, self+" opt --jobs=1 {in} -o {out}"))
			list, _ := json.Marshal(append([]string{self, "slowed", strconv.Itoa(percent), every}, words...)) // strings always encode
			return synthetic + noBuild + "pipelines: [{name: O2, command: " + string(list) + "}]\n"
		}
	}
	program := func(extra, first int) string {
		return fmt.Sprintf(`workloads: [{name: primes, sources: [program.c], program: {link: [cc, "{objects}", -o, "{out}"], expect: primes.out}}]
pipelines: [{name: cc, command: [cc, -O1, -DEXTRA=%d, -DFIRST=%d, -c, "{in}", -o, "{out}"], output: object}]
`, extra, first) + noBuild
	}
	return []trial{
		{name: "time/passes", same: 100, slower: 20, metric: "compile_time", limit: *limit, planted: 5, config: passes(`stopwatch, O2, "dawdle<percent=%d>"`)},
		{name: "time/command", same: 10, slower: 5, metric: "compile_time", limit: *limit, planted: 5, config: slowedCommand("1")},
		{
			name: "large/one-function", slower: 10, metric: "compile_time", limit: *limit, planted: 20, probe: 10_000_000, mayRefuse: true,
			config: passes(`O2, "toil<steps=%d;one=1>"`),
		},
		{
			name: "large/every-second", slower: 10, metric: "compile_time", limit: *limit, planted: 20, mayRefuse: true,
			config: func(percent int) string { return slowedCommand("2")(2 * percent) },
		},
		{
			name: "count/passes", same: 20, slower: 20, metric: "compile_instructions", limit: "0.2%", planted: 0.5, probe: 1000, trace: "main.toil",
			// Only the working tree has the file head, so the sides get programs that are laid out differently.
			prepare: `for n in 1 2; do go -C "$PROJECT" build -ldflags=-randlayout=$n -o "$TOOLS/worker$n" ./cli/internal/calibrate; done`,
			config: func(steps int) string {
				return synthetic + fmt.Sprintf(`build: [sh, -c, 'n=1; [ ! -e head ] || n=2; cp "$TOOLS/worker$n" built']
worker: ["{repo}/built"]
count: valgrind
pipelines: [{name: O2, passes: [O2, "toil<steps=%d>"]}]
`, steps)
			},
		},
		{
			name: "count/opt", same: 20, slower: 20, metric: "compile_instructions", limit: "0.2%", planted: 0.5, probe: 1_000_000, trace: "function toil",
			prepare: `c++ -O1 -fPIC $(llvm-config --cxxflags) -c "$PROJECT/cli/internal/calibrate/planted/plugin.cpp"`,
			config: func(steps int) string {
				return synthetic + fmt.Sprintf(`build: [sh, -c, 'cc -g -fPIC -shared -DSTEPS=%d toil.c "$TOOLS/plugin.o" -o built']
count: valgrind
pipelines: [{name: opt, command: [opt, -S, "-load-pass-plugin={repo}/built", "-passes=function(sroa,early-cse),toil", "{in}", -o, "{out}"]}]
`, steps)
			},
		},
		{
			name: "count/native", same: 20, slower: 20, metric: "compile_instructions", limit: "0.2%", planted: 0.5, probe: 100_000, trace: "function toil",
			config: func(steps int) string {
				return synthetic + fmt.Sprintf(`build: [cc, -g, -O2, -DSTEPS=%d, compiler.c, toil.c, -o, built]
count: valgrind
pipelines: [{name: native, command: ["{repo}/built"], output: table}]
`, steps)
			},
		},
		{name: "program/slower", same: 5, slower: 20, metric: "run_time", limit: "5%", planted: 10, config: func(percent int) string { return program(percent/2, 2) }},
		{name: "program/wrong", slower: 5, metric: "run_time", limit: "5%", planted: 1, trace: "the program prints", config: func(wrong int) string { return program(0, 2+wrong) }},
	}
}
