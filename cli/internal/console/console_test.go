package console

import (
	"strings"
	"testing"
)

func TestPlainLinesAreFewAndSafe(t *testing.T) {
	var out strings.Builder
	c := &Console{out: &out}
	c.Progress("loading", 0, 0)
	for done := range 1001 {
		c.Progress("measuring", done, 1000)
	}
	c.Warn("é\x1b[2J\r\xff\u202e\n\tnext")
	want := "loading\nmeasuring: 0/1000\nmeasuring: 1000/1000\n" + `warning: é\x1b[2J\r\xff\u202e` + "\n\tnext\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAWarningClearsTheBar(t *testing.T) {
	var out strings.Builder
	c := &Console{out: &out, terminal: true}
	c.Progress("measuring", 0, 10)
	c.Warn("look")
	if got := out.String(); !strings.Contains(got, "measuring   0%") || !strings.HasSuffix(got, " \rwarning: look\n") {
		t.Errorf("got %q", got)
	}
}
