package deploy

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"terraform.local/nubes/internal/tosca/value"
)

// operationLog copies what an operation prints, without its secrets, from a nameless file to its log.
type operationLog struct {
	path      string
	raw, file *os.File
	copied    int64
	redactor  value.Redactor
}

func openLog(path string, redactor value.Redactor) (*operationLog, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	raw, err := os.CreateTemp(filepath.Dir(path), ".raw")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(raw.Name()) // Windows allows it only in close
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return &operationLog{path: path, raw: raw, file: file, redactor: redactor}, nil
}

// follow copies the whole lines that are new. If it cannot, finish will say why.
func (l *operationLog) follow() { _, _ = l.copy(false) }

// finish writes the log anew, since the operation may have returned secrets that it also printed, and returns its
// last lines.
func (l *operationLog) finish() (string, error) {
	l.copied = 0
	if _, err := l.file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if err := l.file.Truncate(0); err != nil {
		return "", err
	}
	return l.copy(true)
}

func (l *operationLog) copy(toEnd bool) (string, error) {
	// Many lines are redacted at once, since a private key is known only as a whole.
	const blockSize, tailLines, tailWidth = 1 << 20, 12, 400
	var tail []string
	var block strings.Builder
	lines := bufio.NewReader(io.NewSectionReader(l.raw, l.copied, math.MaxInt64-l.copied))
	for atEnd := false; !atEnd; {
		line, err := lines.ReadString('\n')
		if atEnd = errors.Is(err, io.EOF); err != nil && !atEnd {
			return "", err
		}
		if !atEnd || toEnd {
			block.WriteString(line)
		}
		if block.Len() == 0 || !atEnd && block.Len() < blockSize {
			continue
		}
		text := l.redactor.Text(block.String())
		if _, err := l.file.WriteString(text); err != nil {
			return "", err
		}
		l.copied += int64(block.Len())
		block.Reset()
		for line := range strings.Lines(text) {
			if line = strings.TrimRight(line, " \r\n"); line != "" {
				tail = append(tail[max(len(tail)-tailLines+1, 0):], "\n  | "+strings.ToValidUTF8(line[:min(len(line), tailWidth)], ""))
			}
		}
	}
	return strings.Join(tail, ""), nil
}

func (l *operationLog) close() {
	_, _ = l.raw.Close(), l.file.Close()
	_ = os.Remove(l.raw.Name())
}
