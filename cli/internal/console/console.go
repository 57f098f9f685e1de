// Package console shows progress, warnings and errors on standard error: a bar
// on a terminal, and plain lines anywhere else.
package console

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/optbench/optbench/internal/visible"
)

// lineInterval is the least time between two plain lines of one stage.
const lineInterval = 5 * time.Second

// A Console belongs to one goroutine at a time.
type Console struct {
	out      io.Writer
	terminal bool

	stage    string
	total    int
	bar      *progressbar.ProgressBar
	lastLine time.Time
	midLine  bool
}

// New returns a console that writes to out.
func New(out *os.File) *Console {
	terminal := term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == ""
	return &Console{out: out, terminal: terminal}
}

// Progress says how far a stage has come. A total of 0 is unknown.
func (c *Console) Progress(stage string, done, total int) {
	fresh := stage != c.stage
	switch {
	case c.terminal:
		c.draw(stage, done, total)
	case total == 0 && fresh:
		c.Print(stage)
		c.lastLine = time.Now()
	case total > 0 && (fresh || done == total || time.Since(c.lastLine) >= lineInterval):
		c.Print(fmt.Sprintf("%s: %d/%d", stage, done, total))
		c.lastLine = time.Now()
	}
	c.stage, c.total = stage, total
}

// draw ignores errors, since there is nowhere left to report them.
func (c *Console) draw(stage string, done, total int) {
	if c.bar == nil || stage != c.stage || total != c.total {
		c.Done()
		c.endLine()
		size := total
		if total == 0 {
			size = -1 // a spinner
		}
		c.bar = progressbar.NewOptions(size,
			progressbar.OptionSetWriter(c.out), progressbar.OptionSetDescription(Escape(stage)),
			progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	if total > 0 {
		_ = c.bar.Set(done)
	}
}

// Done takes the bar away, if there is one, so that other text can follow.
func (c *Console) Done() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// Print shows text on lines of its own.
func (c *Console) Print(text string) {
	c.Done()
	c.endLine()
	fmt.Fprintln(c.out, Escape(strings.TrimRight(text, "\n")))
}

// Write passes the output of another program through, as it is.
func (c *Console) Write(data []byte) (int, error) {
	c.Done()
	if len(data) > 0 {
		c.midLine = data[len(data)-1] != '\n'
	}
	return c.out.Write(data)
}

// endLine ends a line that another program left open.
func (c *Console) endLine() {
	if c.midLine {
		fmt.Fprintln(c.out)
		c.midLine = false
	}
}

// Warn shows a warning.
func (c *Console) Warn(message string) { c.Print("warning: " + message) }

// Error shows the error that ends the program.
func (c *Console) Error(err error) { c.Print("optbench: " + err.Error()) }

// Escape keeps names and source lines from driving the terminal.
func Escape(text string) string { return visible.Escape(text, "\n\t") }
