package workloads

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/optbench/optbench/internal/textfile"
	"github.com/optbench/optbench/workloads/internal/bitcode"
)

// MaxModuleBytes is the most text that one module may have, once unpacked.
const MaxModuleBytes = 1 << 30

// ReadFile returns the text of a module, as [Decode] does.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	return decoder{MaxModuleBytes}.named(path, file, size)
}

// Decode returns the text of a module in UTF-8, without a byte order mark, and with lines that end in \n.
// The contents decide how, not the name, which is for errors: gzip and zstd
// are unpacked, UTF-16 with a byte order mark is converted, and bitcode goes through llvm-dis.
func Decode(name string, r io.Reader) ([]byte, error) {
	return decoder{MaxModuleBytes}.named(name, r, 0)
}

type decoder struct{ limit int64 }

func (d decoder) named(name string, r io.Reader, size int64) ([]byte, error) {
	data, err := d.unpack(r, size)
	if err == nil && bitcode.Is(data) {
		data, _, err = d.disassemble(data)
	}
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return withNewlines(data), nil
}

func hasMagic(data []byte, magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }

func (d decoder) unpack(r io.Reader, size int64) ([]byte, error) {
	data, err := d.readAll("reading", r, size)
	if err != nil {
		return nil, err
	}
	if data, err = d.inflateAny(data); err != nil {
		return nil, err
	}
	for magic, format := range otherFormats {
		if hasMagic(data, magic) {
			return nil, fmt.Errorf("this is %s; IR is read as text or bitcode, plain or packed with gzip or zstd", format)
		}
	}
	return data, nil
}

// inflateAny unpacks gzip and zstd, and returns anything else as it is.
func (d decoder) inflateAny(data []byte) ([]byte, error) {
	var frame zstd.Header
	switch {
	case hasMagic(data, "\x1F\x8B"):
		unpacked := new(gzip.Reader)
		return d.inflate("unpacking gzip", unpacked, 0, func() error { return unpacked.Reset(bytes.NewReader(data)) })
	case frame.Decode(data) == nil:
		unpacked, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxModuleBytes))
		if err != nil {
			return nil, err
		}
		defer unpacked.Close()
		size := int64(min(frame.FrameContentSize, MaxModuleBytes+1))
		return d.inflate("unpacking zstd", unpacked, size, func() error { return unpacked.Reset(bytes.NewReader(data)) })
	}
	return data, nil
}

// otherFormats are what may be taken for a module by mistake, by their first bytes.
var otherFormats = map[string]string{
	"\xFD7zXZ": "packed with xz", "BZh": "packed with bzip2", "PK\x03\x04": "a zip archive", "\x7FELF": "an ELF object",
	lfsPointer: "a Git LFS pointer, which `git lfs pull` replaces",
}

const lfsPointer = "version https://git-lfs"

// inflate reads a stream that rewind starts anew, and whose size is known or 0.
// A long one is measured before it is kept, so that refusing it takes little memory.
func (d decoder) inflate(doing string, stream io.Reader, size int64, rewind func() error) ([]byte, error) {
	if size > d.limit {
		return nil, d.overLimit()
	}
	if err := rewind(); err != nil {
		return nil, fmt.Errorf("%s: %w", doing, err)
	}
	trusted := max(size, d.limit/16)
	data, err := d.readAll(doing, io.LimitReader(stream, trusted+1), size)
	if err != nil || int64(len(data)) <= trusted {
		return data, err
	}
	rest, err := io.Copy(io.Discard, io.LimitReader(stream, d.limit-trusted))
	if err = cmp.Or(err, rewind()); err != nil {
		return nil, fmt.Errorf("%s: %w", doing, err)
	}
	return d.readAll(doing, stream, trusted+1+rest)
}

// readAll takes the expected size, or 0, to allocate once.
func (d decoder) readAll(doing string, r io.Reader, size int64) ([]byte, error) {
	if size <= d.limit {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		var err error
		if size, err = buffer.ReadFrom(io.LimitReader(r, d.limit+1)); err != nil {
			return nil, fmt.Errorf("%s: %w", doing, err)
		}
		if size <= d.limit {
			return buffer.Bytes(), nil
		}
	}
	return nil, d.overLimit()
}

func (d decoder) overLimit() error {
	return fmt.Errorf("the module is over the limit of %d MiB; split it, with llvm-split for instance", d.limit>>20)
}

// withNewlines undoes other line ends. A carriage return by itself may be part
// of a string, and so ends a line only where nothing else does.
func withNewlines(text []byte) []byte {
	switch {
	case bytes.IndexByte(text, '\r') < 0:
		return text
	case bytes.IndexByte(text, '\n') < 0:
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}
