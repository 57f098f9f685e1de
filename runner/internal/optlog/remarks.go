package optlog

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/optbench/optbench/store"
)

// Remarks counts those in the YAML of -pass-remarks-output, by kind, pass and name.
func Remarks(file io.Reader) (events []store.Event, err error) {
	places := map[store.Event]int{}
	var next store.Event
	for lines := bufio.NewReader(file); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		if kind, begins := strings.CutPrefix(line, "--- !"); begins {
			next = store.Event{Kind: strings.ToLower(strings.TrimSpace(kind))}
		}
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Pass":
			next.Pass = scalar(value)
		case "Name":
			next.Name = scalar(value)
			if _, seen := places[next]; !seen {
				places[next] = len(events)
				events = append(events, next)
			}
			events[places[next]].Count++
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return events, err
}

func scalar(value string) string { return strings.Trim(strings.TrimSpace(value), `'"`) }

// Timers are in the same object, but their values are no whole numbers, or their names begin with "time.".
var statistic = regexp.MustCompile(`(?m)^\s*"(.+)\.(\w+)": (\d+),?\r?$`)

// Statistics reads what -stats -stats-json reports. A build without them reports a sentence, and so has none.
func Statistics(report string) (events []store.Event) {
	places := map[store.Event]int{}
	for _, match := range statistic.FindAllStringSubmatch(report, -1) {
		count, err := strconv.ParseInt(match[3], 10, 64)
		if err != nil || strings.HasPrefix(match[1], "time.") {
			continue
		}
		e := store.Event{Kind: store.Statistic, Pass: match[1], Name: match[2]}
		if _, seen := places[e]; !seen { // two files may have a counter of one name
			places[e] = len(events)
			events = append(events, e)
		}
		events[places[e]].Count += count
	}
	return events
}
