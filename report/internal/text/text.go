// Package text spells names, numbers and tables for people.
package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/visible"
)

// None stands where there is no value.
const None = "-"

// Unmoved stands for a change that is within noise.
const Unmoved = "~0%"

// Clean replaces by Go escapes whatever could move a cursor, reorder a line or
// hide: control and format characters, and bytes that are not UTF-8.
func Clean(s string) string { return visible.Escape(s, "") }

// Clip cleans s, and cuts it to at most limit characters.
func Clip(s string, limit int) string {
	runes := []rune(Clean(s))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}

// Lines cleans each line of s, and keeps the line breaks.
func Lines(s string) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// Count spells a number with commas between the thousands.
func Count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural spells a number of things, such as "1 function" or "2 functions".
func Plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// TimeUnit returns the unit that suits a time, and its length in nanoseconds.
func TimeUnit(ns float64) (name string, length float64) {
	name, length = "ns", 1
	for _, larger := range []string{"µs", "ms", "s"} {
		if ns < 999.5*length {
			break
		}
		name, length = larger, 1000*length
	}
	return name, length
}

// Rough rounds to two significant digits. In what comes of a measured time, a third is noise.
func Rough(n int64) int64 {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.1e", float64(n)), 64) // it was just printed
	return int64(rounded)
}

// Duration spells nanoseconds roughly.
func Duration(ns int64) string {
	rounded := float64(Rough(ns))
	unit, length := TimeUnit(rounded)
	if length > 1 && rounded < 10*length {
		return fmt.Sprintf("%.1f %s", rounded/length, unit)
	}
	return fmt.Sprintf("%.0f %s", rounded/length, unit)
}

// Value spells a value of a metric.
func Value(m metric.Metric, value int64) string {
	switch m.Unit {
	case metric.Nanoseconds:
		return Duration(value)
	case metric.Bytes:
		return fmt.Sprintf("%.1f MiB", float64(value)/(1<<20))
	}
	return Count(value)
}

// Signed spells a difference, with its sign.
func Signed(n int64) string {
	if n > 0 {
		return "+" + Count(n)
	}
	return Count(n)
}

// Capital gives words a capital letter, if they begin with one of ASCII.
func Capital(words string) string {
	if words == "" || words[0] >= utf8.RuneSelf {
		return words
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

// Sentence gives a clause its capital and its full stop.
func Sentence(clause string) string { return Capital(clause) + "." }

// Change spells the step from base to head. It is "0%" only if they are equal.
func Change(base, head int64) string {
	switch base {
	case head:
		return "0%"
	case 0:
		return "up from 0"
	}
	percent := 100 * float64(head-base) / float64(base)
	if math.Abs(percent) < 0.01 {
		return fmt.Sprintf("%+f", percent)[:1] + "<0.01%"
	}
	return fmt.Sprintf("%+.2f%%", percent)
}

// Shift is like [Change], with no more digits than two stored values of a metric can tell.
func Shift(m metric.Metric, base, head int64) string {
	if !m.Noisy || base == head || base == 0 {
		return Change(base, head)
	}
	percent := math.Round(100 * float64(head-base) / float64(base))
	if percent == 0 {
		return Unmoved
	}
	return fmt.Sprintf("%+.0f%%", percent)
}

// Sample spells the share of a workload that was counted.
func Sample(share float64) string {
	if share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", math.Floor(100*share+1e-6))
}

// Share spells a part of a whole as a percentage.
func Share(part, whole int64) string {
	if whole == 0 {
		return None
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// SHA abbreviates a commit's name.
func SHA(sha string) string { return Clean(sha[:min(len(sha), 7)]) }
