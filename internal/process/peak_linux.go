package process

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// shedMemory lowers the peak with which the next child is born.
//
// Linux counts the peak of the process that starts a program into the program's own. Nearly
// all of ours is mapped code, which would hide all growth of a small compiler. So those
// pages are unmapped, to be read again from the page cache if need be, and the peak is reset.
func shedMemory() {
	reset, err := os.OpenFile("/proc/self/clear_refs", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer func() { _ = reset.Close() }() // nothing is buffered
	for _, s := range cleanSpans() {
		advise(s, unix.MADV_DONTNEED)
	}
	_, _ = reset.WriteString("5")
}

type span struct{ start, end uintptr }

var cleanSpans = sync.OnceValue(prepareShedding)

// prepareShedding returns the parts of this program's own file that nothing has written to, or can.
//
// Only these are sure to stay mapped. Any other file may give up its
// addresses to a heap or a stack, which shedding would then fill with zeros.
func prepareShedding() (clean []span) {
	code := reflect.ValueOf(prepareShedding).Pointer()
	mappings := readMappings()
	own := slices.IndexFunc(mappings, func(m mapping) bool { return m.clean && m.start <= code && code < m.end })
	if own < 0 {
		return nil
	}
	for _, m := range mappings {
		if m.file != mappings[own].file {
			continue
		}
		m.split()
		if m.clean {
			clean = append(clean, m.span)
		}
	}
	return clean
}

// split cuts a mapping into small ones, by giving every other piece some harmless advice.
// A page fault may bring in 2 MiB of a cached file, but never reaches past the end of its mapping.
func (s span) split() {
	const piece = 64 << 10
	const pair = 2 * piece
	for at := (s.start + pair - 1) / pair * pair; at+piece <= s.end; at += pair {
		advise(span{at, at + piece}, unix.MADV_RANDOM)
	}
}

func advise(s span, advice uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, s.start, s.end-s.start, advice) // or else the floor is only higher
}

type mapping struct {
	span
	file  string // its device and inode
	clean bool   // read-only, and the same as the file
}

func readMappings() (mappings []mapping) {
	smaps, _ := os.ReadFile("/proc/self/smaps") // without it, the floor is only higher
	var last mapping
	for line := range strings.Lines(string(smaps)) {
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case !strings.HasSuffix(words[0], ":"): // the heading of a mapping
			last = parseHeading(line)
		case words[0] == "Swap:" && words[1] != "0", words[0] == "Anonymous:" && words[1] != "0":
			last.clean = false // the loader wrote to it first
		case words[0] == "VmFlags:": // the last line of a mapping
			mappings = append(mappings, last)
		}
	}
	return mappings
}

func parseHeading(line string) (m mapping) {
	var access, offset, device, inode string
	_, err := fmt.Sscanf(line, "%x-%x %s %s %s %s", &m.start, &m.end, &access, &offset, &device, &inode)
	m.file = device + " " + inode
	m.clean = err == nil && inode != "0" && !strings.Contains(access, "w")
	return m
}
