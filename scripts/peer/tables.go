package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

func printOutputs(w io.Writer, o options, outputs []output) {
	total := output{file: "**total**"}
	for _, out := range outputs {
		total.input += out.input
		total.ours.include(out.file, out.ours)
		total.peer.include(out.file, out.peer)
	}
	columns := []string{"File", "Instructions in", "Ours", "LLVM", "Ratio"}
	if o.bytes {
		columns = append(columns, "Code bytes, ours", "LLVM", "Ratio")
	}
	printHeader(w, columns...)
	for _, out := range append(outputs, total) {
		cells := append([]string{out.file, grouped(out.input)}, versus(out.ours.instructions.total, out.peer.instructions.total)...)
		if o.bytes {
			cells = append(cells, versus(out.ours.bytes.total, out.peer.bytes.total)...)
		}
		printRow(w, cells...)
	}
	if o.opcodes {
		printGaps(w, "Opcode", total.ours.opcodes, total.peer.opcodes, total.ours.opcodes.total)
	}
	if o.trail > 0 {
		printGaps(w, "Instructions in", total.ours.instructions, total.peer.instructions, o.trail)
	}
	if o.trail > 0 && o.bytes {
		printGaps(w, "Code bytes in", total.ours.bytes, total.peer.bytes, o.trail)
	}
}

// include adds the side of one file to a total.
func (s *side) include(file string, part side) {
	for name, n := range part.opcodes.parts {
		s.opcodes.add(name, n)
	}
	for name, n := range part.instructions.parts {
		s.instructions.add(file+" "+name, n)
	}
	bytes := s.bytes.total + part.bytes.total // more than the functions' own, by the padding
	for name, n := range part.bytes.parts {
		s.bytes.add(file+" "+name, n)
	}
	s.bytes.total = bytes
}

// printGaps lists the parts by how far ours exceeds the peer's.
func printGaps(w io.Writer, title string, ours, peer tally, limit int) {
	var names []string
	for _, t := range []tally{ours, peer} {
		for name := range t.parts {
			names = append(names, name)
		}
	}
	gap := func(name string) int { return ours.parts[name] - peer.parts[name] }
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(gap(b)-gap(a), cmp.Compare(a, b)) })
	names = slices.Compact(names)
	printHeader(w, title, "Ours", "LLVM", "Gap")
	for _, name := range names[:min(limit, len(names))] {
		printRow(w, "`"+name+"`", grouped(ours.parts[name]), grouped(peer.parts[name]), fmt.Sprintf("%+d", gap(name)))
	}
}

func printSpeeds(w io.Writer, o options, speeds []speed) {
	total := speed{file: "**total**"}
	for _, s := range speeds {
		total.ours.include(s.ours)
		total.twoJobs.include(s.twoJobs)
		total.peer.include(s.peer)
	}
	printHeader(w, "File", "CPU seconds, ours", "LLVM", "Ratio", "Peak MB, ours", "LLVM", "Ratio", "Speed-up of two jobs")
	for _, s := range append(speeds, total) {
		printRow(w, s.file, fmt.Sprintf("%.3f", s.ours.cpu), fmt.Sprintf("%.3f", s.peer.cpu), ratio(s.ours.cpu, s.peer.cpu),
			fmt.Sprintf("%.0f", s.ours.memory), fmt.Sprintf("%.0f", s.peer.memory), ratio(s.ours.memory, s.peer.memory),
			ratio(s.ours.wall, s.twoJobs.wall))
	}
	fmt.Fprintf(w, "\nMedians of %d turns. The total of memory is the greatest peak; the speed-up is in wall time.\n", o.turns)
}

func (c *cost) include(part cost) {
	*c = cost{c.cpu + part.cpu, c.wall + part.wall, max(c.memory, part.memory)}
}

func printHeader(w io.Writer, titles ...string) {
	fmt.Fprintln(w)
	printRow(w, titles...)
	fmt.Fprintf(w, "|---%s|\n", strings.Repeat("|--:", len(titles)-1))
}

func printRow(w io.Writer, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(w, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(w, "|")
}

func versus(ours, peer int) []string {
	return []string{grouped(ours), grouped(peer), ratio(float64(ours), float64(peer))}
}

func ratio(x, y float64) string {
	if y == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%.3f", x/y)
}

// grouped writes a count with commas between the thousands.
func grouped(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
