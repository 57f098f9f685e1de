// Command blamebench plants single faults in the built-in O2 and in LLVM's, and
// reports how much of the growth that each causes is charged to the right pass.
//
//	go run ./cli/internal/blamebench corpus/stb_truetype.ll
//
// It must be run in the root of the project, since a rule is removed by building optbench without it.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A fault counts as blamed rightly with this share of its growth, and so many in ten must be.
const wantedShare, wantedInTen = 0.9, 9

func main() {
	log.SetFlags(0)
	opt := flag.String("opt", "opt", "LLVM's opt, as `PROGRAM`")
	only := flag.String("run", "", "plant only the faults whose names match `REGEXP`")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err == nil && flag.NArg() == 0 {
		err = errors.New("name the files of IR to plant the faults on")
	}
	if err == nil {
		err = run(*opt, chosen, flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(opt string, chosen *regexp.Regexp, files []string) error {
	dir, err := os.MkdirTemp("", "blamebench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it is temporary
	b, err := newBench(dir, opt, files)
	if err != nil {
		return err
	}

	planted, right := 0, 0
	fmt.Printf("%-42s %-32s %9s %7s %6s\n", "fault", "pass", "functions", "growth", "share")
	for i, f := range faults {
		if !chosen.MatchString(f.name) {
			continue
		}
		s, err := b.try(f, "fault-"+strconv.Itoa(i))
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		share := float64(s.charged) / float64(max(s.growth, 1)) // a fault that makes nothing grow shows nothing, and counts as missed
		fmt.Printf("%-42s %-32s %9d %7d %5.0f%%\n", f.name, f.pass, s.functions, s.growth, 100*share)
		planted++
		if share >= wantedShare {
			right++
		}
	}
	fmt.Printf("\n%d of %d faults have at least %.0f%% of their growth charged to the right pass.\n", right, planted, 100*wantedShare)
	if 10*right < wantedInTen*planted {
		return errors.New("that is too few")
	}
	return nil
}

// A score is over the functions that grew.
type score struct{ functions, growth, charged int64 }

func scoreOf(comparison []byte, pass string) (s score, err error) {
	type sides struct{ Base, Head struct{ Instructions int64 } }
	var c struct {
		Series []struct {
			Functions []struct {
				sides
				Kind    string
				Net     *sides
				Charges map[string]int64
			}
		}
	}
	if err := json.Unmarshal(comparison, &c); err != nil {
		return s, err
	}
	for _, f := range c.Series[0].Functions {
		if f.Net != nil {
			f.sides = *f.Net
		}
		if growth := f.Head.Instructions - f.Base.Instructions; f.Kind == "regressed" && growth > 0 {
			s.functions++
			s.growth += growth
			s.charged += max(min(f.Charges[pass], growth), 0)
		}
	}
	return s, nil
}

// output runs a program, and returns its standard output.
func output(words ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), words[0], words[1:]...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(words[0]), err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}
