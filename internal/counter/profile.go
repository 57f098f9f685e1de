package counter

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// A Profile is the instructions that some processes executed.
type Profile struct {
	Total  int64
	Own    map[string]int64 // in each function itself
	Called map[string]int64 // in the calls of each function by others, if the tool follows calls
}

// Profiles are by the label of their [Dump]. What a process writes as it ends has the label "".
type Profiles map[string]*Profile

// ReadProfiles adds up all that a [Tool] has left in a folder.
func ReadProfiles(dir string) (Profiles, error) {
	paths := filesWith(dir, profilePrefix)
	if len(paths) == 0 {
		return nil, errors.New("valgrind wrote no profile")
	}
	all := Profiles{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			err = all.parse(string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("reading valgrind's profile: %w", err)
		}
	}
	for _, p := range all {
		p.dropUnsteady()
	}
	return all, nil
}

// unsteady matches the parts of Go's runtime whose work differs from run to run: the heap of
// pages, which begins at a random address, and the scheduler, which goes by the clock.
var unsteady = regexp.MustCompile(`^runtime\.(\(\*(pageAlloc|pageBits|pageCache|pallocBits|pallocData|mheap|fixalloc|timers)\)\.\w+|` +
	`mergeSummaries|recordspan|persistentalloc1?|sysmon|retake|usleep|futex\w*|(un)?lock2|note\w+|` +
	`schedule|findRunnable|execute|gosched\w+|casgstatus|(start|stop)(locked)?m|handoffp|wakep|pidle\w+|globrunq\w+|netpoll\w*)(\.abi0)?$`)

func (p *Profile) dropUnsteady() {
	for function, cost := range p.Own {
		if unsteady.MatchString(function) {
			delete(p.Own, function)
			p.Total -= cost
		}
	}
}

// Of returns the profile with a label, which is empty if there was none.
func (all Profiles) Of(label string) *Profile {
	if all[label] == nil {
		all[label] = &Profile{Own: map[string]int64{}, Called: map[string]int64{}}
	}
	return all[label]
}

// parse reads callgrind's format, of which cachegrind's is a part. Instructions are the only event.
func (all Profiles) parse(text string) error {
	var label, function, callee string
	names, isCall := nameTable{}, false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		switch key, value, _ := strings.Cut(line, "="); {
		case strings.HasPrefix(line, "desc: Trigger: "):
			_, label, _ = strings.Cut(line, "Client Request: ")
		case key == "fn":
			function = names.expand(value)
		case key == "cfn":
			callee = names.expand(value)
		case key == "calls":
			isCall = true
		case line != "" && strings.ContainsRune("0123456789+-*", rune(line[0])):
			_, digits, hasCost := strings.Cut(line, " ")
			cost, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64)
			if err != nil && hasCost {
				return fmt.Errorf("%q is no line of costs", line)
			}
			switch p := all.Of(label); {
			case !isCall:
				p.Own[function] += cost
				p.Total += cost
			case callee != function:
				p.Called[callee] += cost
			}
			isCall = false
		}
	}
	return nil
}

// A nameTable holds the names that a file gives once, and then refers to by number.
type nameTable map[string]string

var numbered = regexp.MustCompile(`^\((\d+)\)(?: (.*))?$`)

func (t nameTable) expand(text string) string {
	match := numbered.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	if match[2] != "" {
		t[match[1]] = match[2]
	}
	return t[match[1]]
}
