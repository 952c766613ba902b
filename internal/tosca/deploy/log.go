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
}

func openLog(path string) (*operationLog, error) {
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
	return &operationLog{path: path, raw: raw, file: file}, nil
}

// follow copies the whole lines that are new. If it cannot, finish will say why.
func (l *operationLog) follow(redactor value.Redactor) { _, _ = l.copy(redactor, false) }

// finish writes the log anew, since the operation may have returned secrets that it also printed, and returns its
// last lines.
func (l *operationLog) finish(redactor value.Redactor) (string, error) {
	l.copied = 0
	if _, err := l.file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if err := l.file.Truncate(0); err != nil {
		return "", err
	}
	return l.copy(redactor, true)
}

func (l *operationLog) copy(redactor value.Redactor, toEnd bool) (string, error) {
	const tailLines, tailWidth = 12, 400
	var tail []string
	lines, out := bufio.NewReader(io.NewSectionReader(l.raw, l.copied, math.MaxInt64-l.copied)), bufio.NewWriter(l.file)
	for {
		line, err := lines.ReadString('\n')
		if err == nil || toEnd {
			l.copied += int64(len(line))
			line = redactor.Text(line)
			_, _ = out.WriteString(line) // Flush reports it
			if line = strings.TrimRight(line, " \r\n"); line != "" {
				tail = append(tail[max(len(tail)-tailLines+1, 0):], "\n  | "+strings.ToValidUTF8(line[:min(len(line), tailWidth)], ""))
			}
		}
		if errors.Is(err, io.EOF) {
			return strings.Join(tail, ""), out.Flush()
		} else if err != nil {
			return "", err
		}
	}
}

func (l *operationLog) close() {
	_, _ = l.raw.Close(), l.file.Close()
	_ = os.Remove(l.raw.Name())
}
