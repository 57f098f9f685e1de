package text

import (
	"math"
	"testing"
)

func TestSpelling(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Clean("é 世界 \"a\" \\b"), "é 世界 \"a\" \\b"},
		{Clean("\x1b[1m\n\t\x00\u009b\u202e\u2028\xff"), `\x1b[1m\n\t\x00\u009b\u202e\u2028\xff`},
		{Clip("ééééé", 4), "ééé…"},
		{Command("A=b", "diff", "(*T).f", "#1", "it's", "", "a/b.ll"), `A=b diff '(*T).f' '#1' 'it'\''s' '' a/b.ll`},
		{Wrap(9, "a b.", "c.", "d e.", "f g h i j k."), "a b. c.\nd e.\nf g h i j\nk.\n"},
		{Clip("éééé", 4), "éééé"},
		{Lines("a\r\n\tb\a\n"), "a\n    b\\a"},
		{Count(0), "0"},
		{Count(999), "999"},
		{Count(-999), "-999"},
		{Count(-123456), "-123,456"},
		{Count(math.MinInt64), "-9,223,372,036,854,775,808"},
		{Duration(0), "0 ns"},
		{Duration(999_600), "1.0 ms"},
		{Duration(9_996), "10 µs"},
		{Duration(4000e9), "4000 s"},
		{Change(0, 0), "0%"},
		{Change(0, 5), "up from 0"},
		{Change(200, 199), "-0.50%"},
		{Change(1e9, 1e9+1), "+<0.01%"},
		{Change(1e9, 1e9-1), "-<0.01%"},
		{Share(0, 0), None},
		{
			Table(" ", []Column{{"name", false}, {"unused", false}, {"n", true}}, [][]string{{"世界世", "", "1"}, {"\n", "", "22"}}),
			" name     n\n 世界世   1\n \\n      22\n",
		},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
