package optlog

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
)

// An outcome is what -print-changed says of a run of a pass.
type outcome int

const (
	idle        outcome = iota // or filtered out
	changed                    // it has dumps
	invalidated                // it deleted the loop that it ran on, or split its cycle of calls; opt prints neither that nor any IR
	manager                    // it only runs other passes
)

// A report is one run of a pass in the log.
type report struct {
	pass, unit    string
	outcome       outcome
	before, after dump
	onLoop        bool // then unit is the loop's function
}

// readChanges reads the log of -print-changed -print-before-changed. It returns the input's functions, and each run.
func readChanges(log io.Reader, wanted func(string) bool, listed bool) (input map[string]Body, reports []report, err error) {
	reader := dumpReader{wanted: wanted, listed: listed}
	var before dump
	keep := func(dump) {}
	for lines := bufio.NewReaderSize(log, 1<<16); ; {
		line, err := lines.ReadString('\n')
		line = strings.TrimRight(line, "\r\n")
		banner, isBanner := strings.CutPrefix(line, "*** IR ")
		if !isBanner {
			reader.read(line)
		}
		if isBanner || err != nil {
			keep(reader.take())
			keep = func(dump) {}
		}
		if errors.Is(err, io.EOF) {
			return input, reports, nil
		} else if err != nil {
			return nil, nil, err
		}

		switch {
		case !isBanner:
		case strings.HasPrefix(banner, "Dump At Start"):
			keep = func(d dump) { input = d.functions }
		case strings.HasPrefix(banner, "Dump Before "):
			keep = func(d dump) { before = d }
		default:
			r := parseBanner(strings.TrimSuffix(banner, " ***"))
			r.before, before = before, dump{}
			reports = append(reports, r)
			keep = func(d dump) { reports[len(reports)-1].after = d }
			if strings.HasSuffix(r.pass, "FunctionToLoopPassAdaptor") {
				markLoops(reports[:len(reports)-1], r.unit)
			}
		}
	}
}

func parseBanner(banner string) report {
	r := report{outcome: changed}
	for _, prefix := range [...]string{"Dump After ", "Deleted After ", "Pass "} {
		if rest, found := strings.CutPrefix(banner, prefix); found {
			banner = rest
			break
		}
	}
	for _, ending := range [...]struct {
		words   string
		outcome outcome
	}{{" omitted because no change", idle}, {" filtered out", idle}, {" ignored", manager}, {" invalidated", invalidated}} {
		if rest, found := strings.CutSuffix(banner, ending.words); found {
			banner, r.outcome = rest, ending.outcome
			break
		}
	}
	r.pass, r.unit, _ = strings.Cut(banner, " on ")
	if isManager(r.pass) {
		r.outcome = manager
	}
	return r
}

// isManager also knows those that opt reports as passes, in some versions or once they are invalidated.
func isManager(pass string) bool {
	name, _, _ := strings.Cut(pass, "<")
	endings := [...]string{"PassManager", "PassAdaptor", "RepeatedPass", "InlinerWrapperPass", "ConditionalWrapper"}
	return slices.ContainsFunc(endings[:], func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// markLoops gives their function to the runs within the loop adaptor that has just ended.
//
// Only from LLVM 19 on does the name of a loop say whose it is. But in every version
// the adaptor begins with a manager of function passes, which puts the loops in form.
func markLoops(reports []report, function string) {
	for i := range slices.Backward(reports) {
		r := &reports[i]
		if r.outcome == manager && r.unit == function && !strings.Contains(r.pass, "Loop,") {
			return
		}
		r.unit, r.onLoop = function, true
	}
}

// Complaint returns what a log has after its last run of a pass, which is why opt failed.
func Complaint(log io.ReadSeeker) (string, error) {
	const longest = 32 << 10
	size, err := log.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = log.Seek(max(size-longest, 0), io.SeekStart)
	}
	if err != nil {
		return "", err
	}
	tail, err := io.ReadAll(log)
	text := "\n" + string(tail)
	for _, end := range [...]string{" ***\n", "\n}\n"} { // of a banner, and of the IR below it
		if at := strings.LastIndex(text, end); at >= 0 {
			text = text[at+len(end):]
		}
	}
	return strings.TrimSpace(text), err
}
