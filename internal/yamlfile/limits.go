package yamlfile

import (
	"io"
	"io/fs"
)

// The limits of any file. A caller may set a lower one on size.
const (
	maxSize   = 64 << 20
	maxDepth  = 100
	maxValues = 1_000_000
	// maxAliased bounds the values that aliases add, and maxAliasedText their bytes.
	maxAliased     = 2_000_000
	maxAliasedText = 4 * maxSize
)

// countMarks counts the characters that can open or separate values and comments, in text too. The library builds its
// whole tree before it returns, at 160 bytes a node, and makes at most two nodes for each mark.
func countMarks(data []byte) (marks int) {
	for i, b := range data {
		switch b {
		case ',', ':', '?', '[', '{', '#':
			marks++
		case '-':
			if i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~' { // a blank, or a line break of Unicode
				marks++
			}
		}
	}
	return marks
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
