package yamlfile

import (
	"io"
	"io/fs"
	"strings"
)

// The limits of any file. A caller may set a lower one on size.
const (
	maxSize   = 64 << 20
	maxDepth  = 100
	maxValues = 800_000
	// maxAliased bounds the values that aliases add, and maxAliasedText their bytes.
	maxAliased     = 2_000_000
	maxAliasedText = 4 * maxSize
	// The library compares each %TAG directive with all before it.
	maxDirectives = 1000
)

// estimateValues judges a file by its punctuation, in text too. The library builds its whole tree before it returns,
// at 160 bytes a node, and makes at most twice as many nodes as this counts.
func estimateValues(data []byte) (values int) {
	for i, b := range data {
		beforeBlank := i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~' // Unicode has line breaks of its own
		switch {
		case b == ':' && beforeBlank:
			values += 2
		case b == '-' && beforeBlank, strings.IndexByte(",:?[{&!#", b) >= 0:
			values++
		}
	}
	return values
}

// ReadAtMost returns no more than limit bytes of a file, so that a huge one costs nothing to refuse.
func ReadAtMost(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}
