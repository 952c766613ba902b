package scan

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The largest files that are read.
const (
	maxIDsMiB    = 16
	maxStateMiB  = 256
	maxReportMiB = 256
	maxCodeMiB   = 64
)

var errTooLarge = errors.New("is larger than the limit")

// textFile reads UTF-8, or UTF-16 with a byte order mark, up to a limit.
type textFile struct {
	io.Closer
	decoded  io.Reader
	raw      *io.LimitedReader
	tooLarge error
}

func openText(path string, maxMiB int64) (io.ReadCloser, error) {
	tooLarge := fmt.Errorf("%s %w of %d MiB; is it the right file?", path, errTooLarge, maxMiB)
	if info, err := os.Stat(path); err == nil && info.Size() > maxMiB<<20 {
		return nil, tooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// A pipe has no size.
	raw := &io.LimitedReader{R: file, N: maxMiB<<20 + 1}
	return textFile{file, transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder())), raw, tooLarge}, nil
}

func (f textFile) Read(data []byte) (int, error) {
	n, err := f.decoded.Read(data)
	if f.raw.N == 0 {
		return 0, f.tooLarge
	}
	return n, err
}

func readText(path string, maxMiB int64) ([]byte, error) {
	file, err := openText(path, maxMiB)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
