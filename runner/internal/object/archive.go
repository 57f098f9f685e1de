package object

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
)

const archiveMagic = "!<arch>\n"

// readArchive reads the forms of GNU, BSD and Microsoft, which differ in where they keep long names.
func readArchive(data []byte) ([]object, error) {
	var objects []object
	var longNames string
	for rest := data[len(archiveMagic):]; len(rest) > 0; {
		name, content, after, err := nextMember(rest)
		if err != nil {
			return nil, fmt.Errorf("reading an archive: %w", err)
		}
		rest = after
		if name == "//" {
			longNames = string(content)
		}
		if offset, err := strconv.ParseUint(strings.TrimPrefix(name, "/"), 10, 31); err == nil && name[0] == '/' {
			name = longName(longNames, int(offset))
		} else if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "__.SYMDEF") { // an index
			continue
		}
		name = path.Base(name)
		contents, err := readObject(content)
		if err != nil {
			return nil, fmt.Errorf("%s in the archive: %w", name, err)
		}
		objects = append(objects, object{contents, name})
	}
	return objects, nil
}

func nextMember(data []byte) (name string, content, rest []byte, err error) {
	const nameEnd, sizeStart, sizeEnd, headerSize = 16, 48, 58, 60
	if len(data) < headerSize || string(data[sizeEnd:headerSize]) != "`\n" {
		return "", nil, nil, errors.New("the header of a member is damaged")
	}
	name = string(bytes.TrimSpace(data[:nameEnd]))
	size, err := strconv.ParseUint(string(bytes.TrimSpace(data[sizeStart:sizeEnd])), 10, 63)
	rest = data[headerSize:]
	if err != nil || size > uint64(len(rest)) {
		return "", nil, nil, fmt.Errorf("member %s runs past the end of the file", name)
	}
	content, rest = rest[:size], rest[min(size+size%2, uint64(len(rest))):]

	if digits, inContent := strings.CutPrefix(name, "#1/"); inContent {
		length, err := strconv.ParseUint(digits, 10, 63)
		if err != nil || length > size {
			return "", nil, nil, errors.New("the name of a member is damaged")
		}
		name, content = string(bytes.TrimRight(content[:length], "\x00")), content[length:]
	}
	return name, content, rest, nil
}

func longName(table string, offset int) string {
	name := table[min(offset, len(table)):]
	if end := strings.IndexAny(name, "\n\x00"); end >= 0 {
		return name[:end]
	}
	return name
}
