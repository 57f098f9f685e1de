// Package progress tells the user how the work of many goroutines is going.
package progress

import (
	"fmt"
	"sync"
)

// Listeners hear of the work. Any may be nil, and calls of them never overlap.
type Listeners struct {
	Progress func(stage string, done, total int) // total is 0 while it is unknown
	Warn     func(message string)
	Output   func(text string) // what passes print
}

// A Log passes news on to listeners. It is safe for concurrent use.
type Log struct {
	to Listeners

	mu       sync.Mutex
	done     int
	failures int
}

// NewLog returns a log that tells those listeners.
func NewLog(to Listeners) *Log { return &Log{to: to} }

// Begin starts a stage.
func (l *Log) Begin(stage string, total int) {
	l.mu.Lock()
	l.done = 0
	l.mu.Unlock()
	l.Advance(stage, 0, total)
}

// Advance adds to what is done of the stage.
func (l *Log) Advance(stage string, by, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.done += by
	if l.to.Progress != nil {
		l.to.Progress(stage, l.done, total)
	}
}

// Warnf gives a warning.
func (l *Log) Warnf(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.to.Warn != nil {
		l.to.Warn(fmt.Sprintf(format, args...))
	}
}

// told is how many failures are told.
const told = 5

// MuteFailures keeps any further ones from being told.
func (l *Log) MuteFailures() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failures = told + 1
}

// Failuref tells of the first few failures at once, since a run full of timeouts is slow to end.
func (l *Log) Failuref(format string, args ...any) {
	l.mu.Lock()
	l.failures++
	n := l.failures
	l.mu.Unlock()
	if n <= told {
		l.Warnf(format, args...)
	} else if n == told+1 {
		l.Warnf("further failures are only recorded")
	}
}

// Output passes on what a pass printed.
func (l *Log) Output(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.to.Output != nil {
		l.to.Output(text)
	}
}
