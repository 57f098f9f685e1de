package workloads

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/optbench/optbench/internal/testenv"
)

const sample = "; größe\n@answer = global i32 42\n"

func packed(t *testing.T, format, text string) string {
	t.Helper()
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if format == "zstd" {
		w, _ = zstd.NewWriter(&out)
	}
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal("cannot pack")
	}
	return out.String()
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) string {
	text, _ := unicode.UTF16(order, mark).NewEncoder().String(sample)
	return text
}

func TestDecode(t *testing.T) {
	for name, input := range map[string]string{
		"plain":             sample,
		"crlf":              strings.ReplaceAll(sample, "\n", "\r\n"),
		"mixed":             strings.Replace(sample, "42\n", "42\r\n", 1),
		"cr":                strings.ReplaceAll(sample, "\n", "\r"),
		"mark":              "\uFEFF" + sample,
		"little-endian":     utf16(unicode.LittleEndian, unicode.UseBOM),
		"big-endian":        utf16(unicode.BigEndian, unicode.UseBOM),
		"gzip of UTF-16":    packed(t, "gzip", utf16(unicode.LittleEndian, unicode.UseBOM)),
		"zstd in two parts": packed(t, "zstd", sample[:9]) + packed(t, "zstd", sample[9:]),
	} {
		if got, err := Decode(name, strings.NewReader(input)); string(got) != sample {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
}

func TestDecodeFailures(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("LLVM_DIS", "")
	const limit = 1 << 20
	long := strings.Repeat(";", limit+1)
	for _, c := range [][2]string{
		{packed(t, "gzip", sample)[:25], "unpacking gzip"},
		{packed(t, "zstd", sample)[:25], "unpacking zstd"},
		{"BC\xC0\xDE", "needs llvm-dis"},
		{"\xFD7zXZ\x00", "packed with xz"},
		{"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{long, "limit of 1 MiB"},
		{packed(t, "gzip", long), "limit of 1 MiB"},
		{packed(t, "zstd", long), "limit of 1 MiB"},
	} {
		_, err := decoder{limit}.named("in.ll", strings.NewReader(c[0]), 0)
		if err == nil || !strings.HasPrefix(err.Error(), "in.ll: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
	for _, size := range []int{limit / 16, limit/16 + 1, limit} {
		for _, input := range []string{long[:size], packed(t, "gzip", long[:size]), packed(t, "zstd", long[:9]) + packed(t, "zstd", long[9:size])} {
			if got, err := (decoder{limit}).named("in.ll", strings.NewReader(input), 0); string(got) != long[:size] {
				t.Errorf("of %d bytes, within the limit, got %d and %v", size, len(got), err)
			}
		}
	}
}

func TestRefusingABombTakesLittleMemory(t *testing.T) {
	const limit = 64 << 20
	bomb := strings.Repeat(packed(t, "gzip", strings.Repeat(" ", 1<<20)), 3000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := decoder{limit}.named("in.ll.gz", strings.NewReader(bomb), int64(len(bomb)))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") || taken > limit {
		t.Errorf("got %v, after allocating %d bytes", err, taken)
	}
}

func TestCarriageReturnInAStringStays(t *testing.T) {
	const text = "; plain\n@s = global [1 x i8] c\"\r\"\n"
	if got, err := Decode("in.ll", strings.NewReader(text)); string(got) != text {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestBitcode(t *testing.T) {
	bitcode := testenv.Run(t, []byte(sample), testenv.LLVM(t, "llvm-as"), "-o", "-")
	if got, err := Decode("in.bc", bytes.NewReader(bitcode)); !bytes.Contains(got, []byte("@answer = global i32 42")) {
		t.Errorf("got %q and %v", got, err)
	}
	if _, err := Decode("in.bc", bytes.NewReader(bitcode[:40])); err == nil || !strings.Contains(err.Error(), "llvm-dis") {
		t.Errorf("for cut bitcode, got %v", err)
	}
}
