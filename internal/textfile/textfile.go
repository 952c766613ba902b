// Package textfile reads text as editors save it: in UTF-8, or in UTF-16 with a byte order mark.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8, following and dropping a byte order mark. Data without one stays as it is.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders replace what they cannot read
	return text
}

// Read returns the decoded content of a file or a pipe, unless that is larger than the limit.
func Read(path string, maxMiB int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB; is it the right file?", path, maxMiB)
	if info, err := os.Stat(path); err == nil && info.Size() > maxMiB<<20 {
		return nil, tooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxMiB<<20+1)) // a pipe has no size
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > maxMiB<<20 {
		return nil, tooLarge
	}
	return Decode(data), nil
}
